// Labels in the scene: over other ships, nearby loot and home.

import {MathUtils, Vector3} from 'three';
import {byId, captainName, element, setText} from './dom.js';

const [SHIP_RANGE, LOOT_RANGE] = [260, 130]; // metres
const PINNED_WIDTH = 130; // pixels

export class Tags {
  /** @param {import('../stage.js').Stage} stage */
  constructor({game, camera}) {
    this.game = game;
    this.camera = camera;
    /** @type {Map<string, HTMLElement>} by all that each shows */
    this.tags = new Map();
    /** @type {Set<HTMLElement>} */
    this.placed = new Set();
  }

  /**
   * @param {string} key
   * @param {() => HTMLElement} make
   * @param {Vector3} at
   * @param {boolean} pinned whether it waits at the screen's edge while it is out of sight
   */
  place(key, make, at, pinned = false) {
    const behind = at.applyMatrix4(this.camera.matrixWorldInverse).z > 0;
    let {x, y} = at.applyMatrix4(this.camera.projectionMatrix);
    if (pinned) {
      const edge = 1 - PINNED_WIDTH / innerWidth;
      x = MathUtils.clamp(behind ? -1e3 * x : x, -edge, edge);
      y = behind ? 0 : MathUtils.clamp(y, -0.5, 0.6);
    } else if (behind || Math.max(Math.abs(x), Math.abs(y)) > 1.1) {
      return undefined;
    }
    const tag = this.tags.get(key) ?? byId('tags').appendChild(make());
    this.tags.set(key, tag);
    this.placed.add(tag);
    tag.style.translate = `${(50 + 50 * x).toFixed(2)}vw ${(50 - 50 * y).toFixed(2)}dvh`;
    return tag;
  }

  /** @param {import('seaway-client').Body} body */
  label(body) {
    const {game} = this;
    const at = new Vector3(...body.position);
    const distance = at.distanceTo(this.camera.position);
    const {worth, towed_by: towed, flood, sinking} = body.values;
    if (body.model === 'ship' && body !== game.ship && distance < SHIP_RANGE && !sinking) {
      const {name = '', color} = game.captainOf(body);
      const make = () => element('div', 'tag', captainName(name, color), element('div', 'bar'));
      this.place(`${body.id} ${color} ${name}`, make, at.setY(at.y + 12.8))
        ?.style.setProperty('--share', (1 - Number(flood ?? 0)).toFixed(2));
    } else if (worth && !towed && distance < LOOT_RANGE) {
      this.place(`${body.id}`, () => element('div', 'tag loot', `${worth}`), at.setY(at.y + 1.4));
    }
  }

  update() {
    const {client, ship, home} = this.game;
    this.placed.clear();
    client.bodies().forEach((body) => this.label(body));
    if (ship?.values.towing) {
      const metres = Math.hypot(ship.position[0] - home.x, ship.position[2] - home.z);
      const tag =
        this.place('home', () => element('div', 'tag home'), new Vector3(home.x, 5, home.z), true);
      setText(/** @type {HTMLElement} */ (tag), `Home ${10 * Math.round(metres / 10)} m`);
    }
    for (const [key, tag] of this.tags) {
      if (!this.placed.has(tag)) {
        tag.remove();
        this.tags.delete(key);
      }
    }
  }
}
