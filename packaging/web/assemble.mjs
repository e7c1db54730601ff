// Writes the package's files that are made from others: node assemble.mjs FOLDER VERSION
import {readFileSync, writeFileSync} from 'node:fs';

const [folder, version] = process.argv.slice(2);

const manifest = {...JSON.parse(readFileSync('engines/web/package.json', 'utf8')), version};
delete manifest.devDependencies;
writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);

const constants = {version, waterShader: readFileSync('shaders/seaway.glsl', 'utf8')};
writeFileSync(`${folder}/lib/built.js`, Object.entries(constants)
  .map(([name, text]) => `export const ${name} = ${JSON.stringify(text)};\n`).join(''));
