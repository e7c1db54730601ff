// The mouse and fingers on the picture: drag to orbit, right-drag or shift-drag to pan, wheel to
// zoom and click to select. Two fingers pan and pinch.

const CLICK_PIXELS = 5;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import('../camera.js').Camera} camera
 * @param {{clicked: (event: PointerEvent) => void, panned: () => void}} listener
 */
export function steerByPointer(canvas, camera, listener) {
  /** @type {Map<number, PointerEvent>} */
  const down = new Map();
  let travelled = 0;

  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    travelled = down.size > 1 ? Infinity : 0;
  });

  canvas.addEventListener('pointermove', (event) => {
    const last = down.get(event.pointerId);
    if (!last) {
      return;
    }
    const other = [...down.values()].find((each) => each !== last);
    const right = (event.clientX - last.clientX) / canvas.clientHeight;
    const lower = (event.clientY - last.clientY) / canvas.clientHeight;
    down.set(event.pointerId, event);
    travelled += apart(event, last);
    if (other) {
      camera.zoom((apart(last, other) + 1) / (apart(event, other) + 1));
    }
    if (other || event.shiftKey || event.buttons > 1) {
      camera.pan(-right / down.size, 2 * lower / down.size);
      listener.panned();
    } else {
      camera.turn(3 * right, 2 * lower);
    }
  });

  canvas.addEventListener('pointerup', (event) => {
    if (down.delete(event.pointerId) && event.button === 0 && travelled < CLICK_PIXELS) {
      listener.clicked(event);
    }
  });

  canvas.addEventListener('pointercancel', (event) => down.delete(event.pointerId));
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(event.deltaY * (event.deltaMode === 0 ? 0.0015 : 0.05)));
  }, {passive: false});
}
