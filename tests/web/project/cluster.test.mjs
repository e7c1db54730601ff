// A page follows its boat to another node, and outlives that one.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {createInterface} from 'node:readline';
import {test} from 'node:test';
import {collect, Harbour, until} from './harbour.mjs';

async function startBroker(t, folder) {
  const broker = spawn('nats-server', ['-js', '-sd', folder, '-a', '127.0.0.1', '-p', '-1'],
    {env: {PATH: `${process.env.PATH}:/usr/sbin`}});
  t.after(() => broker.kill('SIGKILL'));
  for await (const line of createInterface(broker.stderr)) {
    const address = line.match(/client connections on (\S+)/)?.[1];
    if (address) {
      broker.stderr.resume();
      return `nats://${address}`;
    }
  }
  throw new Error('nats-server did not start');
}

test('it moves to the node of its boat, and fails over from it', async (t) => {
  const [west, east] = [new Harbour(t), new Harbour(t)];
  const shared = ['cluster.yaml', '--cluster', await startBroker(t, west.folder),
    '--key-file', west.key, '--lease', '30'];
  await west.start(...shared, '--node', 'west', '--holds', 'rest');
  await east.start(...shared, '--node', 'east', '--holds', 'east');
  const id = 1 << 17;
  const {client} = await west.play({token: west.token('--role', 'player', '--steer', id)});
  const states = collect(client, 'state');
  const steers = (throttle) => {
    client.steer(id, {throttle});
    return client.body(id).velocity[0] * throttle > 1;
  };
  await until(client, () => steers(1) && /has moved here/.test(east.log));
  await until(client, () => steers(-1));
  assert.deepEqual([states.filter((state) => state !== 'joined'), client.joins], [[], 1]);

  await east.stop('SIGKILL');
  await until(client, () => client.joins === 2 && client.state === 'joined');
  assert.ok(client.body(id));
});
