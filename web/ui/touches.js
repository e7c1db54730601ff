// Lists of contact and sensor events: those near the camera, and the selected body's.

import {element, make, quantity} from './dom.js';

/** @typedef {import('../packets.js').Touch} Touch */

/** @type {(body: Touch['bodies'][0]) => string} */
const nameOf = ({id, name}) => (id === 0 ? 'the ground' : name || `body ${id}`);

/** @type {(touch: Touch) => string} */
function describe({event, bodies}) {
  const [body, other] = bodies.map(nameOf);
  return {
    contact: `${body} hit ${other}`,
    contact_end: `${body} parted from ${other}`,
    sensor_enter: `${other} entered ${body}`,
    sensor_exit: `${other} left ${body}`,
  }[event];
}

/** @type {(id: string, touches: Touch[]) => void} */
export function showTouches(id, touches) {
  element(id).replaceChildren(...touches.map((touch) => {
    const impulse = touch.event === 'contact' ? quantity(touch.impulse, 'N·s') : '';
    const row = make('li', make('span', describe(touch)), make('output', impulse));
    row.title = `Tick ${touch.tick}: ${describe(touch)}`;
    return row;
  }));
}
