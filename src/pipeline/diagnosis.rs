//! Why a clip slides, with what the clean-up knows of its root.

use std::mem::discriminant;
use std::sync::Arc;

use glam::Vec3;

use crate::anim::Clip;
use crate::bake::{Bake, Cause, Take, TakeChoices};
use crate::math::{angle_between, median};
use crate::measure::RootFault;
use crate::repair::RepairStage;
use crate::rig::LegTracks;
use crate::settings::{Method, Settings};

/// A world's tilt is taken from about this many frames.
const TILT_SAMPLES: usize = 15;

/// The causes of one clip's sliding, whichever method is chosen and whether or not they are repaired.
#[derive(Default)]
pub(crate) struct Diagnosis {
    pub root: Vec<RootFault>,
    /// The take's own, without those that only misread a fault of its root or a glitch.
    pub causes: Vec<Cause>,
}

impl Diagnosis {
    /// Of the source of `bake`, which was made under `settings`.
    pub fn of(bake: &Bake, settings: &Settings) -> Self {
        let (source, mut causes) = (&bake.source, bake.source.causes.clone());
        if causes.contains(&Cause::GameConditions) {
            return Self { root: Vec::new(), causes };
        }
        let pinned = RootFault::pinned(&tracks_of(source), source.character.scale());
        let Some([rough, mended]) = cleaned_up(bake, settings) else {
            return Self { root: pinned.into_iter().collect(), causes };
        };
        let root = pinned.map_or_else(|| root_faults(&rough, &mended), |pinned| vec![pinned]);
        let is_off_path = root.iter().any(|fault| !matches!(fault, RootFault::Height { .. }));
        let remains = |cause: &Cause| mended.causes.iter().any(|it| discriminant(it) == discriminant(cause));
        causes.retain(|cause| match cause {
            // Their remedies take the root's own path to be sound, and would carry it further off.
            Cause::RootSpeed { provoked: false, .. }
            | Cause::RootHeading { .. }
            | Cause::RootWanders { .. } => !is_off_path,
            Cause::Glide => !is_off_path && remains(cause),
            Cause::OffFloor { .. } | Cause::FloorNotLevel { .. } => {
                !root.iter().any(|fault| matches!(fault, RootFault::Height { .. } | RootFault::Tilted { .. }))
            }
            _ => true,
        });
        Self { root, causes }
    }

    /// Each cause as a sentence, those of the root first.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.root.iter().map(RootFault::to_string).chain(self.causes.iter().map(Cause::to_string))
    }
}

/// The take before and after the clean-up as it is by default. `None` if that would leave its root and its joints alone.
fn cleaned_up(bake: &Bake, settings: &Settings) -> Option<[Arc<Take>; 2]> {
    let (source, character) = (&bake.source, &bake.source.character);
    let mut usual = Settings::for_leg(character.leg_length);
    usual.hold.looping = settings.hold.looping;
    let is_usual = source.holds_soles() && settings.repair == usual.repair;
    let take = if is_usual {
        source.clone()
    } else {
        let clip = Clip { marks: None, ..source.clip.clone() };
        Arc::new(Take::new(character.clone(), &clip, &usual, &TakeChoices::default()).ok()?)
    };
    if take.repairs().iter().all(|repair| matches!(repair.stage, RepairStage::Jitter | RepairStage::Steps)) {
        return None;
    }
    let mended = match is_usual && bake.method == Method::Offline {
        true => bake.take.clone(),
        false => Bake::solve(take.clone(), Method::Offline, &usual).take,
    };
    Some([take, mended])
}

/// Where the clip itself puts the legs, with no travel added.
fn tracks_of(take: &Take) -> LegTracks {
    LegTracks::read(&take.character, &take.clip, take.tracks.first_frame, |_| Vec3::ZERO)
}

fn root_faults(rough: &Take, mended: &Take) -> Vec<RootFault> {
    let glitches = rough.repairs().iter().filter(|repair| repair.stage == RepairStage::Glitches);
    let bridged: Vec<[usize; 2]> = glitches.flat_map(|repair| repair.frames.iter().copied()).collect();
    let (character, frames) = (&rough.character, rough.clip.frame_count);
    let tilt = |frame: usize| {
        let pelvis = character.rig().pelvis?;
        let [before, after] = [rough, mended].map(|it| character.world_from_joint(pelvis, &it.clip, frame));
        Some(angle_between(after.transform_vector3(before.inverse().transform_vector3(Vec3::Y)), Vec3::Y))
    };
    let tilt = median((0..frames).step_by(frames / TILT_SAMPLES + 1).filter_map(tilt)).unwrap_or_default();
    RootFault::find([&tracks_of(rough), &tracks_of(mended)], &bridged, tilt, character.scale())
}
