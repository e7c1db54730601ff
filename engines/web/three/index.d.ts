// Draws a client's world with three.js. docs/three.md is its manual.

import type {
  DirectionalLight, Group, HemisphereLight, Intersection, MeshStandardMaterial, Object3D,
  PerspectiveCamera, Scene, Vector3, WebGLRenderer,
} from 'three';
import type {Body, Client, Model} from '../index.js';

/** Colours are linear red, green and blue, and may be brighter than 1. */
export interface Look {
  sunlight: number[];
  skylight: number[];
  zenith: number[];
  horizon: number[];
  /** The distance at which haze leaves 37% of a thing's own colour. */
  visibility: number;
}

export interface Box {
  min: readonly number[];
  max: readonly number[];
}

/** What stands for one body. */
export interface BodyVisual {
  /** In the model's frame. The view adds, poses and removes it. */
  object: Object3D;
  /** Called in each update, once it is posed. */
  update?(body: Body): void;
  /** Called when the body has left the view, or has another model. */
  dispose?(): void;
  /** The boxes that are drawn dry or flooded, in the order of the model's own. Null skips one. */
  interiors?: readonly (Box | null)[];
}

/** Null draws nothing for that body. */
export type ModelFactory = (body: Body, model: Model) => Object3D | BodyVisual | null;

/** `low` shows only the sky in the water, and so draws the scene once and not twice. */
export type Quality = 'high' | 'low';

export interface ViewOptions {
  /** By the model's name. Any other model is drawn from its shapes. */
  models?: Readonly<Record<string, ModelFactory>>;
  /** `high`. */
  quality?: Quality;
  /** Whether to keep the scene's fog in step with the weather; true. */
  fog?: boolean;
}

export class SeawayView {
  /** Adds itself to the scene. */
  constructor(client: Client, renderer: WebGLRenderer, scene: Scene, options?: ViewOptions);

  /** Hide any of these to draw your own. */
  readonly sky: Object3D;
  readonly sea: Group;
  readonly terrain: Group;
  readonly bodies: Group;
  readonly ropes: Group;
  readonly sun: DirectionalLight;
  readonly skylight: HemisphereLight;

  quality: Quality;
  /** Towards the sun. */
  readonly sunDirection: Vector3;
  /** The two looks that `gloom` blends. Change them freely. */
  readonly fair: Look;
  readonly storm: Look;
  /** From 0 for `fair` to 1 for `storm`. Null, the default, follows the wind and the waves. */
  gloom: number | null;
  /** 0.04. */
  ropeRadius: number;
  readonly ropeMaterial: MeshStandardMaterial;
  /** Whether ground or water in sight is still coarser than it will be. */
  readonly loading: boolean;

  /** Call it after `client.update()` and moving the camera, and just before rendering. */
  update(camera: PerspectiveCamera): void;
  /** Leaves foam on the water, as a splash or a wake of that radius and speed does by itself. */
  addFoam(x: number, z: number, radius: number, speed: number): void;
  /** What a factory made for a body, if any. */
  objectOf(body: Body): Object3D | undefined;
  /** The body that a Raycaster met in `bodies`. */
  bodyOf(intersection: Intersection): Body | undefined;
  /** Leaves the scene, and frees what it made. */
  dispose(): void;
}
