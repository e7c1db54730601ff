// Joining, being refused, and joining again.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {readFileSync, writeFileSync} from 'node:fs';
import {test} from 'node:test';
import {SeawayError, connect, loadWorld, version} from 'seaway-client';
import {Harbour, collect, seaway, sleep, until} from './harbour.mjs';

test('a guest joins as a player, and has the world at once', async (t) => {
  const harbour = await Harbour.open(t);
  const progress = [];
  const client = await harbour.join({onProgress: (loaded) => progress.push(loaded)});
  assert.deepEqual([client.state, client.error, client.role, client.joins, client.tickRate],
    ['joined', null, 'player', 1, 60]);
  assert.equal(progress.at(-1), 1);
  assert.deepEqual({...client.body('Bjørn\'s crate').values}, {cargo: 'rum'});
  assert.equal(client.body('A\u030asa')?.name, '\u00c5sa');
  assert.ok(client.player > 0 && client.renderTick < client.serverTick);
  assert.ok(seaway('--version').includes(version));
  await assert.rejects(client.command('remove', {body: client.body('quay').id}),
    {name: 'SeawayError', status: 'forbidden'});
});

test('a token gives its player, and a bad one gets the server\'s reason', async (t) => {
  const harbour = new Harbour(t);
  await harbour.start('world.yaml', '--key-file', harbour.key);
  const token = harbour.token('--player', 2 ** 53 - 1);
  const {client, boat} = await harbour.play({token});
  assert.equal(client.player, 2 ** 53 - 1);
  await until(client, () => client.players.get(2 ** 53 - 1)?.boat === boat.id);

  await assert.rejects(harbour.join(), {status: 'token_required', message: /ws:.*refused/});
  await assert.rejects(harbour.join({token}), {status: 'token_reused'});
  await assert.rejects(harbour.join({token: new Harbour(t).token()}), {status: 'token_forged'});
  await assert.rejects(harbour.join({token: harbour.token('--match', 'other')}),
    {status: 'wrong_match'});
  await assert.rejects(harbour.join({token: 'rubbish'}), {message: /^token: /});
});

test('a function is asked for another token when one has expired', async (t) => {
  const harbour = new Harbour(t);
  const stale = harbour.token('--lifetime', 1);
  await harbour.start('world.yaml', '--key-file', harbour.key);
  await sleep(2000); // of the calendar, which no load slows
  await assert.rejects(harbour.join({token: stale}), {status: 'token_expired'});
  await assert.rejects(harbour.join({token: () => stale}), {status: 'token_expired'});
  let asked = 0;
  const failing = () => asked++ === 0 ? stale : Promise.reject(new Error('the lobby is down'));
  await assert.rejects(harbour.join({token: failing}),
    {status: 'token_expired', message: /the lobby is down/});
  const tokens = [stale, harbour.token('--player', 9)];
  assert.equal((await harbour.join({token: async () => tokens.shift()})).player, 9);
});

test('a failure to connect says what to mend', async (t) => {
  const harbour = await Harbour.open(t);
  await assert.rejects(connect(`ws://${harbour.http}/elsewhere`), {status: 'unreachable'});
  await assert.rejects(connect(harbour.http), {status: 'invalid', message: /such as ws:/});
  await assert.rejects(harbour.join({timeout: 1}), {message: /unknown key "timeout".*timeoutMs/});
  await assert.rejects(harbour.join({timeoutMs: 1}), {message: /connect.timeoutMs: 1 is out of/});
  await assert.rejects(harbour.join({role: 'captain'}), {message: /observer, player, admin/});
  await assert.rejects(harbour.join({wasm: 'missing.wasm'}), {status: 'io'});
  await assert.rejects(harbour.join({wasm: 'world.yaml'}), {status: 'malformed'});
  const leaving = new AbortController();
  await assert.rejects(harbour.join({signal: leaving.signal, onProgress: () => leaving.abort()}),
    {name: 'AbortError'});
  const wasm = readFileSync('node_modules/seaway-client/seaway.wasm');
  (await connect(`http://${harbour.http}`, {wasm})).close();
  await harbour.stop();
  await assert.rejects(harbour.join(), {status: 'unreachable', message: /Is seawayd running/});
});

test('a full server says so', async (t) => {
  const harbour = await new Harbour(t).start('world.yaml', '--max-clients', '1');
  await harbour.join();
  await assert.rejects(harbour.join(), {status: 'server_full'});
});

test('a socket that is closed with only a reason gives that status', async (t) => {
  const {WebSocket} = globalThis;
  t.after(() => Object.assign(globalThis, {WebSocket}));
  globalThis.WebSocket = class {
    static OPEN = WebSocket.OPEN;
    readyState = WebSocket.CONNECTING;
    constructor() {
      setImmediate(() => this.onclose({target: this, reason: 'server_full: no descriptor'}));
    }
    close() {}
  };
  await assert.rejects(connect('ws://127.0.0.1/connect'),
    {status: 'server_full', message: /no descriptor/});
});

