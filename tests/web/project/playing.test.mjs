// Bodies, steering, values, messages and requests.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {test} from 'node:test';
import {Harbour, collect, near, seaway, until} from './harbour.mjs';

test('a player steers its boat, and another sees it', async (t) => {
  const harbour = await Harbour.open(t);
  const {client, boat} = await harbour.play();
  const other = await harbour.join({role: 'observer'});
  const seen = other.body(boat.name);
  const {position} = boat;
  client.steer(boat.id, {throttle: 7, rudder: undefined});
  await until([client, other], () => position[0] > -159 && seen.position[0] > -159);
  assert.deepEqual([boat.model, boat.steered, boat.ahead, seen.steered],
    ['boat', true, true, false]);
  assert.equal(seen.detail().controls.throttle, 1);
  near(Math.hypot(...boat.rotation), 1, 1e-6);
  near(boat.submerged, 4000 / 22500, 0.15);
  client.steer(boat.id, null);
  await until([client, other], () => seen.detail().controls.throttle === 0 && !boat.steered);

  assert.throws(() => client.steer(boat.id, {throtle: 1}),
    {message: /"throtle".*throttle, rudder/});
  assert.throws(() => client.steer(boat.id, {rudder: NaN}), {message: /rudder: needs a finite/});
  assert.throws(() => client.steer(boat, {}), {message: /needs an ID, not an object/});
  const errors = collect(client, 'error');
  client.steer(client.body('sailor').id, {moveX: 1});
  await until(client, () => errors.length > 0);
  assert.equal(errors[0].status, 'forbidden');
});

test('channels are held by name, and each press counts', async (t) => {
  const harbour = await Harbour.open(t);
  const {client, boat} = await harbour.play();
  near(boat.detail().channels.main, 0.25, 1e-4);
  client.setChannels(boat.id, {aim: 450});
  for (const fire of [true, false, true, false]) {
    client.setChannels(boat.id, {fire});
  }
  assert.throws(() => client.setChannels(boat.id, {mian: 1}),
    {status: 'not_found', message: /did you mean "main"/});
  client.setChannels(boat.id, {main: -3});
  await until(client, () => boat.values.shots === 2 && boat.detail().channels.main === -1);
  assert.deepEqual({...boat.detail().channels}, {main: -1, aim: 90, fire: 4});
});

test('values follow the game, whatever their names', async (t) => {
  const harbour = await Harbour.open(t);
  const {client, boat} = await harbour.play();
  await until(client, () => boat.values.health === 100 && client.values.boats === 1);
  const changes = collect(client, 'value');
  const mine = client.players.get(client.player);
  client.send('set', '__proto__');
  await until(client, () => mine['__proto__'] === true);
  client.send('unset', '__proto__');
  await until(client, () => changes.length === 2);
  const change = {holder: 'player', id: client.player, name: '__proto__'};
  assert.deepEqual(changes, [{...change, value: true}, {...change, value: undefined}]);
  assert.deepEqual({...mine}, {boat: boat.id});
});

test('messages keep their bytes, and the first waits for a listener', async (t) => {
  const harbour = await Harbour.open(t);
  const client = await harbour.join();
  const bytes = Uint8Array.from({length: 16384}, (_, i) => i * 7);
  await client.send('echo', '<b>⚓</b>');
  await client.send('echo', bytes);
  const [messages, errors] = ['message', 'error'].map((name) => collect(client, name));
  await until(client, () => messages.length === 3);
  await client.send('echo', 'quick', {unreliable: true});
  await until(client, () => messages.length === 4);
  assert.deepEqual(messages.map(({name}) => name), ['welcome', 'echo', 'echo', 'echo']);
  assert.deepEqual([messages[1].text, messages[2].data, messages[3].text],
    ['<b>⚓</b>', bytes, 'quick']);
  client.send('echo', new Uint8Array(16385)); // whose promise may be ignored
  await assert.rejects(client.send('echo', {}), {message: /a string or a Uint8Array/});
  assert.deepEqual(errors.map(({status}) => status), ['limit', 'invalid']);
});

