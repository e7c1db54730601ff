// The card that says which node of a cluster holds what.

import {element, fill, isolated, make, setText} from './dom.js';
import {counted, quantity} from './format.js';

/** @typedef {import('../packets.js').Member} Member */
/** @typedef {{name: string, role: string, lines: string[], here: boolean, ailing: boolean}} Row */

const LAG_SECONDS = 0.1; // less than this is not worth a word
const RATE_SECONDS = 2;

/** @type {Map<string, {tick: number, bytes: number, rate: number}>} */
const traffic = new Map();

/**
 * Bytes a second to other nodes, or NaN until that is known.
 * @type {(member: Member, tick: number, tickRate: number) => number}
 */
function rateOf({name, bytesSent}, tick, tickRate) {
  const last = traffic.get(name);
  if (last && tick >= last.tick && tick < last.tick + RATE_SECONDS * tickRate) {
    return last.rate;
  }
  const isLater = last && tick > last.tick && bytesSent >= last.bytes;
  const rate = isLater ? (bytesSent - last.bytes) * tickRate / (tick - last.tick) : NaN;
  traffic.set(name, {tick, bytes: bytesSent, rate});
  return rate;
}

/** @type {(member: Member, rate: number, lag: number) => string[]} */
function linesOf(member, rate, lag) {
  if (member.state === 'vacant') {
    return ['Its bodies wait for a standby.'];
  }
  return [
    [
      counted(member.bodies, 'body', 'bodies'),
      counted(member.mirrors, 'mirror', 'mirrors'),
      counted(member.clients, 'client', 'clients'),
    ],
    [
      `took ${member.received.toLocaleString('en')}, gave ${member.given.toLocaleString('en')}`,
      ...Number.isFinite(rate) ? [`sends ${quantity(rate, 'B/s')}`] : [],
      ...lag >= LAG_SECONDS ? [`${lag.toFixed(1)} s behind`] : [],
    ],
  ].map((parts) => parts.join(' · '));
}

/** @param {Row} row */
function makeRow({name, role, lines, here, ailing}) {
  const head = make('div', make('strong', isolated(name)), make('output', isolated(role)));
  head.className = 'gauge';
  const item = make('li', head, ...lines.map((line) => make('div', line)));
  item.classList.toggle('here', here);
  item.classList.toggle('ailing', ailing);
  item.title = here ? 'The node that this page shows' : '';
  return [item];
}

/** @type {(frame: import('../packets.js').Frame, world: import('../packets.js').World) => void} */
export function showCluster({cluster, present}, {tickRate}) {
  element('cluster').hidden = !cluster;
  if (!cluster) {
    return;
  }
  setText('cluster-note', [
    cluster.connected ? '' : 'This node has lost the broker.',
    cluster.cutOff ? 'Its lease has run out, so it has stopped.' : '',
  ].join(' ').trim());
  fill('members', cluster.members.map((member) => {
    const lag = member.ticksBehind / tickRate;
    const roles = {holding: `holds ${member.holds}`, vacant: member.holds};
    return {
      name: member.name || 'No node',
      role: member.state === 'holding' || member.state === 'vacant' ? roles[member.state] :
        member.state,
      lines: linesOf(member, rateOf(member, present, tickRate), lag),
      here: member.name === cluster.node,
      ailing: member.state === 'vacant' || lag >= LAG_SECONDS,
    };
  }), makeRow);
}
