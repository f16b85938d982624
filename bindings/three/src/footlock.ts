import { type AnimationMixer, EventDispatcher, type Matrix4, type Object3D, Quaternion, Raycaster, Vector3 } from "three";
import { Contacts, clipsOf } from "./contacts.js";
import { Arena, type Core, WORDS, type WasmSource, load } from "./core.js";
import { type Ground, cast } from "./ground.js";
import { Pose } from "./pose.js";
import { Rig, type VrmLike, writeTransform } from "./rig.js";

export interface FootLockOptions {
  /** Without it, the ground is the level plane that the model stands on. */
  ground?: Ground;
  /** Casts the rays at meshes. Give your own to choose its layers. */
  raycaster?: Raycaster;
  /** The text of a footlock preset. */
  preset?: string;
  /** Where `footlock.wasm` is, if your bundler does not put it beside this module. */
  wasm?: WasmSource;
}

const STATES = ["free", "blending", "locked", "refused"] as const;
export type LockState = (typeof STATES)[number];

/** What the lock did with one foot on the last update. */
export interface Foot {
  readonly ankle: Object3D;
  /** Where its toe is held, or else where that was sent, in world space. */
  readonly toe: Vector3;
  toeState: LockState;
  heelState: LockState;
}

export interface FootLockEvents {
  /** A foot plants. `position` is in world space, and yours to keep. */
  step: { leg: number; position: Vector3 };
}

const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];

/** Holds the feet of one character. The world is in metres, with Y up. */
export class FootLock extends EventDispatcher<FootLockEvents> {
  /** How much of the correction is kept, from 0 to 1. */
  weight = 1;
  /** Frees the feet during a jump. */
  isAirborne = false;
  ground: Ground | undefined;
  /** One for each leg, left before right. */
  readonly feet: readonly Foot[];

  private readonly raycaster: Raycaster;
  private readonly arena: Arena;
  private readonly contacts: Contacts;
  private readonly pose: Pose;
  /** The first word of each struct that a frame needs. */
  private readonly at: { frame: number; contacts: number; reports: number; rays: number; hits: number };
  private hitRoom = 0;
  private lock: number;

  /** Call it while the model is in its rest pose. Clips that the mixer has no action for yet are labelled on first use. */
  static async attach(model: Object3D | VrmLike, mixer: AnimationMixer, options: FootLockOptions = {}): Promise<FootLock> {
    const core = await load(options.wasm ?? new URL("./footlock.wasm", import.meta.url));
    const clips = clipsOf(mixer);
    const lock = new FootLock(core, new Rig(core, model, clips), mixer, options);
    try {
      if (options.preset !== undefined) lock.usePreset(options.preset);
      clips.forEach((clip) => lock.contacts.of(clip));
    } catch (error) {
      lock.dispose();
      throw error;
    }
    return lock;
  }

  private constructor(private readonly core: Core, private readonly rig: Rig, mixer: AnimationMixer, options: FootLockOptions) {
    super();
    const [arena, legs, joints] = [new Arena(core), rig.legs.length, rig.joints.length];
    this.arena = arena;
    this.ground = options.ground;
    this.raycaster = options.raycaster ?? new Raycaster();
    this.contacts = new Contacts(core, rig, mixer);
    this.lock = arena.handle((out) => core.c.footlock_lock_new(rig.handle, out));
    this.at = { frame: arena.words(WORDS.frame), contacts: arena.words(WORDS.contact * legs), reports: arena.words(WORDS.report * legs), rays: arena.words(2), hits: 0 };
    const [first, uses] = [arena.floats(rig.rest), 4 * arena.words(joints)];
    core.check(core.c.footlock_lock_joints(this.lock, uses, joints));
    this.pose = new Pose(rig.joints, new Uint8Array(core.c.memory.buffer, uses, joints), first);
    this.feet = rig.legs.map((leg) => ({ ankle: rig.joints[leg[2]], toe: new Vector3(), toeState: "free", heelState: "free" }));
  }

