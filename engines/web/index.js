// index.d.ts describes all of this, and docs/browsers.md is its manual.
import {Client} from './lib/client.js';
import {Core} from './lib/core.js';
import {checkObject} from './lib/errors.js';
import {compile} from './lib/load.js';
import {socketUrl} from './lib/socket.js';

export {version, waterShader} from './lib/built.js';
export {SeawayError} from './lib/errors.js';

/** @type {typeof import('./index.js').connect} */
export async function connect(url, options = {}) {
  const {token, signal, wasm} = checkObject(options, 'connect');
  const address = socketUrl(url);
  const [core, firstToken] = await Promise.all(
    [compile(wasm).then(Core.start), typeof token === 'function' ? token() : token]);
  signal?.throwIfAborted();
  return Client.join(core, address, options, firstToken);
}

/** @type {typeof import('./index.js').loadWorld} */
export async function loadWorld(path, {wasm} = {}) {
  const core = await Core.start(await compile(wasm));
  throw core.error(core.call.loadWorld(core.putText(path, 'loadWorld')), core.why);
}
