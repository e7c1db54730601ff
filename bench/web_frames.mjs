// The JavaScript side of web.c. It prints the median of the processor's seconds for a frame that
// steps each body once: node web_frames.mjs HOST:PORT
import {setTimeout as sleep} from 'node:timers/promises';
import {connect} from '../build-web/package/index.js';

const BODIES = 1000;
const WARM_UP_MS = 3000; // in which the engine compiles what is hot
const TIMED_MS = 6000;

const client = await connect(`ws://${process.argv[2]}/connect`,
  {budget: 1e6, signal: AbortSignal.timeout(60000)});
const seconds = [];
const warm = performance.now() + WARM_UP_MS;
while (performance.now() < warm + TIMED_MS) {
  await sleep(12);
  const before = Math.ceil(client.renderTick);
  const start = process.cpuUsage();
  client.update();
  const predicted = client.bodies().reduce((count, body) => count + Number(body.predicted), 0);
  const {user, system} = process.cpuUsage(start);
  if (predicted === BODIES && Math.ceil(client.renderTick) === before + 1 &&
    performance.now() > warm) {
    seconds.push(1e-6 * (user + system));
  }
}
client.close();
if (seconds.length < 20) {
  throw new Error('too few frames stepped every body once; is the machine busy?');
}
console.log(seconds.sort((a, b) => a - b)[seconds.length >> 1]);
