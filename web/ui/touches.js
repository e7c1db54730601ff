// Lists of contact and sensor events: those near the camera, and the selected body's.

import {fill, isolated, make} from './dom.js';
import {nameOf, quantity} from './format.js';

/** @typedef {import('../packets.js').Touch} Touch */

/** @type {(touch: Touch) => (Node | string)[]} */
function describe({event, bodies}) {
  const [body, other] = bodies.map((each) => isolated(each.id === 0 ? 'the ground' : nameOf(each)));
  return {
    contact: [body, ' hit ', other],
    contact_end: [body, ' parted from ', other],
    sensor_enter: [other, ' entered ', body],
    sensor_exit: [other, ' left ', body],
  }[event];
}

/** @type {(id: string, touches: Touch[]) => void} */
export function showTouches(id, touches) {
  fill(id, touches, (touch) => {
    const what = make('span', ...describe(touch));
    const impulse = touch.event === 'contact' ? quantity(touch.impulse, 'N·s') : '';
    const row = make('li', what, make('output', impulse));
    row.title = `Tick ${touch.tick}: ${what.textContent}`;
    return [row];
  });
}
