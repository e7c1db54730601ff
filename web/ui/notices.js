// Lines of trouble over the picture. Each source has its own, so that none wipes out another's.

import {element, fill, make} from './dom.js';

const BRIEF_MS = 4000;

/** @type {Map<string, string>} */
const notices = new Map();

/** @type {Map<string, number>} */
const timers = new Map();

/**
 * Shows a source's line, or hides it if it is empty.
 * @type {(source: string, text: string) => void}
 */
export function notify(source, text) {
  notices.set(source, text);
  const lines = [...new Set(notices.values())].filter(Boolean);
  fill('notice', lines, (line) => [make('p', line)]);
  element('notice').hidden = lines.length === 0;
}

/**
 * The same, for a line that goes by itself unless it is given again.
 * @type {(source: string, text: string) => void}
 */
export function notifyBriefly(source, text) {
  notify(source, text);
  clearTimeout(timers.get(source));
  if (text) {
    timers.set(source, setTimeout(() => notify(source, ''), BRIEF_MS));
  }
}

/**
 * For when the picture has stopped for good. The cards go, since they would no longer describe it.
 * @param {string} reason
 */
export function halt(reason) {
  if (!notices.has('halt')) {
    notify('halt', reason);
    document.body.classList.add('halted');
  }
}
