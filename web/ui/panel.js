// The card for the selected body.

import {draftOf} from '../draft.js';
import {length} from '../math.js';
import {element, fill, isolated, make, setPressed, setText} from './dom.js';
import {fixed, nameOf, percent, quantity, weight} from './format.js';
import {showTouches} from './touches.js';

/** @typedef {import('../packets.js').Details} Details */
/** @typedef {import('../playback.js').Frame} Frame */
/** @typedef {import('../models.js').Models} Models */
/** @typedef {import('../timeline.js').Timeline} Timeline */
/** @typedef {{label: string, text: string, share: number, color: string}} Bar */

const FLOOD_COLOR = '#4da6ff';

/**
 * The text of a reading, or "" where that is not known.
 * @type {(value: number, write: (value: number) => string) => string}
 */
const known = (value, write) => (Number.isFinite(value) ? write(value) : '');

/** @type {(id: number, frame: Frame, models: Models) => string[][]} */
function readingRows(id, frame, models) {
  const [body, readings] = [frame.bodies.get(id), frame.readings().get(id)];
  if (!body || !readings) {
    return [];
  }
  const {velocity, mass, waterline, submerged, floodwater} = readings;
  const model = models.get(body.model);
  const draft = model && submerged > 0 ? Math.max(draftOf(body, model, waterline), 0) : NaN;
  const floods = floodwater > 0 || Boolean(frame.details[id]?.interiors.length);
  return [
    ['Speed', `${fixed(length(velocity))} m/s`],
    ['Mass', known(mass, weight)],
    ['Draft', known(draft, (metres) => `${fixed(metres)} m`)],
    ['Submerged', known(submerged, percent)],
    ['Floodwater', floods ? known(floodwater, (kg) => (kg > 0 ? weight(kg) : 'none')) : ''],
    ['Model', model?.name ?? ''],
  ];
}

/** @type {(details: Details) => string[][]} */
const detailRows = (details) => [
  ['Holes', details.holes ? String(details.holes) : ''],
  ['Motion', details.motion + (details.touching ? ', in contact' : '')],
  ['Water', details.water || 'none'],
  ['Wet pontoons', details.pontoons.map((wet) => (wet ? '●' : '○')).join('')],
  ['Region', details.region],
  ['Node', details.mirror ? `${details.node || 'none'} (a mirror here)` : details.node ?? ''],
  ['Joints', details.joints ? String(details.joints) : ''],
];

/** @type {(interiors: Details['interiors']) => Bar[]} */
function floodBars(interiors) {
  const bars = interiors.map(({name, volume, capacity}, i) => ({
    label: name || `interior ${i}`,
    text: `${fixed(volume)} m³, ${percent(volume / capacity)}`,
    share: volume / capacity,
    color: FLOOD_COLOR,
  }));
  return bars.filter(({share}) => share > 0);
}

/** @type {(forces: Details['forces']) => Bar[]} */
function forceBars(forces) {
  const largest = Math.max(...forces.map((force) => force.newtons));
  return forces.map(({kind, newtons, color}) => ({
    label: kind.replace('_', ' '),
    text: quantity(newtons, 'N'),
    share: newtons / largest,
    color: `#${color.toString(16).padStart(6, '0')}`,
  }));
}

/** @param {Bar} bar */
function makeBar({label, text, share, color}) {
  const bar = make('div');
  bar.className = 'bar';
  Object.assign(bar.style, {background: color, transform: `scaleX(${share})`});
  const row = make('div', isolated(label), make('output', text), bar);
  row.className = 'gauge';
  return [row];
}

/** @param {Details['values'][0]} value */
const makeValue = ({name, value, audience}) => [
  make('dt', isolated(name), audience === 'all' ? '' : ` (${audience})`),
  make('dd', isolated(String(value))),
];

/**
 * Why the card says less than it might.
 * @type {(id: number, frame: Frame, timeline: Timeline) => string}
 */
function noteOn(id, frame, {inKeptFrames}) {
  if (!frame.bodies.has(id)) {
    if (inKeptFrames) {
      return 'It is not in the paused picture. Play to see it.';
    }
    return frame.selected === id ? 'It is not in the world at this tick, or is out of sight.' : '';
  }
  if (frame.tick !== frame.present) {
    return 'The past keeps only poses and speeds.';
  }
  if (frame.details[id] || !inKeptFrames) {
    return '';
  }
  return frame.still ? 'The pause kept forces and values only for the nearest bodies.' :
    'Forces and values are kept for the tick at which you paused.';
}

/**
 * @param {import('../selection.js').Selection} selection
 * @param {import('../playback.js').Moment} moment
 * @param {Timeline} timeline
 * @param {Models} models
 */
export function showBody(selection, {frame, bodies}, timeline, models) {
  const {id} = selection;
  element('body').hidden = id === 0;
  if (id === 0) {
    return;
  }
  const details = frame.details[id];
  const rows = [
    ...readingRows(id, frame, models),
    ['Position', bodies.get(id)?.position.map(fixed).join(', ') ?? ''],
    ...details ? detailRows(details) : [],
    ['ID', String(id)],
  ];
  setText('body-name', nameOf(selection));
  setPressed(element('follow'), selection.chase !== '');
  setText('body-note', noteOn(id, frame, timeline));
  fill('body-facts', rows.filter(([, text]) => text !== ''),
    ([label, text]) => [make('dt', label), make('dd', isolated(text))]);
  fill('body-flood', floodBars(details?.interiors ?? []), makeBar);
  fill('body-values', details?.values ?? [], makeValue);
  fill('body-forces', forceBars(details?.forces ?? []), makeBar);
  showTouches('body-touches', frame.touches[id] ?? []);
}

/**
 * Whether the card lies over the picture at that distance from the window's left.
 * @param {number} x
 */
export function bodyCardCovers(x) {
  const [card, scene] = ['body', 'scene'].map((id) => element(id).getBoundingClientRect());
  return card.left < x && card.top < scene.bottom;
}
