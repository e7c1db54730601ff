// The water, the content and the memory behind them.
import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {test} from 'node:test';
import {getHeapStatistics} from 'node:v8';
import {waterShader} from 'seaway-client';
import {Harbour, collect, near, until} from './harbour.mjs';

/** Over deep water, the shore, dry land and the pool. */
const COLUMNS = Array.from({length: 2000}, (_, i) => i % 2 ? 4 + 0.37 * (i % 7) : i / 5 - 200);

test('its water has the server\'s bits, through a change of weather', async (t) => {
  const {admin} = await Harbour.withAdmin(t);
  const calm = admin.heights(COLUMNS, {tick: 2 ** 33});
  const change = await admin.command('change_water',
    {kind: 'weather', water: 'ocean', sea: 'gale', over: 2});
  await until(admin, () => admin.renderTick > change.tick);
  for (const tick of [admin.renderTick, change.tick + 10.25, 2 ** 33]) {
    const asked = async (kind, items) => (await admin.query(kind, {items, tick})).answers;
    const heights = admin.heights(COLUMNS, {tick});
    assert.deepEqual([...heights], await asked('heights', COLUMNS));
    assert.ok(new Set(heights).size > 300 && heights.includes(20) && heights.some(Number.isNaN));
    assert.equal(admin.height(COLUMNS[0], COLUMNS[1], {tick}), heights[0]);
    assert.deepEqual([...admin.displace(COLUMNS, {tick})],
      (await asked('displace', COLUMNS)).flat());
    assert.deepEqual([admin.sample(-150, 3, {tick})], await asked('columns', [-150, 3]));
    assert.deepEqual([admin.sampleAt(-150, -4, 3, {tick})], await asked('points', [-150, -4, 3]));
    assert.deepEqual([admin.waveBound(-150, 3, {tick})], await asked('wave_bounds', [-150, 3]));
    assert.deepEqual([admin.wind({tick})], await asked('wind'));
  }
  assert.notDeepEqual(admin.heights(COLUMNS, {tick: 2 ** 33}), calm);
  assert.equal(admin.height(-150, 3), admin.height(-150, 3, {tick: admin.renderTick}));
  assert.deepEqual([admin.height(4, 4, {water: '<b>pool</b>'}), admin.height(-150, 3, {water: 1})],
    [20, NaN]);
  assert.throws(() => admin.height(0, 0, {tick: -1}), {status: 'invalid'});
  assert.throws(() => admin.height(0, 0, {water: 'lake'}), {status: 'not_found'});
  assert.throws(() => admin.heights([1, 2, 3]), {status: 'invalid'});
});

test('models, triangles, the terrain and waters are as the world file has them', async (t) => {
  const harbour = await Harbour.open(t);
  const {client, boat} = await harbour.play();
  const model = client.model(boat);
  assert.equal(model, client.model('boat'));
  assert.deepEqual([model.artwork, client.model('crate').artwork], ['boats/skúta.glb', '']);
  assert.deepEqual([model.mass, model.max, model.shapes[0].kind, model.shapes[0].size],
    [4000, [3, 0.75, 1.25], 'box', [3, 0.75, 1.25]]);
  assert.deepEqual([model.sails[0].control, model.propellers[0].control, model.channels[2].kind],
    ['main', 'throttle', 'button']);
  assert.deepEqual([model.hull.triangles.length, client.model('person').walks], [36, true]);
  assert.throws(() => client.model('bot'), {status: 'not_found', message: /did you mean "boat"/});

  assert.equal(await client.triangles(model), null);
  const wreck = client.model('wreck');
  const {vertices, triangles} = await client.triangles(wreck);
  assert.equal(Math.max(...triangles), vertices.length / 3 - 1);
  assert.equal(Math.max(...vertices.filter((_, i) => i % 3 === 0)), wreck.max[0]);

  const {columns, rows, min, max, heights} = client.terrain();
  assert.deepEqual([min, max], [[-200, -30, -200], [200, 6, 200]]);
  const place = (index, count) => -200 + 400 * index / (count - 1);
  heights.forEach((height, i) => near(height,
    client.ground(place(i % columns, columns), place(Math.floor(i / columns), rows)), 1e-5));
  assert.deepEqual(client.waters()[0], {id: 1, name: '<b>pool</b>', kind: 'pool', level: 20,
    bed: 18, outline: [[0, 0], [8, 0], [8, 8], [0, 8]], path: []});

  const {side, apron, cells, ground, layers: [layer]} = client.tile(-180, -40, 64);
  const corner = (apron + cells) * side + apron;
  near(ground[corner], client.ground(-180, 24), 1e-5);
  assert.deepEqual([layer.water, layer.samples[5 * corner]], [2, 0]);
  near(layer.samples[5 * corner + 1], -ground[corner], 1e-5);
});

