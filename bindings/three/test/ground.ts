import { type Object3D, Raycaster, Vector3 } from "three";

/** How far `point` is over the `level`, which is looked for from `above` metres higher. */
export function cast(level: Object3D, point: Vector3, above = 0.1): number {
  const hits = new Raycaster(point.clone().setY(point.y + above), new Vector3(0, -1, 0)).intersectObject(level);
  return (hits.find((hit) => hit.face)?.distance ?? Infinity) - above;
}
