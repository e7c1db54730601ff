// A client of a Seaway server. docs/browsers.md is its manual.
//
// Units are metres, kilograms and seconds. Space is right-handed with y up, and a bow points along
// +x. A time is a number of ticks, and may have a fraction. An ID is a whole number below 2^53, so
// keep it out of 32-bit arrays and bit operations; where there is no such thing, the ID is 0.

export type Vector = [x: number, y: number, z: number];
export type Quaternion = [x: number, y: number, z: number, w: number];
export type Numbers = ArrayLike<number>;

/** Why something failed. All are the C library's but `closed`, which follows `client.close()`. */
export type Status =
  | 'invalid' | 'limit' | 'not_found' | 'exists' | 'no_memory' | 'io' | 'malformed' | 'version'
  | 'revision' | 'diverged' | 'too_late' | 'out_of_window' | 'not_ready' | 'unreachable'
  | 'timed_out' | 'shutdown' | 'server_full' | 'forbidden' | 'token_required' | 'token_expired'
  | 'token_forged' | 'token_reused' | 'rate_limited' | 'query_limited' | 'backlog'
  | 'handshake_abandoned' | 'solver' | 'kicked' | 'replaced' | 'wrong_match' | 'unsupported'
  | 'match_ended' | 'closed';

export class SeawayError extends Error {
  constructor(status: Status, message: string);
  readonly status: Status;
}

export type Role = 'observer' | 'player' | 'admin';

export interface ConnectOptions {
  /** For a server with a key. A function is asked again whenever the token has expired. */
  token?: string | (() => string | Promise<string>);
  /** The highest role that it wants. */
  role?: Role;
  /** Whether to join again after a loss; true. */
  reconnect?: boolean;
  /** Whether a page that is reloaded joins as the same client, and so as the same player; false. */
  remember?: boolean;
  /** Of silence, after which the connection counts as lost; 5,000. */
  timeoutMs?: number;
  /** How far away bodies are in view; 1,000. */
  radius?: number;
  /** For snapshots, in bits a second; 128,000. */
  budget?: number;
  /** How many bodies this client steps itself; any number. */
  maxPredicted?: number;
  /** Predict nothing, and take snapshots of poses. */
  plain?: boolean;
  /** Gives up joining. */
  signal?: AbortSignal;
  /** Told the share of the world that has arrived, from 0 to 1. */
  onProgress?: (loaded: number) => void;
  /** Where seaway.wasm is, or its bytes, if it does not lie beside the package's index.js. */
  wasm?: string | URL | BufferSource;
}

/** Resolves once the world and all that is in view have arrived, or rejects with a SeawayError. */
export function connect(url: string | URL, options?: ConnectOptions): Promise<Client>;

/** Always rejects, with the status `unsupported`: here the world comes from the server. */
export function loadWorld(path: string, options?: Pick<ConnectOptions, 'wasm'>): Promise<never>;

/** The release, such as "1.1.0". */
export const version: string;

/** The text of seaway.glsl, which moves a vertex as the server does. `Client.uniforms` feeds it. */
export const waterShader: string;

// Bodies

export type Value = number | string | boolean;

/** A holder's values by name. It has no prototype, and is kept up to date in place. */
export type Values = Readonly<Record<string, Value | undefined>>;

/** Each runs from -1 to 1. */
export interface Controls {
  throttle: number;
  /** Positive turns the bow to starboard, which is +z. */
  rudder: number;
  /** 0 hauls the sails in, and 1 lets them out. */
  sheet: number;
  /** A person's wish, in the world's axes or its carrier's. */
  moveX: number;
  moveY: number;
  moveZ: number;
  aux1: number;
  aux2: number;
}