  /** Corrects the pose. Call it after the mixer's update and after moving the model, and before a VRM's update. */
  update(dt: number): void {
    const { core, rig, at } = this;
    const lock = this.living();
    if (typeof dt !== "number") throw new TypeError("footlock: the time step is not a number");
    const hasContacts = this.contacts.blend(at.contacts);
    rig.model.updateWorldMatrix(true, false);
    rig.model.matrixWorld.decompose(position, rotation, scale);
    const { floats, ints } = core;
    ints[at.frame] = 4 * at.contacts;
    writeTransform(position, rotation, scale.divide(rig.joints[0].scale), floats, at.frame + 2);
    floats[at.frame + 12] = dt;
    ints[at.frame + 13] = Number(hasContacts);
    floats[at.frame + 14] = this.weight;
    ints[at.frame + 15] = Number(this.isAirborne);
    ints[at.frame + 16] = Number(Boolean(this.ground));
    this.pose.take(floats);
    core.check(core.c.footlock_lock_begin_frame(lock, 4 * at.frame, 4 * this.pose.first, rig.joints.length, 4 * at.rays, 4 * at.rays + 4));
    const hits = this.castRays();
    core.check(core.c.footlock_lock_end_frame(lock, 4 * at.hits, hits, 4 * this.pose.first, rig.joints.length, 4 * at.reports));
    this.pose.give(core.floats);
    this.report();
  }

  private castRays(): number {
    const { core, at, ground } = this;
    const count = core.ints[at.rays + 1];
    if (count > this.hitRoom) at.hits = this.arena.words(WORDS.hit * (this.hitRoom = 2 * count));
    for (let index = 0; ground && index < count; index++) {
      const ray = (core.ints[at.rays] >>> 2) + WORDS.ray * index;
      const hit = cast(ground, this.raycaster, position.fromArray(core.floats, ray), core.floats[ray + 3]);
      const answer = hit ? [hit.distance, hit.normal?.x, hit.normal?.y, hit.normal?.z] : [];
      if (!answer.every(Number.isFinite)) throw new TypeError("footlock: the ground must give a finite distance and normal, or null");
      core.ints[at.hits + WORDS.hit * index] = Number(Boolean(hit));
      core.floats.set(answer, at.hits + WORDS.hit * index + 1);
    }
    return count;
  }

  private report(): void {
    for (let leg = 0; leg < this.feet.length; leg++) {
      const foot = this.feet[leg];
      const at = this.at.reports + WORDS.report * leg;
      foot.toeState = STATES[this.core.ints[at]];
      foot.heelState = STATES[this.core.ints[at + 1]];
      foot.toe.fromArray(this.core.floats, at + 4);
      if (this.core.ints[at + 2]) this.dispatchEvent({ type: "step", leg, position: foot.toe.clone() });
    }
  }

  /** Sets one setting by its key, such as "runtime.blend_out". */
  set(key: string, value: number | boolean): void {
    this.core.briefly((arena) => this.core.check(this.core.c.footlock_lock_set(this.living(), 4 * arena.text(key), Number(value))));
  }

  /** Takes every setting from the text of a preset. */
  usePreset(toml: string): void {
    this.core.briefly((arena) => this.core.check(this.core.c.footlock_lock_use_preset(this.living(), 4 * arena.text(toml))));
  }

  /** Forgets where the feet were, as after a teleport. */
  reset(): void {
    this.core.check(this.core.c.footlock_lock_reset(this.living()));
  }

  /** Takes the feet along with a platform. `moved` takes a point of it from where it was in the world to where it is. */
  carry(moved: Matrix4): void {
    moved.decompose(position, rotation, scale);
    this.core.briefly((arena) => this.core.check(this.core.c.footlock_lock_carry(this.living(), 4 * arena.floats([...position, ...rotation, ...scale]))));
  }

  /** Frees its memory. It cannot be used afterwards. */
  dispose(): void {
    if (!this.lock) return;
    this.core.c.footlock_lock_free(this.lock);
    this.lock = 0;
    for (const owned of [this.contacts, this.rig, this.arena]) owned.free();
  }

  private living(): number {
    if (!this.lock) throw new Error("footlock: this lock has been disposed of");
    return this.lock;
  }
}
