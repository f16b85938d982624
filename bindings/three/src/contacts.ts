// The contacts of a mixer's clips, blended by the weights of its actions.
import { AdditiveAnimationBlendMode, type AnimationAction, type AnimationClip, type AnimationMixer } from "three";
import { lend, sampled, targetOf } from "./clips.js";
import { Arena, type Core, WORDS } from "./core.js";
import type { Rig } from "./rig.js";

/** three.js has no public list of a mixer's actions. Those that are scheduled come first in this one. */
interface OpenMixer {
  _actions: AnimationAction[];
  _nActiveActions: number;
}

export function clipsOf(mixer: AnimationMixer): AnimationClip[] {
  const actions = (mixer as unknown as Partial<OpenMixer> | undefined)?._actions;
  if (!Array.isArray(actions)) throw new TypeError("footlock: the mixer is not an AnimationMixer");
  return actions.filter((action) => action.blendMode !== AdditiveAnimationBlendMode).map((action) => action.getClip());
}

export class Contacts {
  /** Zero for a clip that moves no leg. */
  private readonly handles = new Map<AnimationClip, number>();
  private readonly arena: Arena;
  private playing = 0;
  private room = 0;

  constructor(private readonly core: Core, private readonly rig: Rig, private readonly mixer: AnimationMixer) {
    this.arena = new Arena(core);
  }

  /** Labels a clip the first time that it is asked for. */
  of(clip: AnimationClip): number {
    return this.handles.get(clip) ?? this.label(clip);
  }

  private label(clip: AnimationClip): number {
    const { core, rig } = this;
    const movesLegs = clip.tracks.some((track) => rig.legs.some((leg) => leg.includes(targetOf(rig, track)?.[0] ?? NaN)));
    const find = (arena: Arena): number => {
      const frames = lend(core, arena, sampled(rig, clip));
      return arena.handle((out) => core.c.footlock_contacts_new(rig.handle, frames, out));
    };
    const handle = movesLegs ? core.briefly(find) : 0;
    this.handles.set(clip, handle);
    return handle;
  }

  /** Writes each leg's contact from the word `into`, and says whether any clip that moves the legs is playing. */
  blend(into: number): boolean {
    const { _actions: actions, _nActiveActions: scheduled } = this.mixer as unknown as OpenMixer;
    if (scheduled > this.room) this.playing = this.arena.words(WORDS.playing * (this.room = 2 * scheduled));
    let count = 0;
    for (let index = 0; index < scheduled; index++) {
      const action = actions[index];
      const weight = action.blendMode === AdditiveAnimationBlendMode ? 0 : action.getEffectiveWeight();
      const handle = weight > 0 ? this.of(action.getClip()) : 0;
      if (!handle) continue;
      const at = this.playing + WORDS.playing * count++;
      const floats = this.core.floats;
      this.core.ints[at] = handle;
      floats[at + 1] = action.time;
      floats[at + 2] = action.getEffectiveTimeScale() * this.mixer.timeScale;
      floats[at + 3] = weight;
    }
    if (count) this.core.check(this.core.c.footlock_contacts_blend(4 * this.playing, count, 4 * into, this.rig.legs.length));
    return count > 0;
  }

  free(): void {
    this.handles.forEach((handle) => this.core.c.footlock_contacts_free(handle));
    this.arena.free();
  }
}
