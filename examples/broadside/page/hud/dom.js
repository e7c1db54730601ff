// Builds the page's elements. Text only ever goes in as text, so a player's markup stays text.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
}

/** @type {(node: Element, text: string) => void} */
export function setText(node, text) {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

/**
 * A captain's name in that captain's colour. Its direction of writing stays within it.
 * @type {(name: unknown, hue: unknown) => HTMLElement}
 */
export function captainName(name, hue) {
  const made = element('bdi', 'name', String(name));
  made.style.setProperty('--hue', String(Number(hue ?? 40)));
  return made;
}
