// Writes the package's three.js module: node three.mjs FOLDER
// The module shares code with the inspector, in web/. What it imports from there goes into shared/.
import {mkdirSync, readFileSync, readdirSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';

const SOURCE = 'engines/web/three';
const folder = process.argv[2];

function write(name, text) {
  mkdirSync(dirname(join(folder, name)), {recursive: true});
  writeFileSync(join(folder, name), text);
}

function copyImports(path) {
  for (const [, target] of readFileSync(path, 'utf8').matchAll(/ from '(\.[^']*)';/g)) {
    const imported = join(dirname(path), target);
    if (imported.startsWith('web/')) {
      write(imported.replace('web', 'shared'), readFileSync(imported));
      copyImports(imported);
    }
  }
}

for (const name of readdirSync(SOURCE).filter((each) => each !== 'glsl.d.ts')) {
  const path = join(SOURCE, name);
  write(name, readFileSync(path, 'utf8').replaceAll('../../../web/', './shared/'));
  copyImports(path);
}

const shaders = readFileSync(`${SOURCE}/glsl.d.ts`, 'utf8').matchAll(/^export const (\w+)/gm);
write('glsl.js', [...shaders].map(([head, name]) =>
  `${head} = ${JSON.stringify(readFileSync(`web/glsl/${name}.glsl`, 'utf8'))};\n`).join(''));
