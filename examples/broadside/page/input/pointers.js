// Fingers and the mouse: the buttons, the stick, and dragging and pinching the view.

import {byId} from '../hud/dom.js';

/** @typedef {import('./actions.js').Actions} Actions */

const RADIANS_PER_PIXEL = 0.006;
const STICK_DEAD_ZONE = 0.15;
const STICK_PUSH = 0.65; // how far up or down counts as a press

/**
 * Follows each pointer from when it goes down on an element until it is lifted.
 * @param {HTMLElement} element
 * @param {Partial<Record<'down' | 'move' | 'up', (event: PointerEvent) => void>>} handlers
 */
function track(element, {down, move, up}) {
  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    down?.(event);
  });
  element.addEventListener('pointermove', (event) =>
    element.hasPointerCapture(event.pointerId) && move?.(event));
  element.addEventListener('pointerup', (event) => up?.(event));
  element.addEventListener('pointercancel', (event) => up?.(event));
  element.addEventListener('contextmenu', (event) => event.preventDefault());
}

/** Those marked `data-hold` act while they are down, and the rest when they are clicked. */
function listenToButtons(/** @type {Actions} */ actions) {
  for (const button of document.querySelectorAll('button')) {
    const action = /** @type {import('./actions.js').Action | undefined} */ (button.dataset.action);
    if (!action) {
      continue;
    }
    const holds = 'hold' in button.dataset;
    if (holds) {
      track(button, {
        down: ({pointerId}) => actions.press(action, `pointer ${pointerId}`),
        up: ({pointerId}) => actions.release(`pointer ${pointerId}`),
      });
    }
    // A button that took the focus would take Space and Enter from the game.
    button.addEventListener('mousedown', (event) => event.preventDefault());
    button.addEventListener('click', ({detail: clicks}) => {
      if (!holds || clicks === 0) {
        actions.press(action, 'click');
        actions.release('click');
      }
    });
  }
}

function listenToStick(/** @type {Actions} */ actions) {
  const stick = byId('stick');
  /** @type {(x: number, y: number) => void} */
  const set = (x, y) => {
    const [sideways, forward] = [x, y].map((part) => (Math.abs(part) < STICK_DEAD_ZONE ? 0 : part));
    actions.stick = {x: sideways, y: forward};
    stick.style.setProperty('--x', String(x));
    stick.style.setProperty('--y', String(-y));
    if (Math.abs(y) > STICK_PUSH) {
      actions.press(y > 0 ? 'ahead' : 'astern', 'stick');
    } else if (Math.abs(y) < STICK_PUSH / 2) {
      actions.release('stick');
    }
  };
  /** @param {PointerEvent} event */
  const move = ({clientX, clientY}) => {
    const {left, top, width} = stick.getBoundingClientRect();
    const [x, y] = [clientX - left - width / 2, top + width / 2 - clientY];
    const reach = Math.max(0.35 * width, Math.hypot(x, y));
    set(x / reach, y / reach);
  };
  track(stick, {down: move, move, up: () => set(0, 0)});
}

function listenToView(/** @type {import('../camera.js').ChaseCamera} */ camera) {
  const scene = byId('scene');
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
  track(scene, {
    down: (event) => fingers.set(event.pointerId, event),
    up: (event) => fingers.delete(event.pointerId),
    move(event) {
      const before = fingers.get(event.pointerId) ?? event;
      const other = [...fingers.values()].find(({pointerId}) => pointerId !== event.pointerId);
      fingers.set(event.pointerId, event);
      if (other) {
        camera.zoomBy(gap(before, other) / gap(event, other));
      } else {
        camera.turn(RADIANS_PER_PIXEL * (event.clientX - before.clientX),
          RADIANS_PER_PIXEL * (event.clientY - before.clientY));
      }
    },
  });
  scene.addEventListener('wheel', ({deltaY}) => camera.zoomBy(1.1 ** Math.sign(deltaY)),
    {passive: true});
}

/** @type {(actions: Actions, camera: import('../camera.js').ChaseCamera) => void} */
export function listenToPointers(actions, camera) {
  listenToButtons(actions);
  listenToStick(actions);
  listenToView(camera);
}

/** Shows the controls for whichever was last used, a finger or the keyboard. */
export function followDevice() {
  const {classList} = document.body;
  classList.toggle('touch', matchMedia('(pointer: coarse)').matches);
  addEventListener('pointerdown', ({pointerType}) =>
    pointerType === 'touch' && classList.add('touch'));
  addEventListener('keydown', ({target}) =>
    target === document.body && classList.remove('touch'));
}
