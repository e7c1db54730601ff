// The JavaScript side of web.c. It prints the median of the processor's seconds for a frame that
// steps each body once: node web_frames.mjs HOST:PORT
import {setTimeout as sleep} from 'node:timers/promises';
import {connect} from '../build-web/package/index.js';

const BODIES = 1000;
const FRAMES = 480;
const WARM_UP = 120; // in which the engine compiles what is hot

const client = await connect(`ws://${process.argv[2]}/connect`);
const seconds = [];
for (let tries = 0; seconds.length < WARM_UP + FRAMES; tries++) {
  if (tries > 10 * FRAMES) {
    throw new Error('too few frames stepped every body once');
  }
  await sleep(15);
  const before = Math.ceil(client.renderTick);
  const start = process.cpuUsage();
  client.update();
  const predicted = client.bodies().reduce((count, body) => count + Number(body.predicted), 0);
  const {user, system} = process.cpuUsage(start);
  if (predicted === BODIES && Math.ceil(client.renderTick) === before + 1) {
    seconds.push(1e-6 * (user + system));
  }
}
client.close();
console.log(seconds.slice(WARM_UP).sort((a, b) => a - b)[FRAMES / 2]);
