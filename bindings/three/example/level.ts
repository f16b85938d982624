// A floor, a slope up to a deck, and stairs down from it, all along Z.
import { BoxGeometry, DataTexture, Group, MathUtils, Mesh, MeshStandardMaterial, RepeatWrapping } from "three";

const [SLOPE_START, DECK_START, STAIRS_START] = [2, 5, 6.5];
const [RISER, TREAD, STEPS, WIDTH] = [0.17, 0.3, 6, 3];
const DECK = RISER * STEPS;

export function makeLevel(): Group {
  const level = new Group();
  const add = (color: number, [width, height, length]: number[], [y, z]: number[]): Mesh => {
    const block = new Mesh(new BoxGeometry(width, height, length), new MeshStandardMaterial({ color }));
    block.position.set(0, y, z);
    block.receiveShadow = true;
    level.add(block);
    return block;
  };
  const checks = new DataTexture(Uint8Array.from([255, 225, 225, 255].flatMap((grey) => [grey, grey, grey, 255])), 2, 2);
  Object.assign(checks, { wrapS: RepeatWrapping, wrapT: RepeatWrapping, needsUpdate: true }).repeat.set(60, 60);
  Object.assign(add(0xe4e6ea, [60, 1, 60], [-0.5, 0]).material, { map: checks });
  const run = DECK_START - SLOPE_START;
  const slope = add(0xb9c6d8, [WIDTH, 1, Math.hypot(run, DECK)], [DECK / 2, SLOPE_START + run / 2]);
  slope.rotateX(-Math.atan2(DECK, run)).translateY(-0.5);
  add(0xc9d2df, [WIDTH, DECK, STAIRS_START - DECK_START], [DECK / 2, (DECK_START + STAIRS_START) / 2]);
  for (let step = 1; step < STEPS; step++) {
    const height = DECK - RISER * step;
    add(step % 2 ? 0xa9b8cd : 0xc9d2df, [WIDTH, height, TREAD], [height / 2, STAIRS_START + TREAD * (step - 0.5)]);
  }
  level.updateMatrixWorld();
  return level;
}

/** The height of a character's collider, to which stairs are a ramp. */
export function heightAt(x: number, z: number): number {
  const [up, down] = [MathUtils.inverseLerp(SLOPE_START, DECK_START, z), MathUtils.inverseLerp(STAIRS_START + TREAD * (STEPS - 0.5), STAIRS_START - TREAD / 2, z)];
  return Math.abs(x) > WIDTH / 2 ? 0 : DECK * MathUtils.clamp(Math.min(up, down), 0, 1);
}
