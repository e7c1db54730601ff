// Requests to the server, and the token that they may need.

import {decodeHead} from './packets.js';

const RETRY_MS = 1000;
const GIVE_UP_MS = 60000; // a connection can die without a word
const NO_ANSWER = 'The server is not answering. Trying again…';

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** @type {(name: string) => Promise<string>} */
export async function pageFile(name) {
  const response = await fetch(`inspector/page/${name}`);
  if (!response.ok) {
    throw new Error(`${name} could not be loaded`);
  }
  return response.text();
}

/** @typedef {Record<string, string | number>} Query */

/**
 * @typedef {object} Listener
 * @property {(refusal: string) => Promise<string>} askForToken
 * @property {(route: string, trouble: string) => void} report is given "" when the trouble is over
 * @property {(restarted: boolean) => void} outdated What has been answered so far no longer holds:
 *   the server is another, or else the token is.
 */

export class Server {
  /**
   * @param {string} token may be empty
   * @param {Listener} listener
   */
  constructor(token, listener) {
    this.token = token;
    this.listener = listener;
    /** @type {Promise<string> | null} */
    this.asking = null;
    /** @type {string | null} which run of the server has answered */
    this.run = null;
  }

  /**
   * The body of a route's answer. After a failure, reports it, waits a moment and gives null.
   * @type {(route: string, query?: Query) => Promise<ArrayBuffer | null>}
   */
  async get(route, query = {}) {
    const {token} = this;
    let answer;
    try {
      answer = await this.request(route, query);
    } catch (failure) {
      return this.fail(route, NO_ANSWER);
    }
    const {status, run, bytes} = answer;
    if (run && this.run && run !== this.run) {
      return this.abandon(true);
    }
    this.run = this.run || run;
    if (status === 200) {
      this.listener.report(route, '');
      return bytes;
    }
    const reason = new TextDecoder().decode(bytes).trim();
    if (status === 401) {
      return token === this.token ? this.signIn(reason) : null;
    }
    return this.fail(route, status < 500 ? reason : NO_ANSWER); // the latter may be a proxy's
  }

  /**
   * The same for an answer that has only a head.
   * @type {(route: string, query?: Query) => Promise<any>}
   */
  async getHead(route, query = {}) {
    const bytes = await this.get(route, query);
    return bytes && decodeHead(bytes);
  }

  /**
   * @param {string} route
   * @param {Query} query
   */
  async request(route, query) {
    const values = new URLSearchParams(Object.entries(query).map((pair) => pair.map(String)));
    const control = new AbortController();
    const timer = setTimeout(() => control.abort(), GIVE_UP_MS);
    try {
      const response = await fetch(`inspector/${route}?${values}`, {
        headers: this.token ? {Authorization: `Bearer ${encodeURIComponent(this.token)}`} : {},
        signal: control.signal,
      });
      const run = response.headers.get('Seaway-Run');
      return {status: response.status, run, bytes: await response.arrayBuffer()};
    } finally {
      clearTimeout(timer);
    }
  }

  /** @type {(route: string, trouble: string) => Promise<null>} */
  async fail(route, trouble) {
    this.listener.report(route, trouble);
    await sleep(RETRY_MS);
    return null;
  }

  /**
   * Never settles, so that nothing new is mixed with what is old.
   * @type {(restarted: boolean) => Promise<null>}
   */
  abandon(restarted) {
    this.listener.outdated(restarted);
    return new Promise(() => {});
  }

  /**
   * Requests that are refused together share one question.
   * @param {string} refusal
   */
  async signIn(refusal) {
    this.asking = this.asking || this.listener.askForToken(this.token ? refusal : '');
    this.token = await this.asking;
    this.asking = null;
    return this.run ? this.abandon(false) : null;
  }
}
