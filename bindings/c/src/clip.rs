//! Whole clips: finding their contacts, and blending those.

use footlock::anim::Clip;
use footlock::lock::{ClipContacts, PartInput, Playing, SoleInput};

use crate::error::{FootlockStatus, Outcome, given, guard, slice, slice_mut};
use crate::rig::{FootlockRig, poses};
use crate::types::*;

/// A blend has room for this many legs, so that it need not allocate.
const MOST_LEGS: usize = 64;

/// When the heels and toes of one clip are down. Any number of characters, on any threads, can share it.
pub struct FootlockContacts(ClipContacts);

/// One clip of a blend.
#[repr(C)]
pub struct FootlockPlaying {
    pub contacts: *const FootlockContacts,
    /// How far into the clip it is. A loop goes round.
    pub seconds: f32,
    /// How many of those pass in a second of the game.
    pub speed: f32,
    /// Its share of the pose.
    pub weight: f32,
}

pub(crate) unsafe fn read(rig: &FootlockRig, clip: *const FootlockClip) -> Outcome<Clip> {
    let clip = given(unsafe { clip.as_ref() }, "clip")?;
    if clip.frame_count == 0 || !(1e-4..=1.0).contains(&clip.frame_time) {
        return Err(
            FootlockStatus::BadArgument.because("a clip needs a frame, and a frame time from 0.0001 to 1 s")
        );
    }
    let poses = unsafe { poses(clip.poses, clip.frame_count, rig.0.skeleton().joints.len()) }?;
    Ok(Clip::from_poses("clip", &poses, clip.frame_time.into()))
}

/// Finds the contacts of a clip, which may play in place. Call it at load time, since it allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_contacts_new(
    rig: *const FootlockRig,
    clip: *const FootlockClip,
    contacts: *mut *mut FootlockContacts,
) -> FootlockStatus {
    guard(|| unsafe {
        let (rig, handle) = (given(rig.as_ref(), "rig")?, given(contacts.as_mut(), "contacts")?);
        *handle = std::ptr::null_mut();
        let found = ClipContacts::new(&rig.0, &read(rig, clip)?)
            .map_err(|error| FootlockStatus::BadRig.because(error))?;
        *handle = Box::into_raw(Box::new(FootlockContacts(found)));
        Ok(())
    })
}

/// Frees a clip's contacts, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_contacts_free(contacts: *mut FootlockContacts) {
    if !contacts.is_null() {
        drop(unsafe { Box::from_raw(contacts) });
    }
}

/// Writes the contacts of a blend of clips for each leg, ready for `FootlockFrame.contacts`. A part is down when most
/// of the weight has it down. A clip that never lifts a foot has less say in that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_contacts_blend(
    playing: *const FootlockPlaying,
    playing_count: usize,
    contacts: *mut FootlockContact,
    leg_count: usize,
) -> FootlockStatus {
    guard(|| unsafe {
        let (playing, mut feet) =
            (slice(playing, playing_count, "playing")?, [SoleInput::default(); MOST_LEGS]);
        let is_sound =
            |it: &FootlockPlaying| !it.contacts.is_null() && (it.seconds + it.speed + it.weight).is_finite();
        if leg_count > MOST_LEGS || !playing.iter().all(is_sound) {
            let why = format_args!(
                "a blend takes contacts that are not null, finite numbers, and at most {MOST_LEGS} legs"
            );
            return Err(FootlockStatus::BadArgument.because(why));
        }
        let playing = playing.iter().map(|it| Playing {
            contacts: &(*it.contacts).0,
            seconds: it.seconds,
            speed: it.speed,
            weight: it.weight,
        });
        ClipContacts::blend(playing, &mut feet[..leg_count]);
        let time = |part: PartInput| part.time_to_contact.unwrap_or(-1.0);
        for (contact, foot) in slice_mut(contacts, leg_count, "contacts")?.iter_mut().zip(&feet) {
            *contact = FootlockContact { time_to_heel: time(foot.heel), time_to_toe: time(foot.toe) };
        }
        Ok(())
    })
}