test('an edited world gives new models and waters', async (t) => {
  const harbour = new Harbour(t);
  const path = `${harbour.folder}/pond.yaml`;
  const edit = (size) => writeFileSync(path, `{seaway: 1,
    water: [{name: pond, kind: ocean, level: ${size}}], bodies: [{model: ball, at: [0, 1, 0]}],
    models: {ball: {shapes: [{sphere: ${size}}], density: 0.5}}}`);
  edit(1);
  const client = await (await harbour.start(path)).join();
  const [ball] = client.bodies();
  const worlds = collect(client, 'world');
  assert.deepEqual([client.model(ball).shapes[0].size[0], client.waters()[0].level], [1, 1]);
  edit(2);
  harbour.ctl('apply', path);
  harbour.ctl('update-bodies', 'ball');
  await until(client, () => client.model(ball).shapes[0].size[0] === 2);
  assert.deepEqual(client.waters().map(({id, level}) => [id, level]), [[1, 2]]);
  assert.ok(worlds.length > 0 && ball.inView);
});

test('the uniforms fit the shader, and ripples follow a splash', async (t) => {
  const {admin} = await Harbour.withAdmin(t);
  const words = admin.uniforms('<b>pool</b>', 0, 0);
  assert.ok(waterShader.includes(`uvec4 sw_words[${words.length / 4}]`));
  assert.equal(new Float32Array(words.buffer)[0], 20);
  const at = (tick) => admin.uniforms('ocean', 512, 0, {tick}, new Uint32Array(words.length));
  assert.notDeepEqual(at(5), at(5.5));
  assert.ok(admin.uniforms(9, 0, 0, {}, at(5)).every((word) => word === 0));

  assert.throws(() => admin.ripples({speed: 1000}), {status: 'invalid'});
  const ripples = admin.ripples({side: 65});
  ripples.scroll(-170, 0);
  assert.ok(ripples.read().every((height) => height === 0));
  assert.deepEqual(ripples.min, [-178, -8]);
  await admin.command('spawn', {model: 'crate', at: [-170, 2, 0], velocity: [0, -8, 0]});
  await until(admin, () => Math.abs(ripples.read()[32 * 65 + 32]) > 1e-3);
  ripples.close();
  assert.throws(() => ripples.read(), {status: 'closed'});
});

test('what the user holds outlasts the growth of memory', async (t) => {
  const harbour = await Harbour.open(t);
  const {client, boat} = await harbour.play();
  const held = [client.terrain(), client.model(boat), client.uniforms(1, 0, 0), boat.position,
    client.tile(0, 0, 8), client.heights(COLUMNS), client.ripples().read(), boat.detail()];
  const copy = structuredClone(held);
  const before = client.statistics().memoryBytes;
  const many = client.heights(new Float64Array(before / 8).fill(NaN));
  assert.ok(client.statistics().memoryBytes > before && many.length === before / 16);
  assert.deepEqual(structuredClone(held), copy);
  client.steer(boat.id, {throttle: 1});
  await until(client, () => boat.position[0] > -159.5);
});

test('a frame of 1,000 bodies makes less garbage than a number for each', async (t) => {
  const harbour = new Harbour(t);
  writeFileSync(`${harbour.folder}/crates.yaml`, `{seaway: 1,
    seas: {swell: {waves: [{length: 30, amplitude: 0.3}]}},
    water: [{name: sea, kind: ocean, sea: swell}],
    models: {crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}},
    bodies: [{model: crate, at: [-240, 0, -150], grid: {count: [40, 1, 25], step: 12}}]}`);
  const client = await (await harbour.start(`${harbour.folder}/crates.yaml`)).join({budget: 1e6});
  assert.equal(client.bodies().length, 1000);
  // The engine boxes numbers until it has compiled a loop. A collection makes a reading negative.
  await until([], () => {
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < 10; i++) {
      client.update();
    }
    const bytes = (getHeapStatistics().used_heap_size - before) / 10;
    return bytes >= 0 && bytes < 2000;
  });
  await until(client, () => client.statistics().checks > 100);
  assert.deepEqual([client.statistics().predicted, client.statistics().mismatches], [1000, 0]);
});
