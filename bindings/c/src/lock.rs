//! One character's lock.

use std::ffi::{c_char, c_void};

use footlock::glam::Vec3;
use footlock::ground::{Hit, Ray};
use footlock::lock::{ContactInput, FeetInput, FootLock, FrameInput, LockError, SoleInput};
use footlock::math::Transform;
use footlock::settings::{Preset, SettingError, Settings};

use crate::convert::{Space, part};
use crate::error::{FootlockStatus, Outcome, given, guard, slice, slice_mut, text};
use crate::rig::FootlockRig;
use crate::types::*;

/// Holds one character's feet. Use it on one thread at a time. No frame allocates.
pub struct FootlockLock {
    lock: FootLock,
    settings: Settings,
    space: Space,
    /// The pose between the two halves of a frame.
    pose: Vec<Transform>,
    soles: Vec<SoleInput>,
    toes: Vec<ContactInput>,
    rays: Vec<Ray>,
    game_rays: Vec<FootlockRay>,
    hits: Vec<Option<Hit>>,
}

/// Makes a lock, with the default settings for the rig's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_new(
    rig: *const FootlockRig,
    lock: *mut *mut FootlockLock,
) -> FootlockStatus {
    guard(|| unsafe {
        let handle = given(lock.as_mut(), "lock")?;
        *handle = std::ptr::null_mut();
        let character = &given(rig.as_ref(), "rig")?.0;
        let (settings, lock_from_game) =
            (Settings::for_leg(character.leg_length), character.world_from_model);
        let (lock, legs) = (FootLock::new(character, settings.runtime), character.feet.len());
        let mut made = FootlockLock {
            settings,
            space: Space {
                lock_from_game,
                game_from_lock: lock_from_game.inverse(),
                metres_per_unit: character.detected.unit,
            },
            pose: character.skeleton().rest_pose(),
            soles: vec![SoleInput::default(); legs],
            toes: vec![ContactInput::default(); legs],
            rays: Vec::new(),
            game_rays: Vec::new(),
            hits: Vec::new(),
            lock,
        };
        made.use_settings();
        *handle = Box::into_raw(Box::new(made));
        Ok(())
    })
}

/// Frees a lock, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_free(lock: *mut FootlockLock) {
    if !lock.is_null() {
        drop(unsafe { Box::from_raw(lock) });
    }
}

unsafe fn with(lock: *mut FootlockLock, work: impl FnOnce(&mut FootlockLock) -> Outcome) -> FootlockStatus {
    guard(|| work(given(unsafe { lock.as_mut() }, "lock")?))
}

fn bad_setting(error: SettingError) -> FootlockStatus {
    FootlockStatus::BadSetting.because(error)
}

fn bad_frame(error: LockError) -> FootlockStatus {
    FootlockStatus::BadFrame.because(error)
}

/// Sets one setting by its key, such as "runtime.blend_out". Distances here are always metres. It allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_set(
    lock: *mut FootlockLock,
    key: *const c_char,
    value: f32,
) -> FootlockStatus {
    unsafe {
        with(lock, |lock| {
            lock.settings.set(text(key, "key")?, value).map_err(bad_setting)?;
            lock.use_settings();
            Ok(())
        })
    }
}

/// Takes every setting from the text of a preset, as `footlock tune` writes it. It allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_use_preset(
    lock: *mut FootlockLock,
    toml: *const c_char,
) -> FootlockStatus {
    unsafe {
        with(lock, |lock| {
            let preset = Preset::from_toml(text(toml, "toml")?).map_err(bad_setting)?;
            lock.settings = preset.settings.rescaled(lock.settings.leg_length);
            lock.use_settings();
            Ok(())
        })
    }
}

/// Forgets every anchor, as after a cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_reset(lock: *mut FootlockLock) -> FootlockStatus {
    unsafe {
        with(lock, |lock| {
            lock.lock.reset();
            Ok(())
        })
    }
}

/// Takes the feet along with a platform, or with a shift of the world's origin. Call it between frames. `moved`
/// takes a point of the platform from where it was in the world on the last frame to where it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_carry(
    lock: *mut FootlockLock,
    moved: *const FootlockTransform,
) -> FootlockStatus {
    unsafe {
        with(lock, |FootlockLock { lock, space, .. }| {
            let moved = Transform::from(*given(moved.as_ref(), "moved")?).to_affine();
            lock.carry(space.lock_from_game * moved * space.game_from_lock).map_err(bad_frame)
        })
    }
}

