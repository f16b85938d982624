// Between an AnimationClip's tracks and whole poses.
import { type AnimationClip, type Interpolant, type KeyframeTrack, type Object3D, PropertyBinding, QuaternionKeyframeTrack, VectorKeyframeTrack } from "three";
import { type Arena, type Core, WORDS } from "./core.js";

interface Skeleton {
  model: Object3D;
  joints: Object3D[];
  rest: Float32Array;
}

export interface Frames {
  poses: Float32Array;
  count: number;
  /** Seconds from one to the next. */
  frameTime: number;
}

/** Where each property lies in a transform. */
const OFFSETS: Record<string, number | undefined> = { position: 0, quaternion: 3, scale: 7 };
/** A clip is sampled as densely as its keys, within these many frames a second. */
const RATES = [24, 120];

/** The index of the joint that `track` moves, and where in its transform, if it moves one. */
export function targetOf(skeleton: Skeleton, track: KeyframeTrack): [number, number] | undefined {
  const { nodeName, objectName, objectIndex, propertyName } = PropertyBinding.parseTrackName(track.name);
  const node = PropertyBinding.findNode(skeleton.model, objectName === "bones" ? String(objectIndex) : nodeName) as Object3D;
  const [joint, offset] = [skeleton.joints.indexOf(node), OFFSETS[propertyName]];
  return joint >= 0 && offset !== undefined ? [joint, offset] : undefined;
}

function ownFrameCount(clip: AnimationClip): number {
  const keys = clip.tracks.reduce((most, track) => Math.max(most, track.times.length), 2);
  return Math.round(Math.min(Math.max(keys - 1, RATES[0] * clip.duration), RATES[1] * clip.duration)) + 1;
}

export function sampled(skeleton: Skeleton, clip: AnimationClip, count = ownFrameCount(clip)): Frames {
  const frameTime = count > 1 ? clip.duration / (count - 1) : 1 / RATES[0];
  const poses = new Float32Array(count * skeleton.rest.length);
  for (let frame = 0; frame < count; frame++) poses.set(skeleton.rest, frame * skeleton.rest.length);
  for (const track of clip.tracks) {
    const target = targetOf(skeleton, track);
    if (!target) continue;
    const curve = (track as KeyframeTrack & { createInterpolant(): Interpolant }).createInterpolant();
    for (let frame = 0; frame < count; frame++) {
      poses.set(curve.evaluate(frame * frameTime), frame * skeleton.rest.length + WORDS.transform * target[0] + target[1]);
    }
  }
  return { poses, count, frameTime };
}

/** The address of `frames` as a `FootlockClip`. */
export function lend(core: Core, arena: Arena, frames: Frames): number {
  const clip = arena.ints([4 * arena.floats(frames.poses), frames.count, 0]);
  core.floats[clip + 2] = frames.frameTime;
  return 4 * clip;
}

/** A copy of `clip`, with new tracks for whatever differs between the poses as they `were` and the `fixed` ones. */
export function withChanges(skeleton: Skeleton, clip: AnimationClip, were: Frames, fixed: Float32Array): AnimationClip {
  const [copy, times] = [clip.clone(), Array.from({ length: were.count }, (_, frame) => frame * were.frameTime)];
  const targets = new Map(copy.tracks.map((track, index) => [String(targetOf(skeleton, track)), index]));
  skeleton.joints.forEach((node, joint) => {
    for (const [property, offset, size, Track] of [["position", 0, 3, VectorKeyframeTrack], ["quaternion", 3, 4, QuaternionKeyframeTrack]] as const) {
      const places = times.flatMap((_, frame) => Array.from({ length: size }, (_, axis) => frame * skeleton.rest.length + WORDS.transform * joint + offset + axis));
      if (places.every((at) => Math.abs(fixed[at] - were.poses[at]) < 1e-6)) continue;
      const index = targets.get(String([joint, offset])) ?? copy.tracks.length;
      copy.tracks[index] = new Track(copy.tracks[index]?.name ?? `${node.name || node.uuid}.${property}`, times, places.map((at) => fixed[at]));
    }
  });
  return copy;
}