/** One object stands for a body while it is in view. Each update rewrites it, arrays included. */
export interface Body {
  readonly id: number;
  /** "" if it has none. */
  readonly name: string;
  /** Its model's name. */
  readonly model: string;
  /** Where to draw it. */
  readonly position: Readonly<Vector>;
  readonly rotation: Readonly<Quaternion>;
  readonly velocity: Readonly<Vector>;
  /** In rad/s about the world's axes. */
  readonly spin: Readonly<Vector>;
  readonly values: Values;
  /** False once it has left the view or the world. */
  readonly inView: boolean;
  /** It appeared or jumped since the update before. */
  readonly teleported: boolean;
  /** This client steps it. */
  readonly predicted: boolean;
  /** The server has confirmed that `state` has its very bits. */
  readonly exact: boolean;
  /** This client steers it. */
  readonly steered: boolean;
  /** It is drawn with a steered body, ahead of the rest. */
  readonly ahead: boolean;
  /** The share of its volume that is under water. */
  readonly submerged: number;
  /** All else that is known of it. Each call rewrites and returns one object for this body. */
  detail(): BodyDetail;
}

export type ChannelKind = 'axis' | 'angle' | 'button';

export interface BodyDetail {
  /** The tick of `state`. */
  tick: number;
  /** With no smoothing. */
  state: {position: Vector, rotation: Quaternion, velocity: Vector, spin: Vector};
  controls: Controls;
  motion: 'dynamic' | 'kinematic' | 'static' | 'disabled';
  mode: 'land' | 'wading' | 'swimming';
  footing: 'none' | 'ground' | 'ladder' | 'ledge';
  /** The moving body that a person stands on, climbs or has jumped from. */
  deck: number;
  /** The body that it rides on. */
  carrier: number;
  mass: number;
  /** World y of the surface under it, or NaN. */
  waterline: number;
  /** In kg. */
  floodwater: number;
  /** Volumes are in m3. `level` is the world y of the surface, or NaN while it is dry. */
  interiors: {name: string, capacity: number, volume: number, level: number}[];
  /** `at` is in the body's frame. `to` is another interior's index, or -1 for the outside. */
  holes: {at: Vector, area: number, interior: number, to: number}[];
  /** An axis from -1 to 1, an angle in degrees, or a button's count, which is odd while down. */
  channels: Record<string, number>;
  /** What each propeller has spooled to; empty if none spools. */
  throttles: number[];
  /** The share of each sail that is set; empty if none has a hoist. */
  sails: number[];
  /** In degrees; empty if no part has a `steer_time`. */
  propellerAngles: number[];
  foilAngles: number[];
}

export type JointKind = 'fixed' | 'ball' | 'hinge' | 'rope';

export interface Joint {
  id: number;
  kind: JointKind;
  /** The second is 0 for a joint to the world. */
  bodies: [number, number];
  length: number;
  /** On the bodies as they are drawn. */
  ends: [Vector, Vector];
}

// Content. All of it is copied out once, and is the caller's to keep.

export interface Mesh {
  /** x, y and z of each. */
  vertices: Float32Array;
  /** Three vertices for each, anticlockwise from outside. */
  triangles: Uint32Array;
}

export interface Shape {
  kind: 'box' | 'sphere' | 'capsule' | 'cylinder' | 'convex';
  sensor: boolean;
  at: Vector;
  rotation: Quaternion;
  /** A box's half sides; or the radius, and then half the straight part, which lies along y. */
  size: Vector;
  /** Of a convex shape; otherwise null. */
  mesh: Mesh | null;
}

/** In its own frame. A `control` is the name of an axis or a channel, as in the world file. */
export interface Model {
  /** Its content ID in hex. An edited model has another, and is another object. */
  id: string;
  name: string;
  /** What the world file says to draw for it, or "". */
  artwork: string;
  mass: number;
  centerOfMass: Vector;
  min: Vector;
  max: Vector;
  shapes: Shape[];
  /** What displaces water: the union of the solid shapes, perhaps reduced. */
  hull: Mesh | null;
  /** Whether it is a person who walks. */
  walks: boolean;
  pontoons: {at: Vector, radius: number}[];
  propellers: {at: Vector, direction: Vector, radius: number, steer: number, control: string}[];
  foils: {at: Vector, area: number, normal: Vector, hinge: Vector, steer: number,
    control: string}[];
  sails: {at: Vector, area: number, angles: [number, number], control: string}[];
  interiors: {name: string, min: Vector, max: Vector, open: boolean}[];
  ladders: {bottom: Vector, top: Vector, side: Vector, width: number}[];
  channels: {name: string, kind: ChannelKind, start: number}[];
}

