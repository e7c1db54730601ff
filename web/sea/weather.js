// How the weather looks. Colours are linear, and may be brighter than 1.

import {clamp, lerp} from '../math.js';

/** @typedef {Record<'sunlight' | 'skylight' | 'zenith' | 'horizon', number[]>} Colors */
/** @typedef {Colors & {visibility: number}} Look `visibility` is where haze leaves 37% */

/** @type {Look} */
export const FAIR = {
  sunlight: [2.5, 2.15, 1.7],
  skylight: [0.42, 0.54, 0.76],
  zenith: [0.06, 0.24, 0.72],
  horizon: [0.66, 0.9, 1.25],
  visibility: 5200,
};

/** @type {Look} */
export const STORM = {
  sunlight: [0.7, 0.7, 0.66],
  skylight: [0.42, 0.47, 0.53],
  zenith: [0.09, 0.115, 0.15],
  horizon: [0.42, 0.5, 0.57],
  visibility: 1300,
};

/**
 * How stormy the sky looks, from 0 to 1.
 * @param {{wind: number[], waveBound: number}} weather
 */
export const gloomOf = ({wind, waveBound}) =>
  clamp(Math.max((Math.hypot(...wind) - 11) / 7, (waveBound - 4.5) / 4), 0, 1);

/** @param {number} gloom */
export const weatherUniforms = (gloom, fair = FAIR, storm = STORM) => ({
  uGloom: gloom,
  uSunlight: lerp(fair.sunlight, storm.sunlight, gloom),
  uSkylight: lerp(fair.skylight, storm.skylight, gloom),
  uZenith: lerp(fair.zenith, storm.zenith, gloom),
  uHorizon: lerp(fair.horizon, storm.horizon, gloom),
  uVisibility: fair.visibility + (storm.visibility - fair.visibility) * gloom,
});
