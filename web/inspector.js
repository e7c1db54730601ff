// The running page: joins the viewer's wishes to the feed, the picture and the cards.

import {Camera, rayThrough} from './camera.js';
import {Feed, TROUBLES} from './feed.js';
import {add} from './math.js';
import {Painter} from './painter.js';
import {pick} from './picking.js';
import {Selection} from './selection.js';
import {Timeline} from './timeline.js';
import {Address} from './ui/address.js';
import {showCluster} from './ui/cluster.js';
import {element} from './ui/dom.js';
import {Finder} from './ui/finder.js';
import {showLoad} from './ui/graphs.js';
import {Keys} from './ui/keys.js';
import {notify} from './ui/notices.js';
import {Overlays} from './ui/overlays.js';
import {bodyCardCovers, showBody} from './ui/panel.js';
import {steerByPointer} from './ui/pointer.js';
import {Sheets} from './ui/sheets.js';
import {showSummary} from './ui/summary.js';
import {Transport} from './ui/transport.js';

const TEXT_MS = 150;

export class Inspector {
  /**
   * @param {import('./packets.js').World} world
   * @param {import('./models.js').Models} models
   * @param {import('./render/renderer.js').Renderer} renderer
   */
  constructor(world, models, renderer) {
    this.models = models;
    this.renderer = renderer;
    this.home = {at: world.start, distance: 38, yaw: world.heading, pitch: 0.18};
    this.camera = new Camera(this.home);
    this.selection = new Selection(this.camera, models);
    this.timeline = new Timeline(world);
    this.painter = new Painter(renderer, models);
    this.transport = new Transport(this.timeline);
    this.overlays = new Overlays();
    this.sheets = new Sheets();
    this.feed = new Feed(models.server, this.timeline, () => ({
      ...this.camera.goal,
      layers: this.overlays.layers,
      selected: this.selection.id,
      waters: renderer.waters,
    }));
    this.finder = new Finder(models.server, {
      body: (id, name) => this.goToBody(id, name),
      place: (at, size) => this.goToPlace(at, size),
    });
    this.keys = new Keys(this.camera, {
      panned: () => this.selection.follow(false),
      playOrPause: () => this.transport.toggle(),
      follow: () => this.selection.follow(!this.selection.chase),
      close: () => this.selection.clear(),
      find: () => this.openFinder(),
      reset: () => this.resetCamera(),
    });
    this.address = new Address(this);
    this.animatedAt = 0;
  }

  start() {
    steerByPointer(this.renderer.canvas, this.camera, {
      clicked: (event) => this.click(event),
      panned: () => this.selection.follow(false),
    });
    element('follow').addEventListener('click', () => this.selection.follow(!this.selection.chase));
    element('deselect').addEventListener('click', () => this.selection.clear());
    this.address.apply();
    this.feed.run();
    setInterval(() => this.write(), TEXT_MS);
    requestAnimationFrame((now) => this.animate(now));
  }

  /** @type {(id: number, name: string) => void} */
  goToBody(id, name) {
    this.selection.goTo(id, name);
    this.sheets.open('body');
    this.renderer.canvas.focus();
  }

  /** @type {(at: number[], size: number) => void} */
  goToPlace(at, size) {
    this.selection.follow(false);
    this.camera.lookAt(at);
    this.camera.zoomTo(size);
    this.renderer.canvas.focus();
  }

  openFinder() {
    this.sheets.open('finder');
    this.finder.focus();
  }

  resetCamera() {
    this.selection.follow(false);
    this.camera.jumpTo(this.home);
  }

  /**
   * Selects what is under the pointer, in the picture that the viewer has before them.
   * @param {PointerEvent} event
   */
  click({offsetX, offsetY, clientX}) {
    const {shown} = this.painter;
    if (!shown) {
      return;
    }
    const {view, moment: {bodies, frame}} = shown;
    const {clientWidth, clientHeight} = this.renderer.canvas;
    const ray = rayThrough(view, 2 * offsetX / clientWidth - 1, 1 - 2 * offsetY / clientHeight);
    const id = pick(add(view.eye, view.origin), ray, bodies.values(), this.models);
    const body = bodies.get(id);
    this.selection.select(id, frame.readings().get(id)?.name ?? '');
    if (body) {
      this.sheets.open('body');
      this.write();
      if (bodyCardCovers(clientX)) {
        this.camera.lookAt(body.position);
      }
    }
  }

  /** @param {number} now in milliseconds */
  animate(now) {
    const {timeline, renderer} = this;
    const seconds = Math.min((now - this.animatedAt) / 1000, 1);
    this.animatedAt = now;
    if (timeline.playback.newest) {
      timeline.advance(seconds, this.transport.speed);
      const moment = timeline.playback.moment();
      this.keys.advance(seconds);
      this.selection.aim(moment);
      this.camera.ease(seconds, (x, z) => renderer.floorAt(x, z));
      renderer.tiles.paused = !timeline.playing;
      this.painter.paint(moment, this.camera,
        {selected: this.selection.id, layers: this.overlays.layers});
    }
    requestAnimationFrame((next) => this.animate(next));
  }

  /** All text is of the picture that was last drawn, which on a slow GPU is not the newest. */
  write() {
    const {timeline, selection, feed, models, painter: {shown}} = this;
    notify('feed', models.server.asking ? '' : TROUBLES[feed.trouble]);
    if (!shown) {
      return;
    }
    const {moment} = shown;
    const {frame} = moment;
    notify('recording', frame.warning ?? '');
    this.transport.show(moment, feed.trouble);
    showSummary(frame, timeline.world);
    showCluster(frame, timeline.world);
    showBody(selection, moment, timeline, models);
    showLoad(frame.load);
    this.overlays.show(frame, timeline);
    this.finder.refresh({
      frame,
      target: this.camera.goal.target,
      exactTick: !timeline.world.live && !timeline.playing,
    });
    this.sheets.show();
    this.address.write();
  }
}
