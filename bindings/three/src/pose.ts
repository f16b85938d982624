// Carries the joints that the lock uses to it, and back.
import type { Object3D } from "three";
import { WORDS } from "./core.js";
import { writeTransform } from "./rig.js";

const [READ, WRITTEN] = [1, 2];
/** A position and a quaternion. */
const MOVED = 7;

export class Pose {
  private readonly read: number[];
  private readonly written: number[];
  /** For each written joint: what the animation gave it, and what the lock did. */
  private readonly animated: Float32Array;
  private readonly locked: Float32Array;

  /** `uses` has one of `FOOTLOCK_JOINT_*` for each joint, and `first` is the word where the lock's pose starts. */
  constructor(private readonly joints: Object3D[], uses: Uint8Array, readonly first: number) {
    const indices = [...uses.keys()];
    this.read = indices.filter((joint) => uses[joint] >= READ);
    this.written = indices.filter((joint) => uses[joint] === WRITTEN);
    this.animated = new Float32Array(MOVED * this.written.length);
    this.locked = new Float32Array(MOVED * this.written.length).fill(NaN);
  }

  take(floats: Float32Array): void {
    for (const joint of this.read) {
      const node = this.joints[joint];
      writeTransform(node.position, node.quaternion, node.scale, floats, this.first + WORDS.transform * joint);
    }
    // A mixer writes only what has changed, so anything else still has the last frame's correction in it.
    for (let index = 0; index < this.written.length; index++) {
      const at = this.first + WORDS.transform * this.written[index];
      this.recall(floats, at, MOVED * index, 3);
      this.recall(floats, at + 3, MOVED * index + 3, 4);
    }
  }

  private recall(floats: Float32Array, at: number, own: number, size: number): void {
    let isStale = true;
    for (let axis = 0; axis < size; axis++) isStale &&= floats[at + axis] === this.locked[own + axis];
    for (let axis = 0; axis < size; axis++) {
      if (isStale) floats[at + axis] = this.animated[own + axis];
      else this.animated[own + axis] = floats[at + axis];
    }
  }

  give(floats: Float32Array): void {
    for (let index = 0; index < this.written.length; index++) {
      const node = this.joints[this.written[index]];
      const at = this.first + WORDS.transform * this.written[index];
      for (let word = 0; word < MOVED; word++) this.locked[MOVED * index + word] = floats[at + word];
      node.position.set(floats[at], floats[at + 1], floats[at + 2]);
      node.quaternion.set(floats[at + 3], floats[at + 4], floats[at + 5], floats[at + 6]);
    }
  }
}
