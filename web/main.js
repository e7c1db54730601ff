// Starts the inspector.

import {Inspector} from './inspector.js';
import {Models} from './models.js';
import {decodeWorld} from './packets.js';
import {Renderer, loadPrograms} from './render/renderer.js';
import {Server} from './server.js';
import {find} from './ui/dom.js';
import {askForToken, notify, tokenFromAddress} from './ui/notices.js';

/**
 * An address can choose the first view: #at=X,Y,Z&distance=M&yaw=DEGREES&pitch=DEGREES&tick=T.
 * @param {Inspector} inspector
 */
function applyAddress({camera, transport}) {
  const values = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string, count: number, apply: (numbers: number[]) => void) => void} */
  const given = (name, count, apply) => {
    const numbers = values.get(name)?.split(',').map(Number);
    if (numbers?.length === count && numbers.every(Number.isFinite)) {
      apply(numbers);
    }
  };
  given('at', 3, (at) => camera.lookAt(at));
  given('distance', 1, ([metres]) => camera.zoom(metres / camera.goal.distance));
  given('yaw', 1, ([degrees]) => camera.turn(degrees * Math.PI / 180 - camera.yaw, 0));
  given('pitch', 1, ([degrees]) => camera.turn(0, degrees * Math.PI / 180 - camera.pitch));
  given('tick', 1, ([tick]) => transport.pauseAt(tick));
  Object.assign(camera, camera.goal);
}

async function start() {
  const canvas = find('scene', HTMLCanvasElement);
  const gl = canvas.getContext('webgl2', {antialias: false, depth: false});
  if (!gl) {
    throw new Error('The inspector needs WebGL 2, which this browser lacks or has turned off.');
  }
  canvas.addEventListener('webglcontextlost', () => notify('The GPU was reset; reload the page.'));

  const server = new Server(tokenFromAddress(), askForToken, notify);
  let bytes = null;
  while (!bytes) {
    bytes = await server.get('world');
  }
  const world = decodeWorld(bytes);
  const models = new Models(server);
  const renderer = new Renderer(gl, await loadPrograms(gl), world, models);
  const inspector = new Inspector(world, models, renderer);
  applyAddress(inspector);
  await inspector.run();
}

start().catch((failure) => {
  notify(failure.message);
  throw failure;
});
