// The page's address, which both chooses the view and follows it:
// #at=X,Y,Z&distance=M&yaw=DEGREES&pitch=DEGREES&overlays=flow,hulls&tick=T.

import {LAYERS} from '../layers.js';
import {notifyBriefly} from './notices.js';

/** @typedef {import('../camera.js').Pose} Pose */

const RADIANS = Math.PI / 180;
const SETTLE_MS = 400;
const OVERLAYS = LAYERS.map((name) => name.toLowerCase());

const readAddress = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} hash without its "#" */
function replaceAddress(hash) {
  history.replaceState(history.state, '', hash ? `#${hash}` : location.pathname + location.search);
}

export const clearAddress = () => replaceAddress('');

/** The token of an address that has token=..., which is then taken out of it. */
export function takeToken() {
  const values = readAddress();
  const token = values.get('token') || '';
  if (token) {
    values.delete('token');
    replaceAddress(String(values));
  }
  return token;
}

/** @param {string} fault */
const complain = (fault) => notifyBriefly('address', `In the address, ${fault}.`);

/** @type {(name: string, count: number) => number[] | null} */
function readNumbers(name, count) {
  const numbers = readAddress().get(name)?.split(',').map((text) => Number(text.trim() || NaN));
  if (numbers && (numbers.length !== count || !numbers.every(Number.isFinite))) {
    complain(`“${name}” must be ${count === 1 ? 'a number' : 'three numbers, as in 120,0,-40'}`);
    return null;
  }
  return numbers ?? null;
}

/** @returns {Partial<Pose>} */
function readPose() {
  const at = readNumbers('at', 3);
  const [distance, yaw, pitch] = ['distance', 'yaw', 'pitch'].map((name) => readNumbers(name, 1));
  return {
    ...at && {at},
    ...distance && {distance: distance[0]},
    ...yaw && {yaw: yaw[0] * RADIANS},
    ...pitch && {pitch: pitch[0] * RADIANS},
  };
}

function readLayers() {
  const names = readAddress().get('overlays')?.toLowerCase().split(',').filter(Boolean) ?? [];
  if (!names.every((name) => OVERLAYS.includes(name))) {
    complain(`“overlays” may be ${OVERLAYS.join(', ')}`);
  }
  return OVERLAYS.reduce((layers, name, bit) => layers | Number(names.includes(name)) << bit, 0);
}

/** @type {(pose: Pose) => Record<string, string>} */
function poseTexts({at, distance, yaw, pitch}) {
  const short = (/** @type {number} */ x) => String(Number(x.toFixed(1)));
  return {
    at: at.map(short).join(),
    distance: short(distance),
    yaw: short(yaw / RADIANS % 360),
    pitch: short(pitch / RADIANS),
  };
}

export class Address {
  /**
   * @param {object} page
   * @param {Pose} page.home
   * @param {import('../camera.js').Camera} page.camera
   * @param {import('../selection.js').Selection} page.selection
   * @param {import('../timeline.js').Timeline} page.timeline
   * @param {import('./overlays.js').Overlays} page.overlays
   */
  constructor(page) {
    this.page = page;
    this.known = ''; // the address as it was last applied or written
    this.next = {hash: '', since: 0};
    window.addEventListener('hashchange', () => this.apply());
  }

  /** What it leaves out is as at first, so that one address always gives one view. */
  apply() {
    const {home, camera, selection, overlays, timeline} = this.page;
    this.known = location.hash;
    const pose = readPose();
    if (pose.at) {
      selection.follow(false);
    }
    camera.jumpTo({...home, ...selection.chase && {at: camera.pose.at}, ...pose});
    overlays.choose(readLayers());
    const tick = readNumbers('tick', 1);
    if (tick) {
      this.pauseAt(tick[0]);
    } else if (!timeline.world.live && !readAddress().has('tick')) {
      timeline.setPlaying(true);
    }
  }

  /** @param {number} tick */
  pauseAt(tick) {
    const {timeline} = this.page;
    const [first, last] = timeline.range;
    if (timeline.world.live) {
      complain('“tick” is only for a recording');
      return;
    }
    if (tick < first || tick > last) {
      complain(`tick ${tick} is outside the recording, which runs from ${first} to ${last}`);
    }
    timeline.setPlaying(false);
    timeline.seek(tick);
  }

  /** It leaves out what is as it was at first, and what keeps moving. */
  describe() {
    const {home, camera, selection, timeline, overlays} = this.page;
    const first = poseTexts(home);
    const pose = Object.entries(poseTexts(camera.pose))
      .filter(([name, text]) => text !== first[name] && !(name === 'at' && selection.chase));
    const chosen = OVERLAYS.filter((_, bit) => overlays.layers >> bit & 1).join();
    const tick = timeline.world.live || timeline.playing ? '' : String(Math.floor(timeline.cursor));
    return [...pose, ['overlays', chosen], ['tick', tick]]
      .filter(([, text]) => text)
      .map((pair) => pair.join('='))
      .join('&');
  }

  /** Waits for the view to settle, and never writes over an edit that is yet to be applied. */
  write() {
    const hash = this.describe();
    if (hash !== this.next.hash) {
      this.next = {hash, since: performance.now()};
    }
    const settled = performance.now() - this.next.since > SETTLE_MS;
    if (settled && location.hash === this.known && location.hash.slice(1) !== hash) {
      replaceAddress(hash);
      this.known = location.hash;
    }
  }
}
