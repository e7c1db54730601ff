// One repeating texture for all small detail: the slopes of wavelets in red and green, a web of
// foam in blue, and clouds in alpha. It is for looks alone and moves no vertex.

export const SIDE = 256;
export const NOISE_REPEAT = 1024; // metres, and seconds

/**
 * The same numbers from 0 to 1 on every visit: Park and Miller's minimal standard generator.
 * @param {number} seed
 */
const sequence = (seed) => () => (seed = seed * 16807 % 2147483647) / 2147483647;

/**
 * Sums sinusoids that fit the texture a whole number of times, from `longest` to `shortest`.
 * @param {{seed: number, longest: number, shortest: number, fall: number}} band
 * @returns {Float32Array[]} the sum, and its parts along x and along z, with deviations near 1
 */
function sinusoids({seed, longest, shortest, fall}) {
  const count = 72;
  const random = sequence(seed);
  const sine = Float32Array.from({length: SIDE}, (_, i) => Math.sin(2 * Math.PI * i / SIDE));
  const sums = [0, 1, 2].map(() => new Float32Array(SIDE * SIDE));
  let variance = 0;
  for (let wave = 0; wave < count; wave++) {
    const cycles = longest * (shortest / longest) ** (wave / count);
    const angle = 2 * Math.PI * random();
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [kx, kz, phase] = [cycles * cos, cycles * sin, SIDE * random()].map(Math.round);
    const amplitude = cycles ** -fall;
    variance += amplitude ** 2 / 2;
    for (let i = 0; i < SIDE * SIDE; i++) {
      const turn = kx * (i % SIDE) + kz * Math.floor(i / SIDE) + phase;
      const value = amplitude * sine[turn & (SIDE - 1)];
      sums[0][i] += value;
      sums[1][i] += value * cos;
      sums[2][i] += value * sin;
    }
  }
  return sums.map((sum) => sum.map((value) => value / Math.sqrt(variance)));
}

export function noiseTexels() {
  const [, slopeX, slopeZ] = sinusoids({seed: 4711, longest: 3, shortest: 40, fall: 0.15});
  const [web] = sinusoids({seed: 90210, longest: 5, shortest: 50, fall: 0.55});
  const [cloud] = sinusoids({seed: 31337, longest: 1.5, shortest: 60, fall: 0.75});
  const rgba = new Uint8ClampedArray(4 * SIDE * SIDE);
  for (let i = 0; i < SIDE * SIDE; i++) {
    rgba.set([127.5 + 50 * slopeX[i], 127.5 + 50 * slopeZ[i], 255 * Math.exp(-Math.abs(web[i])),
      127.5 + 40 * cloud[i]], 4 * i);
  }
  return new Uint8Array(rgba.buffer);
}
