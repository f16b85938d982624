// A model's joints and skin, as footlock is told of them.
import { type AnimationClip, Matrix4, Object3D, type Quaternion, SkinnedMesh, Vector3 } from "three";
import { sampled } from "./clips.js";
import { type Arena, type Core, WORDS } from "./core.js";

/** As much of three-vrm's `VRM` as is needed. */
export interface VrmLike {
  scene: Object3D;
  humanoid: {
    normalizedHumanBonesRoot: Object3D;
    humanBones: object;
    getNormalizedBoneNode(name: never): Object3D | null;
    getRawBoneNode(name: never): Object3D | null;
  };
}

/** Knees are measured on about this many frames of the clips. */
const SAMPLES = 120;

export function writeTransform(position: Vector3, rotation: Quaternion, scale: Vector3, into: Float32Array, at: number): void {
  into[at] = position.x;
  into[at + 1] = position.y;
  into[at + 2] = position.z;
  into[at + 3] = rotation.x;
  into[at + 4] = rotation.y;
  into[at + 5] = rotation.z;
  into[at + 6] = rotation.w;
  into[at + 7] = scale.x;
  into[at + 8] = scale.y;
  into[at + 9] = scale.z;
}

export class Rig {
  /** What the game moves about. */
  readonly model: Object3D;
  /** Parents first. The first stands for the size that the model had in the world, so that the rig is in metres. */
  readonly joints: Object3D[] = [new Object3D()];
  readonly rest: Float32Array;
  readonly handle: number;
  /** The hip, knee, ankle and toe of each leg, as indices of joints. A toe may be -1. */
  readonly legs: number[][];

  constructor(private readonly core: Core, subject: Object3D | VrmLike, clips: AnimationClip[]) {
    const { scene, humanoid } = (subject ?? {}) as Partial<VrmLike>;
    this.model = scene ?? (subject as Object3D);
    if (!this.model?.isObject3D) throw new TypeError("footlock: the model is not an Object3D or a VRM");
    this.model.updateWorldMatrix(true, true);
    this.model.getWorldScale(this.joints[0].scale);

    // A VRM is animated through a second skeleton, which has a twin for each bone that matters.
    const twins = new Map<Object3D | null, Object3D | null>();
    for (const name of Object.keys(humanoid?.humanBones ?? {}) as never[]) {
      twins.set(humanoid?.getRawBoneNode(name) ?? null, humanoid?.getNormalizedBoneNode(name) ?? null);
    }
    const add = (node: Object3D | null): void => {
      if (!node || node === this.model || this.joints.includes(node)) return;
      add(node.parent);
      this.joints.push(node);
    };
    if (humanoid) twins.forEach(add);
    else this.model.traverse((node) => "isBone" in node && add(node));
    this.rest = new Float32Array(WORDS.transform * this.joints.length);
    this.joints.forEach((it, index) => writeTransform(it.position, it.quaternion, it.scale, this.rest, WORDS.transform * index));

    const named = (name: string): number => this.joints.indexOf(humanoid?.getNormalizedBoneNode(name as never) as Object3D);
    const legs = humanoid ? ["left", "right"].flatMap((side) => ["UpperLeg", "LowerLeg", "Foot", "Toes"].map((bone) => named(side + bone))) : [];
    this.handle = core.briefly((arena) => this.make(arena, legs, clips));
    try {
      core.briefly((arena) => this.giveSkin(arena, twins));
      this.legs = core.briefly((arena) => {
        const leg = arena.words(WORDS.leg);
        return Array.from({ length: core.c.footlock_rig_leg_count(this.handle) }, (_, index) => {
          core.check(core.c.footlock_rig_leg(this.handle, index, 4 * leg));
          return [...core.ints.subarray(leg, leg + WORDS.leg)];
        });
      });
    } catch (error) {
      this.free();
      throw error;
    }
  }

  free(): void {
    this.core.c.footlock_rig_free(this.handle);
  }

  private make(arena: Arena, legs: number[], clips: AnimationClip[]): number {
    const joints = arena.words(WORDS.joint * this.joints.length);
    this.joints.forEach((joint, index) => {
      const [name, at] = [arena.text(joint.name), joints + WORDS.joint * index];
      this.core.ints.set([4 * name, index ? Math.max(this.joints.indexOf(joint.parent as Object3D), 0) : -1], at);
      this.core.floats.set(this.rest.subarray(WORDS.transform * index, WORDS.transform * (index + 1)), at + 2);
    });
    const frames = Math.ceil(SAMPLES / Math.max(clips.length, 1));
    const samples = clips.flatMap((clip) => [...sampled(this, clip, frames + 1).poses]);
    const [sampleCount, givenLegs] = [samples.length / this.rest.length, arena.ints(legs)];
    const info = arena.ints([4 * joints, this.joints.length, 4 * givenLegs, legs.length / WORDS.leg, 4 * arena.floats(samples), sampleCount, 0, 0]);
    this.core.floats[info + 7] = 1;
    return arena.handle((out) => this.core.c.footlock_rig_new(4 * info, out));
  }

  /** Gives each vertex in the space of the joint that moves it most. */
  private giveSkin(arena: Arena, twins: Map<Object3D | null, Object3D | null>): void {
    const [joints, places, place] = [[] as number[], [] as number[], new Vector3()];
    this.model.traverse((mesh) => {
      if (!(mesh instanceof SkinnedMesh)) return;
      const { position, skinIndex, skinWeight } = (mesh as SkinnedMesh).geometry.attributes;
      const slots = mesh.skeleton.bones.map((bone, slot) => {
        const joint = twins.get(bone) ?? bone;
        const jointFromBone = new Matrix4().copy(joint.matrixWorld).invert().multiply(bone.matrixWorld);
        return { joint: this.joints.indexOf(joint), jointFromMesh: jointFromBone.multiply(mesh.skeleton.boneInverses[slot]).multiply(mesh.bindMatrix) };
      });
      for (let vertex = 0; vertex < position.count; vertex++) {
        const heaviest = [1, 2, 3].reduce((a, b) => (skinWeight.getComponent(vertex, b) > skinWeight.getComponent(vertex, a) ? b : a), 0);
        const { joint, jointFromMesh } = slots[skinIndex.getComponent(vertex, heaviest)];
        if (joint < 0) continue;
        joints.push(joint);
        places.push(0, ...place.fromBufferAttribute(position, vertex).applyMatrix4(jointFromMesh));
      }
    });
    const vertices = arena.floats(places);
    joints.forEach((joint, index) => (this.core.ints[vertices + WORDS.vertex * index] = joint));
    this.core.check(this.core.c.footlock_rig_set_skin(this.handle, 4 * vertices, joints.length));
  }
}
