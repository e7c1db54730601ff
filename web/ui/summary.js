// What is said of the whole picture: its counts, and the contacts near the camera.

import {length} from '../math.js';
import {element, setText} from './dom.js';
import {counted} from './format.js';
import {showTouches} from './touches.js';

/** @type {(frame: import('../packets.js').Frame, world: import('../packets.js').World) => void} */
export function showSummary(frame, world) {
  const drawn = frame.bodies.size;
  const all = counted(Math.max(frame.bodyCount, drawn), 'body', 'bodies');
  const bodies = drawn < frame.bodyCount ? `${drawn.toLocaleString('en')} of ${all}` : all;
  setText('summary', [
    frame.settled || frame.bodyCount > 0 ? bodies : 'Looking for bodies…',
    world.live ? counted(frame.clients, 'client', 'clients') : 'recorded',
    `wind ${length(frame.wind).toFixed(0)} m/s`,
  ].join(' · '));
  const touches = frame.touches.near ?? [];
  showTouches('near-touches', touches);
  element('no-touches').hidden = touches.length > 0;
}