/// The share of its animation's speed at which the character should move on the next frame, so that its steps
/// suit the slope or land one on each tread. 1 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_stride(lock: *const FootlockLock) -> f32 {
    unsafe { lock.as_ref() }.map_or(1.0, |lock| lock.lock.stride())
}

/// Writes one of `FOOTLOCK_JOINT_*` for each joint, for a game that would rather not copy them all. What it leaves in
/// the pose for an unused joint does not matter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_joints(
    lock: *const FootlockLock,
    uses: *mut u8,
    joint_count: usize,
) -> FootlockStatus {
    guard(|| unsafe {
        let (lock, uses) = (given(lock.as_ref(), "lock")?, slice_mut(uses, joint_count, "uses")?);
        lock.check_length(uses)?;
        uses.fill(FOOTLOCK_JOINT_UNUSED);
        lock.lock.joints_read().for_each(|joint| uses[joint] = FOOTLOCK_JOINT_READ);
        lock.lock.joints_written().for_each(|joint| uses[joint] = FOOTLOCK_JOINT_WRITTEN);
        Ok(())
    })
}

/// A frame with no contacts given, on the flat, at full weight, at the origin, a sixtieth of a second long.
#[unsafe(no_mangle)]
pub extern "C" fn footlock_frame_default() -> FootlockFrame {
    FootlockFrame {
        contacts: std::ptr::null(),
        foot_weights: std::ptr::null(),
        entity: Transform::IDENTITY.into(),
        dt: 1.0 / 60.0,
        contact_kind: FOOTLOCK_CONTACTS_DETECT,
        weight: 1.0,
        is_airborne: 0,
        fits_ground: 0,
        follows_stride: 0,
        withheld_travel: FootlockVec3::default(),
    }
}

/// Corrects `pose`, which has each joint's local transform, in place. `cast` answers the lock's rays, and may be
/// null on the flat. `reports` is null, or has room for one for each leg.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_update(
    lock: *mut FootlockLock,
    frame: *const FootlockFrame,
    pose: *mut FootlockTransform,
    joint_count: usize,
    cast: FootlockCast,
    user: *mut c_void,
    reports: *mut FootlockReport,
) -> FootlockStatus {
    unsafe {
        with(lock, |lock| {
            let (frame, pose) = (given(frame.as_ref(), "frame")?, slice_mut(pose, joint_count, "pose")?);
            if frame.fits_ground != 0 {
                given(cast, "cast")?;
            }
            lock.begin(frame, pose)?;
            lock.hits.clear();
            lock.hits.extend(lock.rays.iter().zip(&lock.game_rays).map(|(ray, game_ray)| {
                let mut hit = FootlockHit::default();
                cast?(user, game_ray, &mut hit);
                lock.space.hit(ray, &hit)
            }));
            lock.end(pose, reports)
        })
    }
}

/// The first half of `footlock_lock_update`, for a game that casts its rays in batches. The rays belong to the
/// lock, and last until its next frame begins. There are at most "ground.max_rays", or two for each leg.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_begin_frame(
    lock: *mut FootlockLock,
    frame: *const FootlockFrame,
    pose: *const FootlockTransform,
    joint_count: usize,
    rays: *mut *const FootlockRay,
    ray_count: *mut usize,
) -> FootlockStatus {
    unsafe {
        with(lock, |lock| {
            let (rays, ray_count) = (given(rays.as_mut(), "rays")?, given(ray_count.as_mut(), "ray_count")?);
            *ray_count = 0;
            lock.begin(given(frame.as_ref(), "frame")?, slice(pose, joint_count, "pose")?)?;
            (*rays, *ray_count) = (lock.game_rays.as_ptr(), lock.game_rays.len());
            Ok(())
        })
    }
}

