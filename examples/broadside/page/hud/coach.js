// One line of advice: what is happening to the player, the rules' hints, or the next lesson.

import {byId, setText} from './dom.js';

const HINT_SECONDS = 5;
const LESSON_SECONDS = 25;

/**
 * Each is shown, for keys or for touch, until the player has done it.
 * @type {{keys: string, touch: string, done: (helm: import('../input/helm.js').Helm) => unknown}[]}
 */
const LESSONS = [
  {keys: 'Press W to set sail, and S to take it in.',
    touch: 'Push the stick up to set sail, and down to take it in.',
    done: ({game}) => game.ship?.detail().controls.throttle},
  {keys: 'Steer with A and D. Drag to look around.',
    touch: 'Push the stick sideways to steer. Drag the sea to look around.',
    done: ({rudder}) => rudder},
  {keys: 'Guns point sideways. Bring a ship abeam and press Space.',
    touch: 'Guns point sideways. Bring a ship abeam and tap Fire.',
    done: ({game}) => game.ship &&
      Math.min(game.loaded(game.ship, 'port'), game.loaded(game.ship, 'starboard')) < 1},
  {keys: 'Sail close to loot, the gold dots on the chart, to take it in tow.',
    touch: 'Sail close to loot, the gold dots on the chart, to take it in tow.',
    done: ({game}) => game.ship?.values.towing},
  {keys: 'Press F to walk the deck, and again to take the wheel.',
    touch: 'Tap Walk to leave the wheel, and again to take it.',
    done: ({onFoot}) => onFoot},
];

const ON_FOOT = {
  keys: 'W, A, S and D walk, and Space jumps. F takes the wheel again.',
  touch: 'The stick walks. Tap Helm to take the wheel again.',
};

export class Coach {
  /** @param {import('../input/helm.js').Helm} helm */
  constructor(helm) {
    const {game} = helm;
    this.helm = helm;
    this.lessons = LESSONS;
    this.taught = 0; // seconds for which the first of them has been shown
    this.hint = {text: '', until: 0};
    /** @param {string} text */
    const hint = (text) => (this.hint = {text, until: game.clock.seconds + HINT_SECONDS});
    game.onMessage('hint', ({text}) => hint(text));
    game.onMessage('news', ({kind, player, by, text}) => {
      const mine = [player, by].includes(game.client.player) && kind !== 'joined';
      if (mine || kind === 'won') {
        hint(text);
      }
    });
  }

  lesson() {
    const [first] = this.lessons;
    this.lessons = this.lessons
      .filter((each) => !each.done(this.helm) && !(each === first && this.taught > LESSON_SECONDS));
    const reading = document.querySelector('dialog[open]');
    this.taught =
      this.lessons[0] === first && !reading ? this.taught + this.helm.game.clock.step : 0;
    const {walking, game: {sailor}} = this.helm;
    const lesson = walking && !sailor?.values.overboard ? ON_FOOT : this.lessons[0];
    return lesson?.[document.body.classList.contains('touch') ? 'touch' : 'keys'] ?? '';
  }

  update() {
    const {game} = this.helm;
    const lesson = this.lesson();
    const wait = Math.max(Math.ceil(game.secondsUntil(game.me.respawn)), 0);
    const text = game.me.respawn ? `Your ship is going down. A new one in ${wait} s.` :
      game.clock.seconds < this.hint.until ? this.hint.text : lesson;
    setText(byId('coach'), game.joined ? text : '');
  }
}
