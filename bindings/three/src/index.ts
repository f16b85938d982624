export type { WasmSource } from "./core.js";
export { FootLock } from "./footlock.js";
export type { Foot, FootLockEvents, FootLockOptions, LockState } from "./footlock.js";
export type { Ground, GroundCallback, GroundHit } from "./ground.js";
export { FootLockHelper } from "./helper.js";
export { fixClip } from "./offline.js";
export type { Figures, Fixed, FixOptions } from "./offline.js";
export type { VrmLike } from "./rig.js";
