// On a small screen the cards take turns in one place beside the picture, chosen by tabs. The style
// sheet decides when that is.

import {element, setPressed} from './dom.js';

export class Sheets {
  constructor() {
    this.chosen = ''; // a card's ID
    this.tabs = [...element('tabs').querySelectorAll('button')];
    for (const tab of this.tabs) {
      tab.addEventListener('click', () => this.open(tab.value === this.chosen ? '' : tab.value));
    }
  }

  /** @param {string} id of a card, or "" for none */
  open(id) {
    this.chosen = id;
    if (id) {
      element(id).toggleAttribute('open', true);
    }
    this.show();
  }

  /** A card with nothing to show has no tab. */
  show() {
    for (const tab of this.tabs) {
      const card = element(tab.value);
      tab.hidden = card.hidden;
      setPressed(tab, tab.value === this.chosen);
      card.classList.toggle('chosen', tab.value === this.chosen);
    }
  }
}
