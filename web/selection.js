// The selected body, and the camera's following of it.

import {add, length, lerp, rotate, sub} from './math.js';

export class Selection {
  /**
   * @param {import('./camera.js').Camera} camera
   * @param {import('./models.js').Models} models
   */
  constructor(camera, models) {
    this.camera = camera;
    this.models = models;
    this.id = 0; // for none
    this.name = ''; // which outlasts the body
    /** @type {'' | 'arriving' | 'following'} the camera zooms to it on arriving */
    this.chase = '';
  }

  /** @type {(id: number, name: string) => void} */
  select(id, name) {
    Object.assign(this, {id, name});
    this.follow(this.chase !== '');
  }

  clear() {
    this.select(0, '');
  }

  /** @type {(id: number, name: string) => void} */
  goTo(id, name) {
    Object.assign(this, {id, name, chase: 'arriving'});
  }

  /** @param {boolean} following */
  follow(following) {
    this.chase = following && this.id !== 0 ? 'following' : '';
  }

  /**
   * Turns the camera to the body, if that is followed.
   * @param {import('./playback.js').Moment} moment
   */
  aim({bodies}) {
    const body = this.chase ? bodies.get(this.id) : undefined;
    const model = body && this.models.get(body.model);
    if (body && model) {
      const middle = lerp(model.min, model.max, 0.5);
      this.camera.lookAt(add(body.position, rotate(body.rotation, middle)));
      if (this.chase === 'arriving') {
        this.camera.zoomTo(8 + 2.5 * length(sub(model.max, model.min)));
      }
      this.chase = 'following';
    }
  }
}
