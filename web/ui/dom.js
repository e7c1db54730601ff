// Small helpers for the page's elements. Text only ever enters as text, never as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${id}`);
  }
  return found;
}

/** @type {(id: string) => HTMLElement} */
export const element = (id) => find(id, HTMLElement);

/** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @type {(id: string, text: string) => void} */
export function setText(id, text) {
  if (element(id).textContent !== text) {
    element(id).textContent = text;
  }
}

/** @type {(toggle: Element, pressed: boolean) => void} */
export function setPressed(toggle, pressed) {
  toggle.setAttribute('aria-pressed', String(pressed));
}

/** @type {(label: string, act: () => void) => HTMLElement} */
export function button(label, act) {
  const made = make('button', label);
  made.addEventListener('click', act);
  return made;
}

/**
 * Three significant figures, with an SI prefix.
 * @type {(value: number, unit: string) => string}
 */
export function quantity(value, unit) {
  const power = Math.min(Math.floor(Math.log10(Math.max(value, 1)) / 3), 3);
  const shown = value < 0.01 ? 0 : Number((value / 1000 ** power).toPrecision(3));
  return `${shown} ${['', 'k', 'M', 'G'][power]}${unit}`;
}
