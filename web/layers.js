// The overlays, which are the layers of the server's debug drawing.

import {length} from './math.js';

/** @typedef {import('./packets.js').Frame} Frame */

// In the order of the SW_DEBUG_ bits.
export const LAYERS = [
  'Hulls', 'Pontoons', 'Waterlines', 'Forces', 'Contacts', 'Joints', 'Flow', 'Regions',
];

/** @param {string} name */
export const layerBit = (name) => 1 << LAYERS.indexOf(name);

export const ALL_LAYERS = (1 << LAYERS.length) - 1;
export const BODY_LAYERS = layerBit('Contacts') - 1;
export const FLOW = layerBit('Flow');

/** @type {(frame: Frame, layers: number) => Frame['shapes']} */
export const shapesOf = (frame, layers) => frame.shapes.filter(({layer}) => layer & layers);

/**
 * The level part of the water's velocity. Its rise and fall would only hide which way it goes.
 * @param {Frame['shapes'][0]} arrow
 */
export const flowOf = ({from, to}) => [to[0] - from[0], 0, to[2] - from[2]];

/**
 * In m/s, among a frame's arrows.
 * @param {Frame} frame
 */
export const fastestFlow = (frame) => Math.max(0, ...shapesOf(frame, FLOW).map(flowOf).map(length));
