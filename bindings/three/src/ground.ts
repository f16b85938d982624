// Answers the lock's rays.
import { Matrix3, type Object3D, Raycaster, Vector3 } from "three";

export interface GroundHit {
  /** From the ray's origin, in metres. */
  distance: number;
  /** In world space. */
  normal: { x: number; y: number; z: number };
}

/** Finds the first surface straight down from `origin`, within `length` metres. It must not keep `origin`. */
export type GroundCallback = (origin: Vector3, length: number) => GroundHit | null | undefined;

/** What the feet stand on: meshes to cast rays at, or a question for your physics. */
export type Ground = Object3D | Object3D[] | GroundCallback;

const DOWN = new Vector3(0, -1, 0);
const [normal, turn] = [new Vector3(), new Matrix3()];

export function cast(ground: Ground, raycaster: Raycaster, origin: Vector3, length: number): GroundHit | null | undefined {
  if (typeof ground === "function") return ground(origin, length);
  raycaster.set(origin, DOWN);
  raycaster.far = length;
  const hits = Array.isArray(ground) ? raycaster.intersectObjects(ground) : raycaster.intersectObject(ground);
  // Lines and sprites have no face to stand on.
  const hit = hits.find((it) => it.face);
  if (!hit?.face) return null;
  normal.copy(hit.face.normal).applyNormalMatrix(turn.getNormalMatrix(hit.object.matrixWorld));
  return { distance: hit.distance, normal: normal.y < 0 ? normal.negate() : normal };
}