test('only an admin sends to a player, or to all', async (t) => {
  const {harbour, admin} = await Harbour.withAdmin(t);
  const client = await harbour.join({token: harbour.token('--player', 7)});
  const messages = collect(client, 'message');
  await admin.send('whisper', 'a', {to: 7});
  await admin.send('shout', 'b', {to: 'all'});
  await until(client, () => messages.some(({name}) => name === 'shout'));
  assert.deepEqual(messages.slice(-2).map(({name, text}) => name + text), ['whispera', 'shoutb']);
  collect(client, 'error');
  await assert.rejects(client.send('shout', '', {to: 'all'}), {status: 'forbidden'});
});

test('IDs past 2^32 name bodies everywhere', async (t) => {
  const harbour = new Harbour(t);
  const [trunk, branch] = ['trunk', 'branch'].map((name) => `${harbour.folder}/${name}.swr`);
  seaway('simulate', 'world.yaml', '--ticks', 2, '--record', trunk);
  // A branch passes over many IDs.
  await harbour.start('--resume', trunk, '--from-tick', '1', '--record', branch,
    '--key-file', harbour.key);
  const admin = await harbour.join({token: harbour.token('--role', 'admin')});
  const client = await harbour.join({token: harbour.token('--player', 2 ** 40)});
  const [came, went, splashes] = ['appear', 'vanish', 'enter'].map((name) => collect(client, name));
  const {id} = await admin.command('spawn', {model: 'boat', name: 'late', at: [-170, 4, 20]});
  assert.ok(id > 2 ** 32);
  client.setChannels(id, {aim: -45}); // before it is in view
  await admin.command('set_value', {body: id, name: 'flag', value: 'black'});
  await admin.grant(2 ** 40, id);
  const body = await until(client, () => came.find((each) => each.name === 'late'));
  await until(client, () => body.steered && body.values.flag === 'black' &&
    body.detail().channels.aim === -45 && splashes.some((event) => event.body === id));
  assert.deepEqual([body.id, client.body(id), client.steerable().includes(id)], [id, body, true]);
  const {answers: [pose]} = await client.query('poses', {items: [id]});
  assert.deepEqual([pose.id, pose.name, pose.model], [id, 'late', 'boat']);

  await admin.command('remove', {body: id});
  await until(client, () => !body.inView);
  assert.deepEqual([went, client.body(id), client.bodies().includes(body)],
    [[body], undefined, false]);
  assert.equal(client.model(body).name, 'boat');
});

test('floodwater, footing, ropes and contacts are told', async (t) => {
  const {admin} = await Harbour.withAdmin(t);
  const [floods, contacts] = ['flooding', 'contact'].map((name) => collect(admin, name));
  const {id} = await admin.command('spawn', {model: 'boat', at: [-160, 0.4, 0]});
  await admin.command('hole', {body: id, localAt: [0, -0.75, 0], area: 0.1});
  const rope = await admin.command('join',
    {kind: 'rope', between: [id], localAt: [3, 0, 0], to: [-150, 0, 0], length: 12});
  const crate = await admin.command('spawn', {model: 'crate', at: [-118, 3, 82]});
  const quay = admin.body('quay').id;
  const touch = await until(admin, () => contacts.find(
    ({body, other}) => body + other === crate.id + quay));
  await until(admin, () => floods.length > 0 && admin.body(id).detail().floodwater > 1 &&
    admin.body('sailor').detail().footing === 'ground');

  const {floodwater, interiors: [hold], holes: [hole], mass} = admin.body(id).detail();
  assert.deepEqual([hold.name, hold.capacity, hole.at, hole.to, mass],
    ['hold', 12, [0, -0.75, 0], -1, 4000]);
  near(floodwater, 1000 * hold.volume, 1e-3 * floodwater);
  assert.deepEqual([floods[0].kind, floods[0].body, floods[0].interior], ['flooding', id, 0]);
  assert.ok(touch.impulse > 0 && Math.abs(touch.normal[1]) > 0.99);
  assert.equal(touch.localPoints.length, 2);
  const [{ends, ...joint}] = admin.joints();
  assert.deepEqual([joint, ends[1]], [{id: rope.id, kind: 'rope', bodies: [id, 0], length: 12},
    [-150, 0, 0]]);
});

