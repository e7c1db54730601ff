// The state of the player's ship, and the buttons that work her.

import {SAILS} from '../input/helm.js';
import {byId, setText} from './dom.js';

const KNOTS = 1.944; // in a metre a second

/** @type {(id: string, share: number) => void} */
const fill = (id, share) => byId(id).style.setProperty('--share', share.toFixed(2));

/** @type {(game: import('../game.js').Game, helm: import('../input/helm.js').Helm) => void} */
export function showGauges(game, helm) {
  const {ship, sailor, client} = game;
  setText(byId('weather'),
    `${client.values.weather ?? ''} · ${Math.round(KNOTS * Math.hypot(...game.wind))} kn`);
  document.body.classList.toggle('on-foot', helm.onFoot);
  if (!ship) {
    return;
  }
  const [flood, leaks, towing] =
    ['flood', 'leaks', 'towing'].map((name) => Number(ship.values[name] ?? 0));
  setText(byId('sail'), SAILS[helm.sail].name);
  setText(byId('speed'),
    `${(KNOTS * Math.hypot(ship.velocity[0], ship.velocity[2])).toFixed(1)} kn`);
  fill('sail-bar', Math.abs(SAILS[helm.sail].throttle));
  setText(byId('leaks'), leaks === 0 ? 'Sound hull' : `${leaks} ${leaks === 1 ? 'leak' : 'leaks'}`);
  setText(byId('flood'), flood < 0.005 ? 'dry' : `${Math.round(100 * flood)}% water`);
  fill('flood-bar', flood);

  const [port, starboard] = [game.loaded(ship, 'port'), game.loaded(ship, 'starboard')];
  fill('port', port);
  fill('starboard', starboard);
  fill('fire', helm.onFoot ? 1 : Math.min(port, starboard));
  byId('pump').classList.toggle('urgent', leaks > 0);
  byId('pump').classList.toggle('down', helm.actions.held('pump'));
  byId('cast-off').hidden = towing === 0;
  setText(byId('towing'), String(towing));
  byId('aboard').hidden = !sailor?.values.overboard || Boolean(ship.values.sinking);
}
