// The question for a token.

import {element, find, setText} from './dom.js';

/** @type {(refusal: string) => Promise<string>} */
export function askForToken(refusal) {
  const form = element('sign-in');
  const input = find('token', HTMLInputElement);
  setText('refusal', refusal || 'The inspector only reads. A player’s token shows only its sight.');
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
