// Keeps a slow GPU, or none, from making the page unusable: pictures never queue up, slow ones
// are followed by a rest, and moving ones get fewer pixels.

const SLOW_MS = 80;
const FAST_MS = 40;
const LEAST_SCALE = 0.35;

export class Pace {
  /** @param {import('./gl.js').GL} gl */
  constructor(gl) {
    this.gl = gl;
    /** @type {WebGLSync | null} */
    this.fence = null;
    this.startedAt = 0;
    this.restsUntil = 0;
    this.usualMs = FAST_MS;
    this.scale = 1; // of a moving picture's sides
  }

  /** Call once a picture's commands have been given. */
  started() {
    if (!this.fence) {
      this.fence = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      this.startedAt = performance.now();
    }
  }

  /** Whether another may start. */
  ready() {
    const {gl} = this;
    const now = performance.now();
    if (this.fence) {
      const took = Math.min(now - this.startedAt, 1000);
      if (gl.getSyncParameter(this.fence, gl.SYNC_STATUS) !== gl.SIGNALED) {
        return took < SLOW_MS && this.usualMs < FAST_MS; // a fast GPU may work ahead
      }
      gl.deleteSync(this.fence);
      this.fence = null;
      this.finished(took, now);
    }
    return now >= this.restsUntil;
  }

  /** @type {(took: number, now: number) => void} */
  finished(took, now) {
    this.usualMs += 0.2 * (Math.min(took, 2 * SLOW_MS) - this.usualMs);
    if (this.usualMs > SLOW_MS) {
      this.scale = Math.max(0.8 * this.scale, LEAST_SCALE);
      this.restsUntil = now + took;
    } else if (this.usualMs < FAST_MS) {
      this.scale = Math.min(1.05 * this.scale, 1);
    }
  }
}
