// Says so when there is no game to play, and why.

import {byId, setText} from './dom.js';

/** @type {(title: string, detail?: string, final?: boolean) => void} */
export function showNotice(title, detail = '', final = false) {
  byId('notice').hidden = !title;
  setText(byId('notice-title'), title);
  setText(byId('notice-detail'), detail);
  byId('reload').hidden = !final;
  byId('reload').onclick = () => location.reload();
  document.body.classList.toggle('adrift', Boolean(title));
}

/** @param {import('seaway-client').Client} client */
export function reportConnection(client) {
  const report = () => {
    if (client.state === 'joined') {
      showNotice('');
    } else if (client.state === 'closed') {
      showNotice('You have left the game', client.error?.message, true);
    } else {
      showNotice('The server has gone away', 'The game will carry on when it is back.');
    }
  };
  client.on('state', report);
  report();
}
