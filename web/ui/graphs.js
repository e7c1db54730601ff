// The server's last minute: tick time and bandwidth.

import {element, find, setText} from './dom.js';
import {quantity} from './format.js';

const POINTS = 120;

/**
 * Two series on one scale, the newest point at the right.
 * @type {(id: string, main: number[], second: number[]) => void}
 */
function plot(id, main, second) {
  const canvas = find(id, HTMLCanvasElement);
  const pen = canvas.getContext('2d');
  if (!pen) {
    return;
  }
  const {width, height} = canvas;
  const top = 1.1 * Math.max(...main, ...second) || 1;
  const xOf = (/** @type {number} */ i) => width * (1 - (main.length - 1 - i) / (POINTS - 1));
  pen.clearRect(0, 0, width, height);
  pen.lineWidth = 2.5;
  pen.lineJoin = 'round';
  for (const [color, series] of Object.entries({'#ffb347': second, '#4cc9f0': main})) {
    pen.beginPath();
    series.forEach((value, i) => pen.lineTo(xOf(i), (height - 2) * (1 - value / top)));
    pen.strokeStyle = color;
    pen.stroke();
    pen.lineTo(width, height);
    pen.lineTo(xOf(0), height);
    pen.fillStyle = `${color}26`;
    pen.fill();
  }
}

/** @param {import('../packets.js').Frame['load']} load */
export function showLoad(load) {
  element('load').hidden = load.length === 0;
  if (load.length > 0) {
    const series = (/** @type {number} */ field) => load.map((point) => point[field]);
    const [mean, worst, sent, received] = load[load.length - 1];
    plot('tick-graph', series(0), series(1));
    plot('bandwidth-graph', series(2), series(3));
    setText('tick-time', `${mean.toFixed(2)} ms, worst ${worst.toFixed(1)}`);
    setText('bandwidth', `↑ ${quantity(8 * sent, 'bit/s')} ↓ ${quantity(8 * received, 'bit/s')}`);
  }
}
