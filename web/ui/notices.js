// What interrupts the view: trouble, and the question for a token.

import {element, find, setText} from './dom.js';

/**
 * Shows a line of text, or hides it if it is empty.
 * @param {string} text
 */
export function notify(text) {
  setText('notice', text);
  element('notice').hidden = text === '';
}

/** The token of an address that ends in #token=..., which is then taken out of the address. */
export function tokenFromAddress() {
  const values = new URLSearchParams(location.hash.slice(1));
  const token = values.get('token') || '';
  if (token) {
    values.delete('token');
    history.replaceState(null, '', `#${values}`);
  }
  return token;
}

/** @type {(refusal: string) => Promise<string>} */
export function askForToken(refusal) {
  const form = element('sign-in');
  const input = find('token', HTMLInputElement);
  setText('refusal', refusal || 'One of any role will do: the inspector only reads.');
  form.hidden = false;
  input.value = '';
  input.focus();
  return new Promise((answer) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      form.hidden = true;
      answer(input.value.trim());
    };
  });
}
