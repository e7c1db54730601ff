// The card for the selected body.

import {length} from '../math.js';
import {element, make, quantity, setText} from './dom.js';
import {showTouches} from './touches.js';

/** @typedef {import('../packets.js').Details} Details */

/** @type {(details: Details) => string[][]} */
function detailRows(details) {
  const {mass} = details;
  return [
    ['Motion', details.motion + (details.touching ? ', in contact' : '')],
    ['Mass', mass < 1000 ? quantity(1000 * mass, 'g') : quantity(mass / 1000, 't')],
    ['Speed', `${length(details.velocity).toFixed(2)} m/s`],
    ['Water', details.water || 'none'],
    ['Submerged', `${(100 * details.submerged).toFixed(1)}%`],
    ['Wet pontoons', details.pontoons.map((wet) => (wet ? '●' : '○')).join('')],
    ['Region', details.region],
    ['Joints', details.joints ? String(details.joints) : ''],
  ];
}

/** @type {(forces: Details['forces']) => HTMLElement[]} */
function forceBars(forces) {
  const largest = Math.max(...forces.map((force) => force.newtons));
  return forces.map(({kind, newtons, color}) => {
    const bar = make('div');
    bar.className = 'bar';
    bar.style.background = `#${color.toString(16).padStart(6, '0')}`;
    bar.style.transform = `scaleX(${newtons / largest})`;
    const row = make('div', kind.replace('_', ' '), make('output', quantity(newtons, 'N')), bar);
    row.className = 'force';
    return row;
  });
}

/**
 * @param {import('../packets.js').Body | undefined} body
 * @param {import('../packets.js').Frame} frame
 * @param {import('../models.js').Models} models
 */
export function showBody(body, frame, models) {
  element('body').hidden = !body;
  if (!body) {
    return;
  }
  const details = frame.selected?.id === body.id ? frame.selected : null;
  const model = models.get(body.model)?.name || '';
  setText('body-name', (details || frame.named.find(({id}) => id === body.id))?.name || model);
  const rows = [
    ['ID', String(body.id)],
    ['Model', model],
    ['Position', body.position.map((x) => x.toFixed(2)).join(', ')],
    ...(details ? detailRows(details) : [['Forces', 'at the present tick only']]),
  ];
  element('body-facts').replaceChildren(...rows
    .filter(([, value]) => value !== '')
    .flatMap(([label, value]) => [make('dt', label), make('dd', value)]));
  element('body-values').replaceChildren(...(details ? details.values : [])
    .flatMap(({name, value, audience}) => [
      make('dt', audience === 'all' ? name : `${name} (${audience})`), make('dd', String(value))]));
  element('body-forces').replaceChildren(...forceBars(details ? details.forces : []));
  showTouches('body-touches',
    frame.touches.selected.filter(({bodies}) => bodies.some(({id}) => id === body.id)));
}