/// The second half: takes an answer to each ray, in order, and writes the whole corrected pose to `pose`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_lock_end_frame(
    lock: *mut FootlockLock,
    hits: *const FootlockHit,
    hit_count: usize,
    pose: *mut FootlockTransform,
    joint_count: usize,
    reports: *mut FootlockReport,
) -> FootlockStatus {
    unsafe {
        with(lock, |lock| {
            if hit_count != lock.rays.len() {
                return Err(bad_frame(LockError::WrongHitCount {
                    given: hit_count,
                    needed: lock.rays.len(),
                }));
            }
            let hits = lock.rays.iter().zip(slice(hits, hit_count, "hits")?);
            lock.hits.clear();
            lock.hits.extend(hits.map(|(ray, hit)| lock.space.hit(ray, hit)));
            lock.end(slice_mut(pose, joint_count, "pose")?, reports)
        })
    }
}

impl FootlockLock {
    fn use_settings(&mut self) {
        let Settings { runtime, ground, hold, .. } = self.settings;
        (self.lock.settings, self.lock.ground_settings, self.lock.shin_gap) =
            (runtime, ground, hold.shin_gap);
        let most = self.lock.most_rays();
        self.rays.reserve(most);
        self.game_rays.reserve(most);
        self.hits.reserve(most);
    }

    fn check_length<T>(&self, pose: &[T]) -> Outcome {
        let (given, needed) = (pose.len(), self.pose.len());
        let message = format_args!("the pose has {given} joints, but the rig has {needed}");
        if given == needed { Ok(()) } else { Err(FootlockStatus::BadArgument.because(message)) }
    }

    unsafe fn begin(&mut self, frame: &FootlockFrame, pose: &[FootlockTransform]) -> Outcome {
        self.check_length(pose)?;
        let legs = self.soles.len();
        if let FOOTLOCK_CONTACTS_SOLES | FOOTLOCK_CONTACTS_TOES = frame.contact_kind {
            for (leg, contact) in unsafe { slice(frame.contacts, legs, "contacts") }?.iter().enumerate() {
                let toe = part(contact.time_to_toe);
                self.soles[leg] = SoleInput::new(part(contact.time_to_heel), toe);
                (self.toes[leg].in_contact, self.toes[leg].time_to_contact) =
                    (toe.in_contact, toe.time_to_contact);
            }
        }
        let feet = match frame.contact_kind {
            FOOTLOCK_CONTACTS_DETECT => FeetInput::Detect,
            FOOTLOCK_CONTACTS_SOLES => FeetInput::Soles(&self.soles),
            FOOTLOCK_CONTACTS_TOES => FeetInput::Toes(&self.toes),
            other => {
                return Err(
                    FootlockStatus::BadArgument.because(format_args!("{other} is no kind of contact"))
                );
            }
        };
        let placed = self.space.lock_from_game * Transform::from(frame.entity).to_affine();
        let mut input = FrameInput::new(placed, feet, frame.dt);
        let weights = if frame.foot_weights.is_null() { 0 } else { legs };
        input.foot_weights = unsafe { slice(frame.foot_weights, weights, "foot_weights") }?;
        (input.weight, input.is_airborne) = (frame.weight, frame.is_airborne != 0);
        input.plane_height = (frame.fits_ground != 0).then_some(placed.translation.y);
        let withheld = self.space.lock_from_game.transform_vector3(Vec3::from(frame.withheld_travel));
        input.withheld_travel = (frame.follows_stride != 0).then_some(withheld);

        self.pose.iter_mut().zip(pose).for_each(|(own, &given)| *own = given.into());
        let rays = self.lock.begin_frame(&mut self.pose, &input).map_err(bad_frame)?;
        rays.clone_into(&mut self.rays);
        self.game_rays.clear();
        self.game_rays.extend(rays.iter().map(|ray| self.space.ray(ray)));
        Ok(())
    }

    unsafe fn end(&mut self, pose: &mut [FootlockTransform], reports: *mut FootlockReport) -> Outcome {
        self.check_length(pose)?;
        let made = self.lock.end_frame(&mut self.pose, &self.hits).map_err(bad_frame)?;
        pose.iter_mut().zip(&self.pose).for_each(|(given, &own)| *given = own.into());
        for (leg, report) in made.iter().enumerate().filter(|_| !reports.is_null()) {
            // Written, not assigned through a slice, since C need not have initialised them.
            unsafe { reports.add(leg).write(self.space.report(report)) };
        }
        Ok(())
    }
}
