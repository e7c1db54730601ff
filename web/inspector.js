// The running page: asks for frames, follows the viewer's wishes, and draws.

import {Camera} from './camera.js';
import {add, length, lerp, rotate, sub} from './math.js';
import {decodeFrame} from './packets.js';
import {pick} from './picking.js';
import {Playback} from './playback.js';
import {sleep} from './server.js';
import {element, find, setPressed} from './ui/dom.js';
import {showLoad} from './ui/graphs.js';
import {notify} from './ui/notices.js';
import {showBody} from './ui/panel.js';
import {steerByPointer} from './ui/pointer.js';
import {Sidebar} from './ui/sidebar.js';
import {Transport} from './ui/transport.js';

/** @typedef {import('./playback.js').Moment} Moment */

const FRAME_MS = 50;
const TEXT_MS = 150;
const MAX_WATERS = 12;

export class Inspector {
  /**
   * @param {import('./packets.js').World} world
   * @param {import('./models.js').Models} models
   * @param {import('./render/renderer.js').Renderer} renderer
   */
  constructor(world, models, renderer) {
    this.world = world;
    this.models = models;
    this.renderer = renderer;
    this.canvas = find('scene', HTMLCanvasElement);
    this.camera = new Camera(world.start, world.heading);
    this.playback = new Playback(world);
    this.transport = new Transport(world, this.playback);
    this.sidebar = new Sidebar(world, {
      body: (id) => this.goToBody(id),
      place: (at, size) => this.goToPlace(at, size),
    });
    this.selected = 0;
    this.following = false;
    this.changes = 0; // counts whatever makes a still picture out of date
    this.drawn = {picture: '', scale: 1};
    this.animatedAt = 0;
    this.writtenAt = 0;
    this.listen();
  }

  listen() {
    steerByPointer(this.canvas, this.camera, {
      clicked: (direction) => this.select(
        pick(this.camera.eye, direction, this.playback.moment().bodies.values(), this.models)),
      panned: () => this.follow(false),
    });
    element('follow').addEventListener('click', () => this.follow(!this.following));
    element('deselect').addEventListener('click', () => this.select(0));
    window.addEventListener('keydown', ({key, target, ctrlKey, metaKey}) => {
      if (ctrlKey || metaKey || target === element('token')) {
        return;
      }
      if (key === ' ' && !(target instanceof HTMLButtonElement)) {
        this.transport.toggle();
      } else if (key === 'f') {
        this.follow(!this.following);
      } else if (key === 'Escape') {
        this.select(0);
      }
    });
  }

  /** @param {number} id 0 for none */
  select(id) {
    this.selected = id;
    this.follow(this.following);
  }

  /** @param {boolean} following */
  follow(following) {
    this.following = following && this.selected !== 0;
    setPressed(element('follow'), this.following);
  }

  /** @param {number} id */
  goToBody(id) {
    const body = this.playback.newest.bodies.get(id);
    const model = body && this.models.get(body.model);
    this.select(id);
    this.follow(true);
    if (model) {
      this.camera.goal.distance = 8 + 2.5 * length(sub(model.max, model.min));
    }
  }

  /** @type {(at: number[], size: number) => void} */
  goToPlace(at, size) {
    this.follow(false);
    this.camera.lookAt(at);
    this.camera.zoom(size / this.camera.goal.distance);
  }

  /** Runs for as long as the page is open. */
  async run() {
    const viewer = 1 + Math.floor(Math.random() * 2 ** 48);
    let answered = '';
    for (;;) {
      const pause = sleep(FRAME_MS);
      const wanted = this.wanted();
      const asked = JSON.stringify(wanted);
      // A recording's answer to the same question changes only while a sweep is unfinished.
      const known = !this.world.live && asked === answered && this.playback.newest.settled;
      const bytes = wanted && !known && await this.models.server.get('frame', {viewer, ...wanted});
      if (bytes) {
        answered = asked;
        this.receive(decodeFrame(bytes));
      }
      await pause;
    }
  }

  /** The next frame to ask for, if any. */
  wanted() {
    const time = this.transport.wanted();
    const [x, , z] = this.camera.target.map(Math.round);
    return time && !(document.hidden && this.playback.newest) ? {
      ...time,
      x,
      z,
      reach: Math.round(30 + 1.5 * this.camera.goal.distance),
      layers: this.sidebar.layers,
      selected: this.selected,
      waters: this.renderer.waters.slice(0, MAX_WATERS).sort().join(','),
    } : null;
  }

  /** @param {import('./packets.js').Frame} frame */
  receive(frame) {
    const before = this.playback.newest;
    if (!this.transport.wanted()) {
      return; // paused while it was on its way
    }
    if (!before) {
      requestAnimationFrame((now) => this.animate(now));
    }
    if (frame.warning !== (before?.warning ?? null)) {
      notify(frame.warning || '');
    }
    this.playback.add(frame);
    this.changes++;
  }

  /** @param {number} now in milliseconds */
  animate(now) {
    const seconds = Math.min((now - this.animatedAt) / 1000, 1);
    this.animatedAt = now;
    this.transport.advance(seconds);
    const moment = this.playback.moment();
    this.aim(moment, seconds);
    this.draw(moment);
    if (now - this.writtenAt > TEXT_MS) {
      this.writtenAt = now;
      this.transport.show();
      this.sidebar.show(moment.frame);
      showBody(moment.bodies.get(this.selected), moment.frame, this.models);
      showLoad(moment.frame.load);
    }
    requestAnimationFrame((next) => this.animate(next));
  }

  /** @type {(moment: Moment, seconds: number) => void} */
  aim({bodies}, seconds) {
    const body = this.following ? bodies.get(this.selected) : undefined;
    const model = body && this.models.get(body.model);
    const {goal} = this.camera;
    if (body && model) {
      const middle = lerp(model.min, model.max, 0.5);
      this.camera.lookAt(add(body.position, rotate(body.rotation, middle)));
    } else if (this.camera.sliding) {
      const floor = this.renderer.floorAt(goal.target[0], goal.target[2]);
      goal.target = goal.target.map((x, i) => (i === 1 && Number.isFinite(floor) ? floor : x));
    }
    this.camera.ease(seconds, (x, z) => this.renderer.floorAt(x, z));
  }

  /**
   * Draws only when the picture would differ, so a paused page costs nothing. Once it is still,
   * it is drawn again with all its pixels.
   * @param {Moment} moment
   */
  draw(moment) {
    const {renderer, models} = this;
    const view = this.camera.view(moment.frame.origin, window.innerWidth / window.innerHeight);
    const picture = [
      moment.tick, this.changes, this.selected, renderer.tiles.arrivals, models.known.size,
      window.innerWidth, window.innerHeight, window.devicePixelRatio,
      ...[...view.eye, ...view.target].map((x) => x.toFixed(3)),
    ].join();
    const scale = picture === this.drawn.picture ? 1 : renderer.pace.scale;
    if ((picture !== this.drawn.picture || scale > this.drawn.scale) && renderer.pace.ready()) {
      renderer.draw(moment, view, this.selected, scale);
      this.drawn = {picture, scale};
      this.canvas.dataset.shapes = String(moment.frame.shapes.length);
      this.canvas.setAttribute('aria-busy', String(renderer.tiles.loading || models.loading));
    }
  }
}
