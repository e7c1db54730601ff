// The other side of ../glue. A pointer is a number, and so is a C bool that is returned.

/** A row of one of the C tables. */
export interface Field {
  /** Its address. */
  row: number;
  /** These two are in camelCase. */
  key: string;
  fileKey: string;
  type: 'bool' | 'axis' | 'i32' | 'unsigned' | 'f32' | 'f64' | 'enum' | 'id' | 'hash' | 'name'
    | 'text' | 'struct' | 'inline' | 'option' | 'list';
  offset: number;
  /** Bytes in one item. */
  unit: number;
  capacity: number;
  /** Of the number of items in use, or -1. */
  countOffset: number;
  /** The bits of a bool. */
  mask: number;
  hidden: number;
  choices: string[];
  schema: Schema | null;
}

export interface Schema {
  address: number;
  size: number;
  fields: Field[];
}

/** A kind of event, query or command. */
export interface Kind {
  kind: number;
  name: string;
  schema: Schema;
}

export interface Layout {
  maxTick: number;
  axisFull: number;
  uniformCount: number;
  tile: {cells: number, apron: number, side: number};
  statuses: Record<number, import('../index.js').Status>;
  structs: Record<string, Schema>;
  /** By kind; null for those that only a game's server has. */
  events: (Kind | null)[];
  queries: (Kind & {numbers: number})[];
  commands: Kind[];
}

export interface Frame {
  state: import('../index.js').State;
  role: import('../index.js').Role;
  lastLoss: number;
  joins: number;
  player: number;
  tickRate: number;
  roundTripMs: number;
  loaded: number;
  why: string;
  renderTick: number;
  serverTick: number;
  content: number;
  bodies: number;
  bodyCount: number;
  events: number;
  eventCount: number;
  changes: number;
  changeCount: number;
  steerable: number;
  steerableCount: number;
}

export interface Hooks {
  send(peer: number, bytes: Uint8Array, reliable: boolean): boolean;
  disconnect(peer: number): void;
}

export type Exports = {memory: WebAssembly.Memory} & Record<
  | '_initialize' | 'describe' | 'noteStated' | 'isRequired' | 'setNumber' | 'setName'
  | 'checkStated'
  | 'errorText' | 'room' | 'loadWorld' | 'options' | 'create' | 'destroy' | 'setToken' | 'received'
  | 'instance'
  | 'lost' | 'peerUrl' | 'update' | 'nextMessage' | 'statistics'
  | 'bodyName' | 'bodyModel' | 'bodyDetail' | 'findBody' | 'nextJoint' | 'lookFrom' | 'setAxis'
  | 'steer' | 'findChannel' | 'setChannels'
  | 'findWater' | 'height' | 'heights' | 'displace' | 'column' | 'point' | 'waveBound' | 'wind'
  | 'ground' | 'uniforms' | 'sweep' | 'aim' | 'ripplesOptions' | 'createRipples' | 'destroyRipples'
  | 'scrollRipples' | 'stepRipples' | 'readRipples'
  | 'findModel' | 'triangles' | 'terrain' | 'water' | 'tile'
  | 'ticket' | 'sendMessage' | 'newQuery' | 'query' | 'newCommand' | 'commandValue' | 'command'
  | 'grant' | 'nextReply',
  (...parameters: (number | boolean)[]) => number>;
