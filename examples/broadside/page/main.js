// Joins the server that served this page, and runs the game's frames.

import {SeawayError, connect} from 'seaway-client';
import {ChaseCamera} from './camera.js';
import {Battle} from './effects/battle.js';
import {Sound} from './effects/sound.js';
import {Weather} from './effects/weather.js';
import {Game} from './game.js';
import {Chart} from './hud/chart.js';
import {runChat} from './hud/chat.js';
import {Coach} from './hud/coach.js';
import {byId} from './hud/dom.js';
import {showGauges} from './hud/gauges.js';
import {runMenu} from './hud/menu.js';
import {reportConnection, showNotice} from './hud/notice.js';
import {Scoreboard} from './hud/scoreboard.js';
import {Tags} from './hud/tags.js';
import {Actions} from './input/actions.js';
import {Helm} from './input/helm.js';
import {listenToKeys} from './input/keys.js';
import {followDevice, listenToPointers} from './input/pointers.js';
import {Stage, makeRenderer} from './stage.js';

const RETRY_MS = 2000;
const PASSING = ['unreachable', 'timed_out', 'shutdown', 'server_full'];

/** Tries for as long as the cause may pass. */
async function join() {
  const url = `${location.protocol === 'https:' ? 'wss' : 'ws'}://${location.host}/connect`;
  for (;;) {
    try {
      return await connect(url, {role: 'player', remember: true});
    } catch (error) {
      if (!(error instanceof SeawayError && PASSING.includes(error.status))) {
        throw error;
      }
      showNotice('Waiting for the server', error.message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function play() {
  followDevice();
  const renderer = makeRenderer(/** @type {HTMLCanvasElement} */ (byId('scene')));
  const game = new Game(await join());
  const stage = new Stage(renderer, game);
  const camera = new ChaseCamera(stage.camera, game);
  const actions = new Actions();
  const helm = new Helm(game, actions, camera);
  const sound = new Sound(stage.camera);
  const parts = [
    new Weather(stage, sound), new Battle(stage, camera, sound), new Tags(stage),
    new Chart(game, camera), new Scoreboard(game), new Coach(helm),
  ];
  listenToKeys(actions);
  listenToPointers(actions, camera);
  reportConnection(game.client);
  runChat(game, actions);
  runMenu(game, actions, sound);

  renderer.setAnimationLoop(() => {
    helm.update();
    game.update();
    camera.update(helm.onFoot);
    parts.forEach((part) => part.update());
    showGauges(game, helm);
    stage.draw();
  });
}

play().catch((error) => showNotice('The game cannot start', error.message, true));
