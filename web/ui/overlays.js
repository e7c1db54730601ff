// The overlays' switches, and a note of what the picture lacks of those that are on.

import {BODY_LAYERS, FLOW, LAYERS, fastestFlow} from '../layers.js';
import {button, element, setPressed, setText} from './dom.js';
import {fixed} from './format.js';

/** @typedef {import('../playback.js').Frame} Frame */
/** @typedef {import('../timeline.js').Timeline} Timeline */

/** @type {(layers: number, frame: Frame, timeline: Timeline) => string[]} */
function notesOn(layers, frame, timeline) {
  if (layers === 0) {
    return [];
  }
  if (frame.tick !== frame.present) {
    return ['The past keeps no overlays but the marks of contacts.'];
  }
  const drawn = layers & frame.layers;
  const notes = [];
  if (drawn !== layers && timeline.inKeptFrames) {
    notes.push('Only the tick at which you paused has every overlay.');
  }
  if (drawn & BODY_LAYERS && !frame.allOverlaid) {
    notes.push('Only the nearest bodies have overlays.');
  }
  if (drawn & FLOW) {
    const fastest = fastestFlow(frame);
    notes.push(fastest ? `The longest arrow of flow is ${fixed(fastest)}\u00a0m/s.` :
      'No water is moving near the middle of the picture.');
  }
  return notes;
}

export class Overlays {
  constructor() {
    this.layers = 0;
    element('layers').append(
      ...LAYERS.map((label, bit) => button(label, () => this.choose(this.layers ^ 1 << bit))));
    this.choose(0);
  }

  /** @param {number} layers */
  choose(layers) {
    this.layers = layers;
    [...element('layers').children]
      .forEach((toggle, bit) => setPressed(toggle, (layers >> bit & 1) === 1));
  }

  /** @type {(frame: Frame, timeline: Timeline) => void} */
  show(frame, timeline) {
    setText('layers-note', notesOn(this.layers, frame, timeline).join(' '));
  }
}
