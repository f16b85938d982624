import type { AnimationClip, Object3D } from "three";
import { lend, sampled, withChanges } from "./clips.js";
import { type WasmSource, load } from "./core.js";
import { Rig, type VrmLike } from "./rig.js";

const VERDICTS = ["good", "flawed", "poor", "unmeasured"] as const;

export interface Figures {
  verdict: (typeof VERDICTS)[number];
  /** The mean speed of planted heels and toes, in cm/s. It is NaN if none is ever planted. */
  soleSlide: number;
}

export interface FixOptions {
  /** The text of a footlock preset. */
  preset?: string;
  /** Where `footlock-offline.wasm` is, if your bundler does not put it beside this module. */
  wasm?: WasmSource;
}

export interface Fixed {
  clip: AnimationClip;
  before: Figures;
  after: Figures;
}

/** Plants the feet in a copy of `clip`, seeing all of it at once. Call it while the model is in its rest pose. */
export async function fixClip(model: Object3D | VrmLike, clip: AnimationClip, options: FixOptions = {}): Promise<Fixed> {
  if (!Array.isArray(clip?.tracks)) throw new TypeError("footlock: that is not an AnimationClip");
  const core = await load(options.wasm ?? new URL("./footlock-offline.wasm", import.meta.url));
  const rig = new Rig(core, model, [clip]);
  try {
    return core.briefly((arena) => {
      const frames = sampled(rig, clip);
      const [fixed, figures] = [arena.words(frames.poses.length), arena.words(4)];
      const preset = options.preset === undefined ? 0 : 4 * arena.text(options.preset);
      core.check(core.c.footlock_clip_fix(rig.handle, lend(core, arena, frames), preset, 4 * fixed, 4 * figures));
      const [before, after] = [figures, figures + 2].map((at) => ({ verdict: VERDICTS[core.ints[at]], soleSlide: core.floats[at + 1] }));
      return { clip: withChanges(rig, clip, frames, core.floats.subarray(fixed)), before, after };
    });
  } finally {
    rig.free();
  }
}
