// The card that asks for a name and lists the controls. It opens at the start, and on Help.

import {byId} from './dom.js';

/** Storage may be forbidden, and then the name is only forgotten. */
function remembered(/** @type {string | undefined} */ name = undefined) {
  try {
    if (name) {
      localStorage.setItem('broadside.name', name);
    }
    return localStorage.getItem('broadside.name') ?? '';
  } catch {
    return '';
  }
}

/**
 * @param {import('../game.js').Game} game
 * @param {import('../input/actions.js').Actions} actions
 * @param {import('../effects/sound.js').Sound} sound
 */
export function runMenu(game, actions, sound) {
  const menu = /** @type {HTMLDialogElement} */ (byId('menu'));
  const input = /** @type {HTMLInputElement} */ (byId('name'));
  let [chosen, wantsSound] = ['', true];
  const sendName = () => {
    if (chosen && game.joined && chosen !== game.me.name) {
      game.client.send('name', chosen);
    }
  };
  const applySound = () => {
    sound.turn(wantsSound);
    byId('sound').ariaPressed = String(wantsSound);
  };

  // A server that has started afresh has not heard the name.
  game.client.on('state', sendName);
  menu.addEventListener('close', () => {
    chosen = input.value.trim();
    remembered(chosen);
    sendName();
    applySound();
    byId('scuttle').hidden = false;
    input.blur();
  });
  byId('scuttle').addEventListener('click', () => menu.close());
  actions.on('sound', () => {
    wantsSound = !wantsSound;
    applySound();
  });
  actions.on('help', () => menu.showModal());
  input.value = remembered();
  menu.showModal();
}
