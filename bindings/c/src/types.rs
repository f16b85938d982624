//! The plain structs. Lengths are in the game's unit and axes, times in seconds, and flags are 0 or 1.

use std::ffi::{c_char, c_void};

pub const FOOTLOCK_UP_Y: u32 = 0;
pub const FOOTLOCK_UP_Z: u32 = 1;

/// The lock finds heels and toes from the poses so far. `FootlockFrame.contacts` is not read.
pub const FOOTLOCK_CONTACTS_DETECT: u32 = 0;
/// Heels and toes are given, and whole soles are held.
pub const FOOTLOCK_CONTACTS_SOLES: u32 = 1;
/// Only toes are given, and only toes are held.
pub const FOOTLOCK_CONTACTS_TOES: u32 = 2;

pub const FOOTLOCK_STATE_FREE: u32 = 0;
pub const FOOTLOCK_STATE_BLENDING: u32 = 1;
pub const FOOTLOCK_STATE_LOCKED: u32 = 2;
pub const FOOTLOCK_STATE_REFUSED: u32 = 3;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FootlockVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A unit quaternion q, which turns a vector v to q v q*.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FootlockQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Scales, then rotates, then moves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FootlockTransform {
    pub translation: FootlockVec3,
    pub rotation: FootlockQuat,
    pub scale: FootlockVec3,
}

#[repr(C)]
pub struct FootlockJoint {
    /// In UTF-8, or null. Names help to find the legs.
    pub name: *const c_char,
    /// The index of an earlier joint, or -1.
    pub parent: i32,
    /// In its parent's space.
    pub rest: FootlockTransform,
}

/// Indices of joints.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FootlockLeg {
    pub hip: i32,
    pub knee: i32,
    pub ankle: i32,
    /// The ball of the foot, or -1.
    pub toe: i32,
}

/// A skeleton, and the space that both it and the world are in. That may be left- or right-handed: the lock
/// treats a mirror image alike, so nothing is flipped. The soles stand on the plane through the model's origin.
#[repr(C)]
pub struct FootlockRigInfo {
    pub joints: *const FootlockJoint,
    pub joint_count: usize,
    /// With none, the legs are found from the joints' names and shape.
    pub legs: *const FootlockLeg,
    pub leg_count: usize,
    /// Optional frames of a walk, one whole pose after another. Knees and soles are measured best from motion.
    pub sample_poses: *const FootlockTransform,
    pub sample_count: usize,
    /// `FOOTLOCK_UP_Y` or `FOOTLOCK_UP_Z`.
    pub up: u32,
    /// 1 for metres, 0.01 for centimetres.
    pub metres_per_unit: f32,
}

/// Seconds until one foot's heel and toe are down: 0 while they are, and negative if it is not known.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FootlockContact {
    pub time_to_heel: f32,
    pub time_to_toe: f32,
}

/// One frame of the game. Start from `footlock_frame_default`.
#[repr(C)]
pub struct FootlockFrame {
    /// One for each leg.
    pub contacts: *const FootlockContact,
    /// One for each leg, from 0 to 1. Null gives each 1.
    pub foot_weights: *const f32,
    /// Places the model in the world. If it is scaled, so is every distance of the lock.
    pub entity: FootlockTransform,
    /// Seconds since the last frame.
    pub dt: f32,
    /// One of `FOOTLOCK_CONTACTS_*`.
    pub contact_kind: u32,
    /// How much of the correction is kept, from 0 to 1.
    pub weight: f32,
    /// Frees every foot, and lets them all leave the ground with the body.
    pub is_airborne: u32,
    /// Fits the feet to the ground that the rays find. The fitting fades in and out.
    pub fits_ground: u32,
    /// Set if the game moves the entity at `footlock_lock_stride` times its animation's speed.
    pub follows_stride: u32,
    /// If so, the travel that it left out on this frame, in the world.
    pub withheld_travel: FootlockVec3,
}

/// A ray straight down.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FootlockRay {
    pub from: FootlockVec3,
    pub length: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FootlockHit {
    pub is_hit: u32,
    /// From the ray's start.
    pub distance: f32,
    pub normal: FootlockVec3,
}

/// Answers one ray in `hit`, which starts as a miss. It must not throw, jump out, or use the lock.
pub type FootlockCast =
    Option<unsafe extern "C" fn(user: *mut c_void, ray: *const FootlockRay, hit: *mut FootlockHit)>;

/// What the lock did with one foot, in the world.
#[repr(C)]
pub struct FootlockReport {
    /// Each is one of `FOOTLOCK_STATE_*`.
    pub toe_state: u32,
    pub heel_state: u32,
    /// Set on the frame that the foot plants.
    pub stepped: u32,
    /// How much the toe is held, from 0 to 1.
    pub weight: f32,
    /// Where the toe is held, or else where it was sent.
    pub toe: FootlockVec3,
    /// Where the ankle was sent.
    pub ankle: FootlockVec3,
}

/// Where a sole is under a foot that stands flat.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FootlockSole {
    /// Of the ankle joint, above the sole.
    pub ankle_height: f32,
    /// Of the toe joint, above the sole.
    pub toe_height: f32,
    /// How far the sole reaches behind the ankle.
    pub heel_length: f32,
    /// How far it reaches ahead of the toe joint.
    pub toe_length: f32,
}

/// A vertex of the skin.
#[repr(C)]
pub struct FootlockVertex {
    /// The joint that moves it most.
    pub joint: i32,
    /// In that joint's space.
    pub place: FootlockVec3,
}

/// Frames of a clip, one whole pose after another. A loop may repeat its first frame as its last.
#[repr(C)]
pub struct FootlockClip {
    pub poses: *const FootlockTransform,
    pub frame_count: usize,
    /// Seconds from one to the next.
    pub frame_time: f32,
}

pub const FOOTLOCK_JOINT_UNUSED: u8 = 0;
pub const FOOTLOCK_JOINT_READ: u8 = 1;
pub const FOOTLOCK_JOINT_WRITTEN: u8 = 2;
