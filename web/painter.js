// Decides when to draw, and remembers what the picture shows.

import {shapesOf} from './layers.js';

/** @typedef {import('./playback.js').Moment} Moment */
/** @typedef {import('./camera.js').View} View */

/**
 * `look` sums up all that went into it but the frame.
 * @typedef {{moment: Moment, view: View, look: string, scale: number}} Picture
 */

export class Painter {
  /**
   * @param {import('./render/renderer.js').Renderer} renderer
   * @param {import('./models.js').Models} models
   */
  constructor(renderer, models) {
    this.renderer = renderer;
    this.models = models;
    /** @type {Picture | null} */
    this.shown = null;
  }

  /**
   * Draws only when the picture would differ, so a paused page costs nothing. Once it is still,
   * it is drawn again with all its pixels.
   * @param {Moment} moment
   * @param {import('./camera.js').Camera} camera
   * @param {{selected: number, layers: number}} choices
   */
  paint(moment, camera, {selected, layers}) {
    const {renderer, models, shown} = this;
    const {canvas, tiles, pace} = renderer;
    const view = camera.view(moment.frame.origin, canvas.clientWidth / canvas.clientHeight || 1);
    const look = [
      moment.tick, selected, layers, tiles.arrivals, models.known.size,
      canvas.clientWidth, canvas.clientHeight, window.devicePixelRatio,
      ...[...view.eye, ...view.target].map((x) => x.toFixed(3)),
    ].join();
    const same = shown?.look === look && shown.moment.frame === moment.frame;
    const scale = same ? 1 : pace.scale;
    if ((!same || scale > shown.scale) && pace.ready()) {
      renderer.draw(moment, view, {selected, layers, scale});
      this.shown = {moment, view, look, scale};
      canvas.dataset.shapes = String(shapesOf(moment.frame, layers).length);
      canvas.setAttribute('aria-busy', String(tiles.loading || models.loading));
    }
  }
}
