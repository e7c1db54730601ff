// Only type-checked. Each expected error shows that the declarations are not `any`.
import {SeawayError, connect} from 'seaway-client';
import type {Body, Hit, Status} from 'seaway-client';

const client = await connect('ws://127.0.0.1:7448/connect', {token: async () => 'token'});
client.update();
for (const body of client.bodies()) {
  const [x, y, z] = body.position;
  const depth: number = client.height(x, z, {tick: 3}) - y;
  client.steer(body.id, {throttle: depth > body.detail().floodwater ? 1 : 0});
  // @ts-expect-error
  body.position[0] = 1;
}
const mine: Body | undefined = client.body('launch');
const hits: Hit[] = (await client.query('rays', {items: [0, 9, 0, 0, -9, 0], tick: 'seen'})).answers;
client.on('contact', (hit) => hit.impulse + hits.length + (mine?.id ?? 0));
client.on('error', (error): Status => error instanceof SeawayError ? error.status : 'closed');
// @ts-expect-error
client.on('splash', (splash) => splash.impulse);
// @ts-expect-error
client.steer(1, {throtle: 1});
client.close();
