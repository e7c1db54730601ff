// Numbers as text.

/** @type {(value: number) => string} */
const threeFigures = (value) => value.toLocaleString('en', {maximumSignificantDigits: 3});

/**
 * Three significant figures, with an SI prefix.
 * @type {(value: number, unit: string) => string}
 */
export function quantity(value, unit) {
  const power = Math.min(Math.floor(Math.log10(Math.max(value, 1)) / 3), 3);
  const shown = value < 0.01 ? 0 : value / 1000 ** power;
  return `${threeFigures(shown)} ${['', 'k', 'M', 'G'][power]}${unit}`;
}

/**
 * Never in "kt", which a sailor reads as knots.
 * @param {number} kilograms
 */
export const weight = (kilograms) =>
  (kilograms < 1000 ? quantity(1000 * kilograms, 'g') : `${threeFigures(kilograms / 1000)} t`);

/**
 * Two decimal places, and never "-0.00".
 * @param {number} value
 */
export const fixed = (value) => (Math.abs(value) < 0.005 ? 0 : value).toFixed(2);

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @type {(count: number, one: string, many: string) => string} */
export const counted = (count, one, many) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

/** @type {(body: {id: number, name: string}) => string} */
export const nameOf = ({id, name}) => name || `body ${id}`;