/**
 * The first height lies at (min.x, min.z) and the last at (max.x, max.z), and rows advance along z.
 * Cell (c, r) is split from (c + 1, r) to (c, r + 1). Beyond the grid its edges continue.
 */
export interface Terrain {
  columns: number;
  rows: number;
  min: Vector;
  max: Vector;
  /** World y. */
  heights: Float32Array;
}

export interface Water {
  id: number;
  name: string;
  /** The last three hold no water, but act on the others. */
  kind: 'ocean' | 'lake' | 'pool' | 'river' | 'current' | 'island' | 'dry';
  /** As it was defined, with no tide. */
  level: number;
  /** NaN where it reaches the terrain. */
  bed: number;
  /** Points (x, z); empty if it has no edge. */
  outline: [number, number][];
  path: {at: Vector, width: number, depth: number, speed: number}[];
}

/** A square of the world as a mesh needs it. The waves are left to the shader. */
export interface Tile {
  /** Along each side of the square. */
  cells: number;
  /** Samples beyond each edge. */
  apron: number;
  /** Samples along each side: cells + 1 + 2 * apron. Rows advance along z. */
  side: number;
  /** World y; -Infinity with no terrain. */
  ground: Float32Array;
  layers: TileLayer[];
}

export interface TileLayer {
  /** Whose uniforms move it; 0 for a layer with no waves. */
  water: number;
  /** The shader's `sw_level()` when it was sampled. */
  base: number;
  /** Five for each: the still level (NaN if dry), depth, share of the waves, flow x and flow z. */
  samples: Float32Array;
}

// The water

export interface At {
  /** The render time, unless given. */
  tick?: number;
  /** The only water to answer for, by ID or name. */
  water?: number | string;
}

export interface Sample {
  /** World y of the surface; NaN where there is no water. */
  height: number;
  /** World y of the bed or the dry ground; -Infinity where it is bottomless. */
  bed: number;
  normal: Vector;
  velocity: Vector;
  density: number;
  water: number;
  wet: boolean;
  /** Its time is not settled, so it may yet change. */
  provisional: boolean;
}

export interface Hit {
  kind: 'nothing' | 'water' | 'terrain' | 'body' | 'interior';
  body: number;
  water: number;
  position: Vector;
  normal: Vector;
  distance: number;
  wet: boolean;
  provisional: boolean;
  /** `position` in the frame of `body`, if a query asked for `details`. */
  localPoint?: Vector;
}

export interface Shot {
  from: Numbers;
  to: Numbers;
  /** 0, the default, is a ray. */
  radius?: number;
  /** A body to leave out. */
  ignore?: number;
}

export interface RipplesOptions {
  side?: number;
  spacing?: number;
  speed?: number;
  halfLife?: number;
  stepRate?: number;
  maxEvents?: number;
  water?: number;
}

/** Rings from the splashes and wakes in view, for looks. Updates feed and step it. */
export interface Ripples {
  readonly side: number;
  readonly spacing: number;
  /** World x and z of the first height, as of the last `read`. */
  readonly min: readonly [number, number];
  /** Centres the window. Ripples stay where they are in the world. */
  scroll(x: number, z: number): void;
  /** Rewrites and returns one array of side x side heights. Rows advance along z. */
  read(): Float32Array;
  close(): void;
}

// Events

export interface BodyEvent {
  kind: string;
  tick: number;
  body: number;
  position: Vector;
}

export interface WaterEvent extends BodyEvent {
  water: number;
}

export interface SurfaceEvent extends WaterEvent {
  speed: number;
  radius: number;
}

export interface TouchEvent extends BodyEvent {
  /** 0 for the ground. */
  other: number;
  speed: number;
  impulse: number;
  /** From `other` towards `body`. */
  normal: Vector;
  /** `position` in the frames of `body` and `other`. */
  localPoints: [Vector, Vector];
}

export interface Message {
  name: string;
  /** The bytes as UTF-8. */
  text: string;
  data: Uint8Array;
  tick: number;
}

