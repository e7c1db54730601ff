// What the player is asking for, by whatever means: keys, buttons on the page, or the stick.

/**
 * @typedef {'ahead' | 'astern' | 'left' | 'right' | 'fire' | 'port' | 'starboard' | 'pump' |
 *   'walk' | 'run' | 'cast_off' | 'aboard' | 'scuttle' | 'chat' | 'help' | 'sound' |
 *   'look_left' | 'look_right'} Action
 */

export class Actions {
  constructor() {
    /** @type {Map<string, Action>} by the key or the finger that holds each */
    this.holds = new Map();
    /** @type {Set<Action>} those pressed since the last frame, even if let go again */
    this.taps = new Set();
    /** @type {Map<Action, () => void>} */
    this.listeners = new Map();
    /** Right and forward, each from -1 to 1. */
    this.stick = {x: 0, y: 0};
  }

  /** @type {(action: Action, listener: () => void) => void} */
  on(action, listener) {
    this.listeners.set(action, listener);
  }

  /** @type {(action: Action, by: string) => void} */
  press(action, by) {
    if (!this.holds.has(by)) {
      this.holds.set(by, action);
      this.taps.add(action);
      this.listeners.get(action)?.();
    }
  }

  /** @param {string} by */
  release(by) {
    this.holds.delete(by);
  }

  releaseAll() {
    this.holds.clear();
  }

  /** @param {Action} action */
  held(action) {
    return this.taps.has(action) || [...this.holds.values()].includes(action);
  }

  /** @type {(less: Action, more: Action) => number} */
  axis(less, more) {
    return Number(this.held(more)) - Number(this.held(less));
  }

  endFrame() {
    this.taps.clear();
  }
}
