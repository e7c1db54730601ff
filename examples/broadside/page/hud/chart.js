// A round chart about the player's ship, turned so that up is the way the camera looks.

import {headingOf} from '../game.js';
import {byId} from './dom.js';

const RANGE = 210; // metres from its middle to its rim
const GOLD = '#ffd166';

/** @param {import('seaway-client').Terrain} terrain */
function paintLand({columns, rows, heights}) {
  const image = new ImageData(columns, rows);
  heights.forEach((y, i) => image.data.set(y > 2.5 ? [104, 142, 84, 255] :
    y > 0 ? [226, 208, 156, 255] : [90, 190, 200, Math.max(130 + 20 * y, 0)], 4 * i));
  const canvas = Object.assign(document.createElement('canvas'), {width: columns, height: rows});
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

export class Chart {
  /**
   * @param {import('../game.js').Game} game
   * @param {import('../camera.js').ChaseCamera} camera
   */
  constructor(game, camera) {
    this.game = game;
    this.camera = camera;
    const canvas = /** @type {HTMLCanvasElement} */ (byId('chart'));
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    const terrain = game.client.terrain();
    this.land = terrain && {image: paintLand(terrain), min: terrain.min, max: terrain.max};
  }

  /** @type {(x: number, z: number, radius: number) => CanvasRenderingContext2D} */
  circle(x, z, radius) {
    this.pen.beginPath();
    this.pen.arc(x, z, radius, 0, 2 * Math.PI);
    return this.pen;
  }

  /** @type {(x: number, z: number, heading: number, size: number, color: string) => void} */
  arrow(x, z, heading, size, color) {
    const {pen} = this;
    pen.save();
    pen.translate(x, z);
    pen.rotate(-heading);
    pen.beginPath();
    [[1, 0], [-0.8, 0.65], [-0.4, 0], [-0.8, -0.65]].forEach(([a, b]) =>
      pen.lineTo(size * a, size * b));
    pen.closePath();
    Object.assign(pen, {fillStyle: color, strokeStyle: '#06141f', lineWidth: 4}).stroke();
    pen.fill();
    pen.restore();
  }

  /**
   * What lies beyond the rim is drawn on it.
   * @type {(x: number, z: number) => [number, number]}
   */
  within(x, z) {
    const {target} = this.camera;
    const share = Math.min(0.92 * RANGE / Math.hypot(x - target.x, z - target.z), 1);
    return [target.x + share * (x - target.x), target.z + share * (z - target.z)];
  }

  update() {
    const {pen, land, game, camera: {target, bearing}} = this;
    const half = pen.canvas.width / 2;
    pen.setTransform(half / RANGE, 0, 0, half / RANGE, half, half);
    pen.clearRect(-RANGE, -RANGE, 2 * RANGE, 2 * RANGE);
    pen.rotate(bearing - Math.PI / 2);
    pen.translate(-target.x, -target.z);
    if (land) {
      const {image, min, max} = land;
      pen.drawImage(image, min[0], min[2], max[0] - min[0], max[2] - min[2]);
    }
    Object.assign(pen, {lineWidth: 4, strokeStyle: '#ffffff40', fillStyle: GOLD});
    this.circle(0, 0, Number(game.client.values.chart_radius)).stroke();
    pen.strokeStyle = GOLD;
    this.circle(...this.within(game.home.x, game.home.z), game.home.radius).stroke();
    for (const body of game.client.bodies()) {
      const [x, , z] = body.position;
      if (body.values.worth) {
        this.circle(x, z, 4 + Number(body.values.worth) / 20).fill();
      } else if (body.model === 'ship' && !body.values.sinking) {
        const mine = body === game.ship;
        this.arrow(...this.within(x, z), headingOf(body), mine ? 19 : 15,
          mine ? '#fff' : `hsl(${game.hueOf(body)} 85% 62%)`);
      }
    }
    const downwind = Math.atan2(-game.wind[2], game.wind[0]);
    byId('wind').style.rotate = `${(bearing - downwind).toFixed(2)}rad`;
  }
}
