// Starts the inspector.

import {Inspector} from './inspector.js';
import {Models} from './models.js';
import {reload, takeHandover} from './reload.js';
import {Renderer, loadPrograms} from './render/renderer.js';
import {Server} from './server.js';
import {clearAddress, takeToken} from './ui/address.js';
import {find, setText} from './ui/dom.js';
import {halt, notifyBriefly} from './ui/notices.js';
import {askForToken} from './ui/sign-in.js';

/** @param {() => void} restored */
function openGraphics(restored) {
  const canvas = find('scene', HTMLCanvasElement);
  const gl = canvas.getContext('webgl2', {antialias: false, depth: false});
  if (!gl) {
    throw new Error('The inspector needs WebGL 2, which this browser lacks or has turned off.');
  }
  canvas.addEventListener('webglcontextlost', (event) => {
    event.preventDefault(); // or it is never restored
    halt('The GPU was reset. If the picture does not come back, reload the page.');
  });
  canvas.addEventListener('webglcontextrestored', restored);
  return gl;
}

async function start() {
  const handover = takeHandover();
  /** @type {import('./packets.js').World | null} */
  let world = null;
  /** @type {(token: string, restarted?: boolean) => void} */
  const startAgain = (token, restarted = false) =>
    reload({token, title: (world ?? handover)?.title ?? '', restarted});

  /** @type {Server} */
  const server = new Server(takeToken() || handover?.token || '', {
    askForToken,
    report: notifyBriefly,
    outdated: (restarted) => startAgain(server.token, restarted),
  });
  window.addEventListener('hashchange', () => {
    const token = takeToken();
    if (token) {
      startAgain(token);
    }
  });
  const gl = openGraphics(() => startAgain(server.token));
  while (!world) {
    world = await server.getHead('world');
  }
  document.title = `${world.title} · Seaway`;
  setText('title', world.title);
  if (handover?.restarted) {
    notifyBriefly('restart', 'The server was restarted.');
  }
  if (handover?.title && handover.title !== world.title) {
    clearAddress();
  }
  const models = new Models(server);
  new Inspector(world, models, new Renderer(gl, await loadPrograms(gl), world, models)).start();
}

window.addEventListener('error', ({message}) => halt(message));
window.addEventListener('unhandledrejection', ({reason}) => halt(reason.message));
start();
