// Asks for frames for as long as the page is open, and judges whether the server is still there.

import {ALL_LAYERS} from './layers.js';
import {decodeFrame} from './packets.js';
import {sleep} from './server.js';

/**
 * What a frame is wanted for, besides its time.
 * @typedef {object} Interest
 * @property {number[]} target
 * @property {number} distance
 * @property {number} layers
 * @property {number} selected
 * @property {number[]} waters in sight, nearest first
 */

/** @typedef {'' | 'failed' | 'silent' | 'stopped'} Trouble */

const FRAME_MS = 50;
const PULSE_MS = 500; // between requests when no frame is wanted
const PATIENCE_MS = 1500;
const WAIT_STEP_MS = 250;
const MAX_WATERS = 12;

// The server reports a request that has failed; these are for those that have not.
export const TROUBLES = {
  '': '',
  'failed': '',
  'silent': 'The server has stopped, or is slow to answer.',
  'stopped': 'The server answers, but it has stopped ticking.',
};

/**
 * The camera may turn anywhere in a still, so that has other waters too.
 * @type {(inSight: number[], still: boolean) => number[]}
 */
function chooseWaters(inSight, still) {
  const others = still ? Array.from({length: MAX_WATERS}, (_, i) => i + 1) : [];
  return [...new Set([...inSight, ...others])].slice(0, MAX_WATERS).sort();
}

export class Feed {
  /**
   * @param {import('./server.js').Server} server
   * @param {import('./timeline.js').Timeline} timeline
   * @param {() => Interest} interest
   */
  constructor(server, timeline, interest) {
    this.server = server;
    this.timeline = timeline;
    this.interest = interest;
    this.page = 1 + Math.floor(Math.random() * 2 ** 48);
    /** @type {Trouble} */
    this.trouble = '';
    this.askedAt = 0;
    this.present = {tick: -1, since: 0};
    this.answered = {question: '', sweeps: 0};
  }

  async run() {
    for (;;) {
      const pause = sleep(FRAME_MS);
      const query = this.query();
      if (query && !this.isAnswered(query)) {
        await this.watch(this.askForFrame(query));
      } else if (performance.now() - this.askedAt > PULSE_MS && !document.hidden) {
        await this.watch(this.server.getHead('pulse'));
      }
      await pause;
    }
  }

  /** The next frame to ask for, if any. */
  query() {
    const time = this.timeline.wanted();
    if (!time || (document.hidden && this.timeline.playback.newest)) {
      return null;
    }
    const {target, distance, layers, selected, waters} = this.interest();
    const still = 'still' in time;
    return {
      ...time,
      take: this.timeline.take,
      page: this.page,
      x: Math.round(target[0]),
      z: Math.round(target[2]),
      reach: Math.round(30 + 1.5 * distance),
      flowReach: Math.round(2 + distance),
      layers: still ? ALL_LAYERS : layers,
      selected,
      waters: chooseWaters(waters, still).join(),
    };
  }

  /**
   * A recording's answer is final once the server has swept the bodies for this question alone. The
   * first sweep to end may have begun with another.
   * @param {object} query
   */
  isAnswered(query) {
    const {question, sweeps} = this.answered;
    return !this.timeline.world.live && question === JSON.stringify(query) && sweeps >= 2;
  }

  /** @param {NonNullable<ReturnType<Feed['query']>>} query */
  async askForFrame(query) {
    const bytes = await this.server.get('frame', query);
    if (!bytes) {
      return null;
    }
    const {take, selected, layers, flowReach} = query;
    const still = 'still' in query;
    const frame = {...decodeFrame(bytes), take, still, selected, layers, flowReach};
    const question = JSON.stringify(query);
    const before = question === this.answered.question ? this.answered.sweeps : 0;
    this.answered = {question, sweeps: before + Number(frame.settled)};
    this.timeline.playback.add(frame);
    return frame;
  }

  /** @param {Promise<{present: number} | null>} request */
  async watch(request) {
    const {live, tickRate} = this.timeline.world;
    this.askedAt = performance.now();
    // Counted in steps, so that a page which is itself held up does not blame the server.
    let waited = 0;
    const timer = setInterval(() => {
      waited += WAIT_STEP_MS;
      this.trouble = waited >= PATIENCE_MS ? 'silent' : this.trouble;
    }, WAIT_STEP_MS);
    const answer = await request;
    clearInterval(timer);
    if (!answer) {
      this.trouble = 'failed';
      return;
    }
    if (answer.present !== this.present.tick) {
      this.present = {tick: answer.present, since: performance.now()};
    }
    const stuck = this.askedAt - this.present.since > PATIENCE_MS + 1000 / tickRate;
    this.trouble = live && stuck ? 'stopped' : '';
  }
}
