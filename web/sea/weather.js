// How the weather looks.

import {clamp} from './clamp.js';

/**
 * How stormy the sky looks, from 0 to 1.
 * @param {{wind: number[], waveBound: number}} weather
 */
export const gloomOf = ({wind, waveBound}) =>
  clamp(Math.max((Math.hypot(...wind) - 11) / 7, (waveBound - 4.5) / 4), 0, 1);