export type Holder = 'world' | 'body' | 'player';

export interface ValueChange {
  holder: Holder;
  id: number;
  name: string;
  /** Undefined if it was removed. */
  value: Value | undefined;
}

/** It is `joined` once all that is in view has arrived. After a loss it is `connecting` again. */
export type State = 'connecting' | 'loading' | 'joined' | 'closed';

export interface Events {
  state: State;
  /** The share of the world that has arrived, as it joins again. */
  progress: number;
  /** The models, waters or terrain have changed: ask for them again. */
  world: undefined;
  /** A body came into view. Those that are there already are in `bodies()`. */
  appear: Body;
  vanish: Body;
  value: ValueChange;
  message: Message;
  /** A refusal that answers no promise, such as of controls for a body that is not this player's. */
  error: SeawayError;

  enter: SurfaceEvent;
  exit: SurfaceEvent;
  splash: SurfaceEvent;
  wake: SurfaceEvent;
  lost: BodyEvent;
  joint_broken: BodyEvent & {joint: number};
  joint_split: BodyEvent & {joint: number};
  cannot_float: BodyEvent;
  contact: TouchEvent;
  contact_end: TouchEvent;
  sensor_enter: TouchEvent;
  sensor_exit: TouchEvent;
  flooding: WaterEvent & {interior: number};
  capsized: WaterEvent;
  sunk: WaterEvent;
}

// Requests

export interface Pose {
  id: number;
  name: string;
  model: string;
  position: Vector;
  rotation: Quaternion;
  velocity: Vector;
  spin: Vector;
  disabled: boolean;
}

export type Fields = Record<string, unknown>;

/** The answer to one item of each kind of query. */
export interface Answers {
  heights: number;
  columns: Sample;
  points: Sample;
  displace: Vector;
  immersions: number;
  water_rays: Hit;
  wave_bounds: number;
  wind: Vector;
  rays: Hit;
  point_tests: Hit;
  body: Fields;
  joints: Fields;
  status: Fields;
  clients: Fields;
  sweeps: Hit;
  overlaps: Hit;
  poses: Pose;
  bodies: Pose;
}

export interface Query {
  /** Flat: x, z of each column; x, y, z of each point; from and to of each ray; or bodies' IDs. */
  items?: Numbers;
  /** A time, or what this client sees as it asks. The server's latest, unless given. */
  tick?: number | 'seen';
  /** For an admin: whose claim `tick` is, or who has seen. */
  player?: number;
  /** Ticks before the latest. */
  ago?: number;
  /** The only water to answer for, or the body to inspect. */
  name?: string;
  /** The body to leave out, or to inspect. */
  body?: number;
  radius?: number;
  height?: number;
  details?: boolean;
  /** With `radius` and `height`, the volume of `overlaps`. */
  at?: Numbers;
  rotation?: Numbers;
  box?: Numbers;
}

export interface Reply<Answer> {
  /** What it was answered for. */
  tick: number;
  provisional: boolean;
  answers: Answer[];
}

export interface Statistics {
  bodies: number;
  predicted: number;
  snapshots: number;
  snapshotsLost: number;
  /** Of predictions against the server's checksums. */
  checks: number;
  mismatches: number;
  eventsDropped: number;
  bytesSent: number;
  bytesReceived: number;
  /** The size of this client's WebAssembly memory. */
  memoryBytes: number;
}

export interface Client {
  readonly state: State;
  /** Why the connection last ended; null while it is joined. */
  readonly error: SeawayError | null;
  readonly player: number;
  readonly role: Role;
  /** How many times it has joined. */
  readonly joins: number;
  readonly roundTripMs: number;
  readonly tickRate: number;
  /** The moment that bodies are posed for. */
  readonly renderTick: number;
  readonly serverTick: number;

  /**
   * Receives, advances the bodies, sends, and then calls the listeners. Call it once in each frame.
   * When frames stop, as in a hidden tab, the client does so by itself.
   */
  update(): void;
  /** Returns a function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void;
  /** Leaves, and frees all. Bodies keep what they last showed. */
  close(): void;
  /** Replaces the token. A client that was refused tries again with it. */
  setToken(token: string): void;
  statistics(): Statistics;

