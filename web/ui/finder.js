// The card that finds bodies and places by name.

import {search} from '../search.js';
import {button, element, fill, find, setText} from './dom.js';
import {counted, nameOf} from './format.js';

/** @typedef {import('../search.js').Found} Found */

const REFRESH_MS = 1000;

/** @type {(text: string, found: Found) => string} */
function describe(text, {places, bodies, total}) {
  if (bodies.length < total) {
    return text ? `${bodies.length} of ${counted(total, 'match', 'matches')}. Type more.` :
      'Type to find the others.';
  }
  return text && total + places.length === 0 ? 'Nothing has such a name.' : '';
}

export class Finder {
  /**
   * @param {import('../server.js').Server} server
   * @param {object} goTo
   * @param {(id: number, name: string) => void} goTo.body
   * @param {(at: number[], size: number) => void} goTo.place
   */
  constructor(server, goTo) {
    this.server = server;
    this.goTo = goTo;
    this.input = find('search', HTMLInputElement);
    /** @type {{text: string, endedAt: number} | null} the latest search */
    this.latest = null;
    this.choosesFirst = false; // Enter was pressed before the results came
    this.input.addEventListener('input', () => this.restart());
    this.input.addEventListener('keydown', (event) => this.press(event));
  }

  focus() {
    this.input.focus();
    this.input.select();
  }

  /** The old results go at once, so that none is taken for a match. */
  restart() {
    this.latest = null;
    this.choosesFirst = false;
    fill('found', [], () => []);
    setText('found-note', 'Searching…');
  }

  /** @param {KeyboardEvent} event */
  press({key, isComposing}) {
    if (key === 'Enter' && !isComposing) {
      this.restart();
      this.choosesFirst = true;
    } else if (key === 'Escape' && !isComposing && this.input.value === '') {
      element('scene').focus();
    }
  }

  /**
   * Searches if the text has changed, or the last search is old.
   * @param {import('../search.js').Context} context
   */
  async refresh(context) {
    const due = !this.latest || performance.now() - this.latest.endedAt > REFRESH_MS;
    const beingChosen = element('found').matches(':focus-within');
    if (!due || beingChosen || document.hidden || !this.input.offsetParent) {
      return;
    }
    const mine = {text: this.input.value.trim(), endedAt: Infinity};
    this.latest = mine;
    const found = await search(this.server, mine.text, context, () => this.latest === mine);
    mine.endedAt = performance.now();
    if (found) {
      this.show(mine.text, found);
    }
  }

  /** @type {(text: string, found: Found) => void} */
  show(text, found) {
    const {places, bodies} = found;
    const exact = bodies.filter(({name}) => name === text);
    const items = [...exact, ...places, ...bodies.filter(({name}) => name !== text)];
    fill('found', items, (item) => [
      button('id' in item ? nameOf(item) : `≈ ${item.name}`, () => this.choose(item))]);
    setText('found-note', describe(text, found));
    if (this.choosesFirst && text && items.length > 0) {
      this.choose(items[0]);
    }
    this.choosesFirst = false;
  }

  /** @param {Found['places' | 'bodies'][0]} item */
  choose(item) {
    if ('id' in item) {
      this.goTo.body(item.id, item.name);
    } else {
      this.goTo.place(item.at, item.size);
    }
  }
}
