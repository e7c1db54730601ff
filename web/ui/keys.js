// The keyboard. A key that the focused control uses is left to that control, and does nothing else.

/** @typedef {'playOrPause' | 'follow' | 'close' | 'find' | 'reset'} Command */

/** @type {Record<string, Command | undefined>} by what the key types */
const COMMANDS = {' ': 'playOrPause', 'f': 'follow', 'escape': 'close', '/': 'find', 'r': 'reset'};

/** @typedef {{turn?: number[], pan?: number[], zoom?: number}} Move rates, for each second */

/** @type {Record<string, Move | undefined>} by what the key types, or else by where it is */
const MOVES = {
  'ArrowLeft': {turn: [1.5, 0]},
  'ArrowRight': {turn: [-1.5, 0]},
  'ArrowUp': {turn: [0, 0.8]},
  'ArrowDown': {turn: [0, -0.8]},
  'KeyW': {pan: [0, 1]},
  'KeyS': {pan: [0, -1]},
  'KeyA': {pan: [-1, 0]},
  'KeyD': {pan: [1, 0]},
  '+': {zoom: -1.5},
  '=': {zoom: -1.5},
  '-': {zoom: 1.5},
};

const TAP_SECONDS = 0.08; // how far the shortest press moves

/** @param {KeyboardEvent} event */
function belongsToControl({target, key}) {
  const isArrow = key.startsWith('Arrow');
  if (!(target instanceof Element) || target.matches('body, canvas')) {
    return false;
  }
  if (target.matches('[type=range]')) {
    return isArrow;
  }
  if (target.matches('input, select') || target.closest('#sign-in')) {
    return true;
  }
  return isArrow || key === ' '; // they press it, or scroll the card that it is in
}

export class Keys {
  /**
   * @param {import('../camera.js').Camera} camera
   * @param {Record<Command | 'panned', () => void>} listener
   */
  constructor(camera, listener) {
    this.camera = camera;
    this.listener = listener;
    /** @type {Map<string, Move>} */
    this.held = new Map();
    window.addEventListener('keydown', (event) => this.press(event));
    window.addEventListener('keyup', ({code}) => this.held.delete(code));
    window.addEventListener('blur', () => this.held.clear());
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) {
      this.held.clear(); // some systems report no release while one of those is down
      return;
    }
    if (belongsToControl(event)) {
      return;
    }
    const command = COMMANDS[event.key.toLowerCase()];
    const move = MOVES[event.key] ?? MOVES[event.code];
    if (command || move) {
      event.preventDefault();
    }
    if (event.repeat) {
      return;
    }
    if (command) {
      this.listener[command]();
    } else if (move) {
      this.held.set(event.code, move);
      this.move(move, TAP_SECONDS);
    }
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.held.forEach((move) => this.move(move, seconds));
  }

  /** @type {(move: Move, seconds: number) => void} */
  move({turn = [0, 0], pan, zoom = 0}, seconds) {
    this.camera.turn(turn[0] * seconds, turn[1] * seconds);
    this.camera.zoom(Math.exp(zoom * seconds));
    if (pan) {
      this.camera.pan(pan[0] * seconds, pan[1] * seconds);
      this.listener.panned();
    }
  }
}
