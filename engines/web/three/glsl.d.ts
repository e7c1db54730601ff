// The text of web/glsl/NAME.glsl. packaging/web/three.mjs writes the module.

export const common: string;
export const foam: string;
export const ground: string;
export const patch: string;
export const sky: string;
export const water: string;
