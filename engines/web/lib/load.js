// Finds and compiles seaway.wasm.
import {SeawayError} from './errors.js';

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/** @param {URL} url */
async function readBytes(url) {
  const node = /** @type {any} */ (globalThis).process;
  if (url.protocol === 'file:' && node?.getBuiltinModule) {
    return node.getBuiltinModule('node:fs/promises').readFile(url); // which no bundler follows
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`HTTP status ${response.status}`);
  }
  return response.arrayBuffer();
}

/**
 * @param {BufferSource} bytes
 * @param {string} where
 */
async function compileBytes(bytes, where) {
  const start = ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength) : new Uint8Array(bytes);
  if (String.fromCharCode(...start.subarray(0, 4)) !== '\0asm') {
    throw new SeawayError('malformed',
      `${where} is not WebAssembly; say where seaway.wasm is with the option "wasm"`);
  }
  try {
    return await WebAssembly.compile(bytes);
  } catch (error) {
    throw new SeawayError('unsupported', `${where} does not compile here. It needs WebAssembly ` +
      `with SIMD, and a page's policy must allow 'wasm-unsafe-eval': ${error}`);
  }
}

/** @param {URL} url */
async function compileUrl(url) {
  const bytes = await readBytes(url).catch((error) => {
    throw new SeawayError('io', `${url} could not be loaded (${error.message}); ` +
      'say where seaway.wasm is with the option "wasm"');
  });
  return compileBytes(bytes, url.href);
}

/**
 * Each address is compiled once, unless that fails.
 * @param {import('../index.js').ConnectOptions['wasm']} source
 */
export function compile(source = new URL('../seaway.wasm', import.meta.url)) {
  if (typeof source !== 'string' && !(source instanceof URL)) {
    return compileBytes(source, 'the option "wasm"');
  }
  const folder = /** @type {any} */ (globalThis).process?.cwd?.() ?? '';
  const url = new URL(source, globalThis.location?.href ?? `file://${folder}/`);
  const module = compiled.get(url.href) ?? compileUrl(url);
  compiled.set(url.href, module);
  module.catch(() => compiled.delete(url.href));
  return module;
}