test('loading a world file is refused by name', async () => {
  await assert.rejects(loadWorld('world.yaml'), (error) => error instanceof SeawayError &&
    error.status === 'unsupported' && /^world.yaml: .*seawayd/.test(error.message));
});

for (const [signal, status] of [['SIGTERM', 'shutdown'], ['SIGKILL', 'timed_out']]) {
  test(`after ${signal} and a restart, a player has its boat and its objects`, async (t) => {
    const harbour = new Harbour(t);
    const words = ['world.yaml', '--record', `${harbour.folder}/game.swr`, '--continue'];
    await harbour.start(...words);
    const {client, boat} = await harbour.play();
    const {player} = client;
    const [states, gone] = ['state', 'vanish'].map((name) => collect(client, name));
    harbour.ctl('set', 'world', 'safe=true', '--durable');
    await harbour.stop(signal);
    await until(client, () => client.state === 'connecting');
    assert.equal(client.error.status, status);
    assert.ok(boat.inView && boat.detail() && Number.isFinite(client.height(-150, 0)));
    const sent = client.send('set', 'waited');
    client.setChannels(boat.id, {aim: 90});

    await harbour.start(...words);
    await until(client, () => client.state === 'joined');
    assert.deepEqual([states[0], states.at(-1), gone], ['connecting', 'joined', []]);
    assert.deepEqual([client.player, client.joins, client.error], [player, 2, null]);
    assert.equal(client.body(boat.id), boat);
    client.steer(boat.id, {throttle: 1});
    await until(client, () => client.players.get(player).waited && boat.steered &&
      boat.velocity[0] > 1 && boat.detail().channels.aim === 90);
    assert.ok(await sent > 0);
  });
}

test('after a restart on another world, no object stands for another body', async (t) => {
  const harbour = await Harbour.open(t);
  const client = await harbour.join();
  const [first] = client.bodies();
  const worlds = collect(client, 'world');
  assert.ok(client.terrain());
  await harbour.stop();
  writeFileSync(`${harbour.folder}/pond.yaml`, `{seaway: 1, tick_rate: 30,
    water: [{name: pond, kind: ocean, level: 3}], bodies: [{model: ball, at: [0, 3, 0]}],
    models: {ball: {shapes: [{sphere: 1}], density: 0.5}}}`);
  await harbour.start(`${harbour.folder}/pond.yaml`);
  await until(client, () => client.joins === 2 && client.state === 'joined');
  assert.deepEqual(client.bodies().map(({id, model, values}) => [id, model, {...values}]),
    [[first.id, 'ball', {}]]);
  assert.deepEqual([first.inView, first.model, worlds.length], [false, 'crate', 1]);
  assert.deepEqual([client.tickRate, client.height(0, 0), client.terrain(), client.players.size],
    [30, 3, null, 0]);
});

test('a kick closes the client, and so does close', async (t) => {
  const harbour = await Harbour.open(t);
  const [kicked, leaving] = [await harbour.join(), await harbour.join()];
  harbour.ctl('kick', kicked.player);
  await until(kicked, () => kicked.state === 'closed');
  assert.equal(kicked.error.status, 'kicked');
  await assert.rejects(kicked.query('status'), {status: 'kicked'});

  const pending = leaving.query('status');
  leaving.on('value', () => leaving.close());
  leaving.close();
  await assert.rejects(pending, {status: 'closed'});
  assert.throws(() => leaving.height(0, 0), {status: 'closed'});
  leaving.update();
  assert.deepEqual([leaving.state, leaving.body('quay').position], ['closed', [-120, 0, 80]]);
  await until([], () => !harbour.ctl('clients', '--json').includes('websocket'));
});

test('Node exits once its client is closed, and hears what a listener throws', async (t) => {
  const harbour = await Harbour.open(t);
  const child = spawn(process.execPath, [...process.execArgv.filter((word) => word !== '--test'),
    '--input-type=module', '-e', `
    import {connect} from 'seaway-client';
    const client = await connect('${harbour.url}');
    process.on('uncaughtException', (error) => console.log(error.message));
    client.on('message', () => { throw new Error('thrown'); });
    client.on('message', () => client.close());`], {timeout: 60000});
  let printed = '';
  child.stdout.on('data', (text) => printed += text);
  assert.deepEqual([await once(child, 'close'), printed], [[0, null], 'thrown\n']);
});

test('with no frames and no timers, as in a hidden tab, it stays joined', async (t) => {
  const harbour = await Harbour.open(t);
  t.mock.method(globalThis, 'setInterval', () => undefined);
  const {client, boat} = await harbour.play({timeoutMs: 2000});
  client.steer(boat.id, {throttle: 1});
  const {renderTick, joins} = client;
  const {memoryBytes} = client.statistics();
  const seconds = process.env.SEAWAY_FULL_SIZE ? 40 : 3;
  await until([], () => client.renderTick > renderTick + seconds * client.tickRate);
  assert.deepEqual([client.state, client.joins, client.statistics().memoryBytes],
    ['joined', joins, memoryBytes]);
  assert.ok(boat.velocity[0] > 1);
});
