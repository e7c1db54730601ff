// The left-hand cards: a summary, the overlays' switches, where to go, and recent contacts.

import {length} from '../math.js';
import {button, element, setPressed, setText} from './dom.js';
import {showTouches} from './touches.js';

// In the order of the SW_DEBUG_ bits.
const LAYERS = [
  'Hulls', 'Pontoons', 'Waterlines', 'Forces', 'Contacts', 'Joints', 'Flow', 'Regions',
];

/** @type {(count: number, one: string, many: string) => string} */
const counted = (count, one, many) => `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

export class Sidebar {
  /**
   * @param {import('../packets.js').World} world
   * @param {{body: (id: number) => void, place: (at: number[], size: number) => void}} goTo
   */
  constructor(world, goTo) {
    this.world = world;
    this.goTo = goTo;
    this.layers = 0;
    this.listed = '';
    document.title = `${world.title} · Seaway`;
    setText('title', world.title);
    element('layers').append(...LAYERS.map((label, bit) => {
      const toggle = button(label, () => {
        this.layers ^= 1 << bit;
        setPressed(toggle, (this.layers >> bit & 1) === 1);
      });
      setPressed(toggle, false);
      return toggle;
    }));
  }

  /** @param {import('../packets.js').Frame} frame */
  show(frame) {
    const bodies = counted(frame.bodyCount, 'body', 'bodies');
    setText('summary', [
      frame.bodies.size < frame.bodyCount ? `${frame.bodies.size} of ${bodies}` : bodies,
      this.world.live ? counted(frame.clients, 'client', 'clients') : 'recorded',
      `wind ${length(frame.wind).toFixed(0)} m/s`,
    ].join(' · '));
    showTouches('near-touches', frame.touches.near);
    element('touches').hidden = frame.touches.near.length === 0;

    const named = [...frame.named].sort((a, b) => a.id - b.id);
    const listed = JSON.stringify(named);
    if (listed !== this.listed) {
      this.listed = listed;
      element('named').replaceChildren(
        ...this.world.places.map(
          ({name, at, size}) => button(`≈ ${name}`, () => this.goTo.place(at, size))),
        ...named.map(({id, name}) => button(name, () => this.goTo.body(id))));
      element('places').hidden = element('named').childElementCount === 0;
    }
  }
}
