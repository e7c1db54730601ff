// packaging/web/build writes built.js.
export const version: string;
export const waterShader: string;