test('an aimed shot meets on the server what it met on the screen', async (t) => {
  const harbour = await Harbour.open(t);
  const {client, boat} = await harbour.play();
  client.steer(boat.id, {throttle: 1});
  await until(client, () => boat.velocity[0] > 2);
  const [x, y, z] = boat.position;
  const shot = {from: [x, y + 9, z], to: [x, y - 9, z]};
  const drawn = client.sweep(shot);
  const {from, to, ignore, tick} = client.aim(shot);
  assert.deepEqual([drawn.kind, drawn.body], ['body', boat.id]);
  assert.notEqual(client.sweep({...shot, ignore: boat.id}).body, boat.id);
  const beside = client.sweep({from: [x, 9, z + 5], to: [x, -9, z + 5]});
  near(beside.position[1], client.height(x, z + 5), 0.01);
  const {answers: [hit]} = await client.query('rays',
    {items: [...from, ...to], body: ignore, tick, details: true});
  assert.deepEqual([hit.kind, hit.body], ['body', boat.id]);
  near(hit.localPoint[1], 0.75, 1e-3);
  near(hit.localPoint[0], 0, 0.3); // where, unaimed, it would be most of a metre forward
});

test('a bad request names its place and cause', async (t) => {
  const {admin} = await Harbour.withAdmin(t);
  const body = admin.body('quay').id;
  for (const [kind, fields, message] of [
    ['sink', {}, /unknown kind "sink".*spawn, remove/],
    ['spawn', {at: [0, 0, 0]}, /spawn: needs a value for "model"/],
    ['spawn', {model: 'crat', at: [0, 0, 0]}, /did you mean "crate"/],
    ['spawn', {model: 'crate', at: [0, 0]}, /spawn.at: needs a list of 3 numbers, not a list of 2/],
    ['spawn', {model: 'crate', controls: {rudder: 2}}, /spawn.controls.rudder: 2 is out of range/],
    ['remove', {}, /remove.body: needs an ID, not undefined/],
    ['place', {body}, /place: needs something to set/],
    ['hole', {body, at: [0, 0, 0], localAt: [0, 0, 0], area: 1}, /hole.at: .*not both/],
    ['change_water', {kind: 'wind', speed: 1, sea: 'gale'}, /sea: this kind has no such key/],
    ['set_value', {name: 'x', value: []}, /set_value.value: needs/],
  ]) {
    await assert.rejects(admin.command(kind, fields), {name: 'SeawayError', message});
  }
  await assert.rejects(admin.query('rays', {items: [1, 2]}), {message: /6 numbers for each/});
  await assert.rejects(admin.query('rays', {items: [0, 0, 0, 1, 1, 1], tick: 2 ** 40}),
    {status: 'out_of_window'});
  assert.throws(() => admin.on('splosh', () => {}), {message: /unknown event "splosh"/});
});

test('the declarations name every status, event and query of the module', async (t) => {
  const {admin} = await Harbour.withAdmin(t);
  const declared = readFileSync('node_modules/seaway-client/index.d.ts', 'utf8');
  const members = (name) => [...declared.match(new RegExp(`interface ${name} {(.*?)\\n}`, 's'))[1]
    .matchAll(/^ {2}(\w+):/gm)].map((match) => match[1]);
  const listed = (error) => error.message.split('there are: ')[1].split(', ');
  const thrown = (call) => Promise.resolve().then(call).catch(listed);
  assert.deepEqual((await thrown(() => admin.on('?', () => {}))).sort(), members('Events').sort());
  assert.deepEqual(await thrown(() => admin.query('?')), members('Answers'));
  assert.deepEqual(await thrown(() => admin.steer(1, {'?': 0})), members('Controls'));
  const keys = (object) => Object.keys(object).sort();
  const shot = {from: [0, 30, 0], to: [0, -30, 0]};
  for (const [name, object] of Object.entries({
    BodyDetail: admin.body('quay').detail(), Model: admin.model('boat'), Sample: admin.sample(0, 0),
    Hit: admin.sweep(shot), Statistics: admin.statistics(), Water: admin.waters()[0],
    Terrain: admin.terrain(), Tile: admin.tile(0, 0, 8), Shape: admin.model('boat').shapes[0],
  })) {
    assert.deepEqual(keys(object), members(name).sort(), name);
  }
  const header = readFileSync(`${process.env.SEAWAY_SOURCE}/include/seaway/base.h`, 'utf8');
  const statuses = [...header.matchAll(/X\(SW_\w+, [1-9]\d*, "(\w+)"/g)].map((match) => match[1]);
  assert.deepEqual(declared.match(/type Status =(.*?);/s)[1].match(/\w+/g),
    [...statuses, 'closed']);
});
