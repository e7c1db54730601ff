// Joins the server that served it, plays a little, and leaves what it found for the test.
import {connect} from 'seaway-client';

async function play() {
  const client = await connect('/connect');
  const until = (condition) => new Promise(function frame(resolve) {
    client.update();
    return condition() ? resolve() : requestAnimationFrame(() => frame(resolve));
  });
  const columns = Array.from({length: 200}, (_, i) => i % 2 ? 0.37 * i : i / 2 - 200);
  const tick = client.renderTick;
  const {answers} = await client.query('heights', {items: columns, tick});
  const heights = [...client.heights(columns, {tick})];

  await until(() => client.body(client.steerable()[0] ?? 0));
  const boat = client.body(client.steerable()[0]);
  client.steer(boat.id, {throttle: 1});
  await until(() => boat.velocity[0] > 1);
  Object.assign(window, {client, boat});
  return {heights, answers, role: client.role, early: client.height(-150, 3, {tick: 7})};
}

window.played = play();
