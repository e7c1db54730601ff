// Runs seawayd on the harbour for a test, and ends all that the test started.
import assert from 'node:assert/strict';
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {createInterface} from 'node:readline';
import {connect} from 'seaway-client';

const PATIENCE_MS = 60000;
const {setTimeout} = globalThis; // which some tests take from the client

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function seaway(...words) {
  return execFileSync(`${process.env.SEAWAY_BUILD}/seaway`, words.map(String),
    {encoding: 'utf8', timeout: PATIENCE_MS}).trim();
}

/** Runs the clients' frames until the condition holds, and gives what it gave. */
export async function until(clients, condition) {
  for (const start = Date.now(); ; await sleep(8)) {
    [clients].flat().forEach((client) => client.update());
    const result = condition();
    if (result) {
      return result;
    }
    assert.ok(Date.now() - start < PATIENCE_MS, `never came true: ${condition}`);
  }
}

/** The events of that name from now on. */
export function collect(client, name) {
  const events = [];
  client.on(name, (event) => events.push(event));
  return events;
}

export function near(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}

export class Harbour {
  http = '127.0.0.1:0';
  log = '';

  constructor(test) {
    this.clients = [];
    this.folder = mkdtempSync(`${tmpdir()}/seaway-`);
    this.key = `${this.folder}/key`;
    seaway('token', '--new-key', this.key);
    test.after(async () => {
      this.clients.forEach((client) => client.close());
      await this.stop('SIGKILL');
      rmSync(this.folder, {recursive: true});
    });
  }

  /** With no key, so that a client is a guest. */
  static open(test) {
    return new Harbour(test).start('world.yaml');
  }

  /** With a key, and an admin who has joined. */
  static async withAdmin(test, world = 'world.yaml') {
    const harbour = new Harbour(test);
    await harbour.start(world, '--key-file', harbour.key);
    return {harbour, admin: await harbour.join({token: harbour.token('--role', 'admin')})};
  }

  /** After a stop, it has the same address. */
  async start(...words) {
    this.process = spawn(`${process.env.SEAWAY_BUILD}/seawayd`,
      [...words, '--threads', '1', '--listen', '127.0.0.1:0', '--http', this.http]);
    this.process.stderr.on('data', (text) => this.log += text);
    this.exited = once(this.process, 'exit');
    for await (const line of createInterface(this.process.stdout)) {
      if (line.startsWith('listening on ')) {
        this.address = line.slice('listening on '.length);
      } else if (line.startsWith('http on ')) {
        this.http = line.slice('http on '.length);
        this.url = `ws://${this.http}/connect`;
        return this;
      }
    }
    throw new Error(`seawayd did not start: ${this.log}`);
  }

  async stop(signal = 'SIGTERM') {
    this.process?.kill(signal);
    await this.exited;
  }

  token(...words) {
    return seaway('token', '--key-file', this.key, ...words);
  }

  ctl(...words) {
    return seaway('ctl', '--server', this.address, ...words);
  }

  async join(options) {
    const client = await connect(this.url, options);
    this.clients.push(client);
    return client;
  }

  /** A player, once it has its boat. */
  async play(options) {
    const client = await this.join(options);
    const boat = await until(client, () => client.body(client.steerable()[0] ?? 0));
    return {client, boat};
  }
}
