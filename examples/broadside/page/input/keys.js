// The keyboard. Keys go by their place, so they lie together on any layout.

/** @type {Record<string, import('./actions.js').Action | undefined>} */
const KEYS = {
  KeyW: 'ahead', ArrowUp: 'ahead', KeyS: 'astern', ArrowDown: 'astern',
  KeyA: 'left', ArrowLeft: 'left', KeyD: 'right', ArrowRight: 'right',
  Space: 'fire', KeyQ: 'port', KeyE: 'starboard', KeyR: 'pump', KeyF: 'walk',
  ShiftLeft: 'run', ShiftRight: 'run', KeyX: 'cast_off', KeyB: 'aboard',
  KeyZ: 'look_left', KeyC: 'look_right', KeyH: 'help', KeyM: 'sound',
  Enter: 'chat', NumpadEnter: 'chat',
};

/** @param {import('./actions.js').Actions} actions */
export function listenToKeys(actions) {
  addEventListener('keydown', (event) => {
    const action = KEYS[event.code];
    const target = /** @type {Element} */ (event.target);
    const forFocus = target.closest('input, dialog') ||
      target.closest('button') && (action === 'fire' || action === 'chat');
    if (action && !forFocus && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      actions.press(action, event.code);
    }
  });
  addEventListener('keyup', ({code}) => actions.release(code));
  addEventListener('blur', () => actions.releaseAll());
}
