// What tests/web/test_three.py sees of the three.js module: each export draws, and reads pixels.

import * as THREE from 'three';
import {connect} from 'seaway-client';
import {SeawayView} from 'seaway-client/three';

const SIDE = 33;
const client = await connect(`ws://${location.host}/connect`);
const renderer = new THREE.WebGLRenderer();
renderer.toneMapping = THREE.ACESFilmicToneMapping;
renderer.setSize(SIDE, SIDE);
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(20, 1, 0.1, 20000);
const docks = {made: 0, disposed: 0};

const view = new SeawayView(client, renderer, scene, {quality: 'low', models: {
  dock() {
    docks.made++;
    return {object: new THREE.Mesh(new THREE.BoxGeometry(0.1, 0.1, 0.1).translate(5, 4, 5)),
      dispose: () => docks.disposed++};
  },
  wet_dock: () => new THREE.Group(),
}});

const marker = new THREE.Mesh(new THREE.PlaneGeometry(0.2, 0.2).rotateX(-Math.PI / 2),
  new THREE.MeshBasicMaterial({color: 0xff0000, toneMapped: false, fog: false}));
scene.add(marker);

async function until(condition) {
  client.update();
  while (client.state !== 'joined' || !condition()) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    client.update();
  }
}

/** The colour in the middle of the picture. */
function look(from, at) {
  camera.position.set(...from);
  camera.lookAt(...at);
  do {
    view.update(camera);
  } while (view.loading);
  renderer.render(scene, camera);
  const [gl, pixel] = [renderer.getContext(), new Uint8Array(4)];
  gl.readPixels(SIDE >> 1, SIDE >> 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel.slice(0, 3)];
}

function showsMarker(x, y, z) {
  marker.position.set(x, y, z);
  const color = look([x, y + 8, z + 1e-3], [x, y, z]);
  marker.position.y = -1e3;
  return `${color}` === '255,0,0';
}

/** Whether a marker shows just above a height, and just under it. */
const around = (x, y, z) => [showsMarker(x, y + 0.03, z), showsMarker(x, y - 0.03, z)];

function pick(x, z) {
  look([x, 30, z + 1e-3], [x, 0, z]);
  const ray = new THREE.Raycaster(new THREE.Vector3(x, 30, z), new THREE.Vector3(0, -1, 0));
  const [met] = ray.intersectObject(view.bodies);
  return met && {body: view.bodyOf(met), y: met.point.y};
}

export function water(x, z) {
  return around(x, client.height(x, z), z);
}

export const ground = (x, z) => around(x, client.ground(x, z), z);

export function inside() {
  const {floodwater} = view.parts.interiors;
  const {level} = client.body('wet_dock').detail().interiors[0];
  return {
    dry: showsMarker(4.5, -3, 100),
    beside: showsMarker(5.5, -3, 100),
    level,
    flood: floodwater.visible && around(0, level, 140),
  };
}

export function throughWater() {
  const redness = (quality, depth) => {
    view.quality = quality;
    marker.position.set(30, client.height(30, 30) - depth, 30);
    return look([30, 6, 30.001], [30, 0, 30])[0];
  };
  const seen = [redness('high', 0.5), redness('high', 30), redness('low', 0.5)];
  marker.position.y = -1e3;
  return seen;
}

export async function bodies() {
  const blocks = client.bodies().filter(({model}) => model === 'block');
  const found = blocks.filter((body) => pick(body.position[0], body.position[2])?.body === body);
  await until(() => pick(-50, 0));
  return {found: found.length, top: pick(0, -100).y, wedge: pick(-50, 0).y,
    dock: pick(5, 105).body.name, between: pick(2, -100) ?? null};
}

export function lowestOfRope() {
  look([-95, 20, 20], [-95, 20, 0]);
  return new THREE.Box3().setFromObject(view.ropes).min.y;
}

export function sky(gloom) {
  view.gloom = gloom;
  const color = look([0, 5, 0], [100, 8, 0]);
  view.gloom = null;
  return color;
}

export async function afterRemoval(id) {
  await until(() => !client.body(id));
  look([0, 30, 100], [0, 0, 101]);
  return docks;
}

export function misuse() {
  const other = new SeawayView(client, renderer, new THREE.Scene(), {models: {block: () => 5}});
  const attempts = [() => other.update(camera), () => other.update(new THREE.OrthographicCamera()),
    () => Object.assign(other, {quality: 'best'}).update(camera)];
  const messages = attempts.map((attempt) => {
    try {
      return attempt();
    } catch (error) {
      return error.message;
    }
  });
  other.dispose();
  return messages;
}

/** What the GPU holds before, during and after a view. three keeps a little for itself. */
export function afterDisposal() {
  view.dispose();
  const before = {...renderer.info.memory};
  const next = new SeawayView(client, renderer, scene, {quality: 'low'});
  next.update(camera);
  renderer.render(scene, camera);
  const during = {...renderer.info.memory};
  next.dispose();
  return {before, during, after: renderer.info.memory, left: [scene.children.length, scene.fog]};
}

export const windOver = (speed) => until(() => Math.hypot(...client.wind()) > speed);

/** A long frame may have cost the client its connection. */
export const joined = () => until(() => true);
