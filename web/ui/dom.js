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

/**
 * A user's name, kept apart so that a right-to-left one cannot reorder the words around it.
 * @param {string} name
 */
export const isolated = (name) => make('bdi', name);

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

/** @type {WeakMap<Element, string>} */
const filledFrom = new WeakMap();

/**
 * Builds an element's children anew only when their data has changed, so that text can be selected
 * and focus stays where it is.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T) => Node[]} build
 */
export function fill(id, items, build) {
  const [parent, data] = [element(id), JSON.stringify(items)];
  if (filledFrom.get(parent) !== data) {
    filledFrom.set(parent, data);
    parent.replaceChildren(...items.flatMap(build));
  }
}
