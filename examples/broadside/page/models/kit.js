// Builds a model in code from simple solids, as one geometry with a colour at each corner.

import {
  BoxGeometry, BufferGeometry, CanvasTexture, Color, CylinderGeometry, DoubleSide, Euler,
  Float32BufferAttribute, Matrix4, Mesh, MeshStandardMaterial, Quaternion, SRGBColorSpace,
  SphereGeometry, TorusGeometry, Vector3,
} from 'three';

/** @typedef {import('three').ColorRepresentation} Paint */
/** @typedef {readonly number[]} Point */

export const OAK = 0x8a5a2e;
export const DARK_OAK = 0x4a2c17;
export const IRON = 0x1d1f24;
export const BRASS = 0xe0a936;
export const CANVAS = 0xf1e6cc;

export const PAINTED =
  new MeshStandardMaterial({vertexColors: true, roughness: 0.7, side: DoubleSide});
export const GLOWING =
  new MeshStandardMaterial({color: 0, emissive: 0xffb545, emissiveIntensity: 4});

const vector = (/** @type {Point} */ point) => new Vector3().fromArray(point);

/** @type {(hue: number, lightness?: number) => Color} */
export const colorOfHue = (hue, lightness = 0.4) =>
  new Color().setHSL(hue / 360, 0.62, lightness, SRGBColorSpace);

/** The same numbers from 0 to 1 on every page. */
export const sequence = (/** @type {number} */ seed) => () =>
  (seed = seed * 16807 % 2147483647) / 2147483647;

/** @type {(geometry: BufferGeometry, material?: import('three').Material) => Mesh} */
export const solid = (geometry, material = PAINTED) =>
  Object.assign(new Mesh(geometry, material), {castShadow: true, receiveShadow: true});

/**
 * Makes a thing when it is first asked for.
 * @template T
 * @param {() => T} make
 */
export function once(make) {
  /** @type {T | undefined} */
  let made;
  return () => made ?? (made = make());
}

/** @type {(side: number, paint: (pen: CanvasRenderingContext2D) => void) => CanvasTexture} */
export function painting(side, paint) {
  const canvas = Object.assign(document.createElement('canvas'), {width: side, height: side});
  paint(/** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d')));
  return Object.assign(new CanvasTexture(canvas), {colorSpace: SRGBColorSpace, anisotropy: 4});
}

export class Kit {
  constructor() {
    /** @type {Record<'position' | 'normal' | 'color', number[]>} */
    this.arrays = {position: [], normal: [], color: []};
  }

  /** @type {(geometry: BufferGeometry, paint: Paint, at?: Point, turn?: Point) => Kit} */
  add(geometry, paint, at = [0, 0, 0], [x, y, z] = [0, 0, 0]) {
    const {position, normal} = (geometry.index ? geometry.toNonIndexed() : geometry)
      .applyMatrix4(new Matrix4().makeRotationFromEuler(new Euler(x, y, z)).setPosition(vector(at)))
      .attributes;
    const color = new Color(paint);
    for (let i = 0; i < position.count; i++) {
      this.arrays.position.push(position.getX(i), position.getY(i), position.getZ(i));
      this.arrays.normal.push(normal.getX(i), normal.getY(i), normal.getZ(i));
      this.arrays.color.push(color.r, color.g, color.b);
    }
    return this;
  }

  /** @type {(size: Point, paint: Paint, at?: Point, turn?: Point) => Kit} */
  box(size, paint, at, turn) {
    return this.add(new BoxGeometry(...size), paint, at, turn);
  }

  /** @type {(radius: number, paint: Paint, at?: Point) => Kit} */
  ball(radius, paint, at) {
    return this.add(new SphereGeometry(radius, 10, 7), paint, at);
  }

  /** @type {(radius: number, thickness: number, paint: Paint, at?: Point, turn?: Point) => Kit} */
  ring(radius, thickness, paint, at, turn) {
    return this.add(new TorusGeometry(radius, thickness, 5, 16), paint, at, turn);
  }

  /** @type {(from: Point, to: Point, paint: Paint, radius: number, endRadius?: number) => Kit} */
  rod(from, to, paint, radius, endRadius = radius) {
    const along = vector(to).sub(vector(from));
    const sides = radius < 0.04 ? 4 : radius < 0.4 ? 8 : 16;
    const geometry = new CylinderGeometry(endRadius, radius, along.length(), sides)
      .translate(0, along.length() / 2, 0)
      .applyQuaternion(new Quaternion().setFromUnitVectors(vector([0, 1, 0]), along.normalize()));
    return this.add(geometry, paint, from);
  }

  /**
   * A flat face through three or four corners.
   * @type {(corners: Point[], paint: Paint) => Kit}
   */
  face(corners, paint) {
    const fan = corners.slice(2).flatMap((last, i) => [corners[0], corners[i + 1], last]);
    const geometry = new BufferGeometry().setFromPoints(fan.map(vector));
    geometry.computeVertexNormals();
    return this.add(geometry, paint);
  }

  geometry() {
    const geometry = new BufferGeometry();
    for (const [name, array] of Object.entries(this.arrays)) {
      geometry.setAttribute(name, new Float32BufferAttribute(array, 3));
    }
    return geometry;
  }
}
