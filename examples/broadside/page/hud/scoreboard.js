// Every captain's score, best first.

import {byId, captainName, element, setText} from './dom.js';

export class Scoreboard {
  /** @param {import('../game.js').Game} game */
  constructor({client}) {
    this.client = client;
    this.stale = true;
    client.on('value', ({holder}) => (this.stale = this.stale || holder !== 'body'));
    client.on('state', () => (this.stale = true));
  }

  update() {
    const {players, player, values} = this.client;
    if (!this.stale) {
      return;
    }
    this.stale = false;
    const captains = [...players].filter(([, {name}]) => name !== undefined)
      .sort(([a, first], [b, second]) => Number(second.score) - Number(first.score) || a - b);
    byId('scores').replaceChildren(...captains.map(([id, captain]) => {
      const note = captain.computer ? 'computer' : captain.away ? 'away' : '';
      return element('tr', id === player ? 'me' : '',
        element('td', '', captainName(captain.name, captain.color),
          element('small', '', '★'.repeat(Math.min(Number(captain.wins ?? 0), 5)), ' ', note)),
        element('td', 'sinkings', String(captain.sinkings ?? 0)),
        element('td', 'score', String(captain.score ?? 0)));
    }));
    setText(byId('round'), `Round ${values.round ?? 1} · first to ${values.goal}`);
  }
}