  /** The bodies in view, in one array that each update rewrites. */
  bodies(): readonly Body[];
  body(idOrName: number | string): Body | undefined;
  /** The joints between them. Each call rewrites and returns the same array and objects. */
  joints(): readonly Joint[];
  /** The IDs of the bodies that this player was given to steer. */
  steerable(): readonly number[];
  /** Sets the centre of interest, which is otherwise what it steers. */
  lookFrom(x: number, y: number, z: number): void;

  /** Holds these controls until the next call, and centres the rest. Null lets go of the body. */
  steer(id: number, controls: Partial<Controls> | null): void;
  /**
   * Holds these channels by name: an axis from -1 to 1, an angle in degrees, or whether a button is
   * down. Others stay as they are. Each press counts, also one released before the next update.
   */
  setChannels(id: number, channels: Readonly<Record<string, number | boolean>>): void;

  /** The world's values. */
  readonly values: Values;
  /** The values of each player who has any, by ID. */
  readonly players: ReadonlyMap<number, Values>;
  /**
   * Sends a message to the game. It resolves with the tick in which the game got it; at once, with
   * 0, if it is unreliable. The promise may be ignored: a refusal is an `error` event too.
   * An admin may send it `to` a player, or to all, instead.
   */
  send(name: string, data?: string | Uint8Array,
    options?: {unreliable?: boolean, to?: number | 'all'}): Promise<number>;

  /** World y of the topmost surface, or NaN. These all have the server's bits. */
  height(x: number, z: number, at?: At): number;
  /** The same for many columns: x, z of each. */
  heights(xz: Numbers, at?: At, into?: Float64Array): Float64Array;
  /** The topmost water over a column. */
  sample(x: number, z: number, at?: At, into?: Sample): Sample;
  /** The water that holds a point, or else the nearest below it. */
  sampleAt(x: number, y: number, z: number, at?: At, into?: Sample): Sample;
  /** Where the waves carry the points that rest at these columns: x, y, z of each. */
  displace(xz: Numbers, at?: At, into?: Float64Array): Float64Array;
  /** How far a wave can rise above or sink below the still level there. */
  waveBound(x: number, z: number, at?: At): number;
  /** The wind's velocity. */
  wind(at?: At, into?: Vector): Vector;
  /** World y of the terrain, or -Infinity if there is none. */
  ground(x: number, z: number): number;

  /** The first thing that a shot meets, of the drawn bodies, the water and the terrain. */
  sweep(shot: Shot, into?: Hit): Hit;
  /** The shot to send, so that a rewind query at `tick` meets what `sweep` does. */
  aim(shot: Shot): {from: Vector, to: Vector, radius: number, ignore: number, tick: number};
  /** Asks the server. */
  query<Kind extends keyof Answers>(kind: Kind, query?: Query): Promise<Reply<Answers[Kind]>>;
  /** Changes the world, which takes an admin's token. `id` is that of what it made. */
  command(kind: string, fields?: Fields, options?: {durable?: boolean}):
    Promise<{tick: number, id: number}>;
  /** Sets what a player has of a body: `{steer: true}` unless given. Admins only. */
  grant(player: number, body: number, rights?: {steer?: boolean, see?: boolean}): Promise<void>;

  /** A body's model, or the latest of that name. The same model is always the same object. */
  model(bodyOrName: Body | string): Model;
  /** Fetches what a model's `mesh` shapes collide as; null if it has none. */
  triangles(model: Model): Promise<Mesh | null>;
  terrain(): Terrain | null;
  waters(): readonly Water[];
  /** The square of that size whose least corner is (x, z). */
  tile(x: number, z: number, size: number, at?: At): Tile;
  /**
   * The shader's block `SwWater` for one water, with vertices measured from (originX, originZ),
   * which are best multiples of 512. Without `into`, it rewrites and returns one array for each
   * water. A water that is not there at that time is flat.
   */
  uniforms(water: number | string, originX: number, originZ: number, at?: At, into?: Uint32Array):
    Uint32Array;
  ripples(options?: RipplesOptions): Ripples;
}
