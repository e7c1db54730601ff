// The page's own time, for all that is only animation.

const LONGEST_STEP = 0.5; // seconds

export class Clock {
  constructor() {
    this.seconds = performance.now() / 1000;
    /** Since the frame before. */
    this.step = 0;
  }

  tick() {
    const now = performance.now() / 1000;
    this.step = Math.min(now - this.seconds, LONGEST_STEP);
    this.seconds = now;
  }
}
