// The log of chat and news, and the line in which the player writes.

import {byId, captainName, element} from './dom.js';

const MAX_LINES = 40;

/**
 * @param {import('../game.js').Game} game
 * @param {import('../input/actions.js').Actions} actions
 */
export function runChat(game, actions) {
  const [panel, log] = [byId('chat'), byId('log')];
  const input = /** @type {HTMLInputElement} */ (byId('say'));
  /** @param {HTMLElement} line */
  const add = (line) => {
    log.append(line);
    [...log.children].slice(0, -MAX_LINES).forEach((old) => old.remove());
    log.scrollTop = log.scrollHeight;
  };
  game.onMessage('chat', ({player, name, text}) => add(element('li', 'said',
    captainName(name, game.client.players.get(player)?.color), ' ', element('bdi', 'text', text))));
  game.onMessage('news', ({text}) => add(element('li', 'news', text)));

  /** @param {boolean} open */
  const show = (open) => {
    panel.classList.toggle('open', open);
    input[open ? 'focus' : 'blur']();
    log.scrollTop = log.scrollHeight;
  };
  actions.on('chat', () => show(!panel.classList.contains('open')));
  input.addEventListener('blur', () => show(false));
  input.addEventListener('keydown', ({key}) => key === 'Escape' && show(false));
  byId('chat-form').addEventListener('submit', (event) => {
    event.preventDefault();
    if (input.value.trim() && game.client.state !== 'closed') {
      game.client.send('chat', input.value)
        .catch(() => add(element('li', 'news', 'Your message may not have arrived.')));
    }
    input.value = '';
    show(false);
  });
}
