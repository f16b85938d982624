//! Why a clip slides, with what the clean-up knows of its root.

use std::sync::Arc;

use glam::Vec3;

use super::bake::{Bake, Cause, Take, TakeChoices};
use crate::body::anim::Clip;
use crate::body::motion::LegTracks;
use crate::measure::RootFault;
use crate::prepare::repair::RepairStage;
use crate::solve::settings::{Method, Settings};

/// The causes of one clip's sliding, whichever method is chosen and whether or not they are repaired.
pub(crate) struct Diagnosis {
    pub root: Vec<RootFault>,
    /// The take's own, without those that only misread a fault of its root.
    pub causes: Vec<Cause>,
}

impl Diagnosis {
    /// Of the source of `bake`, which was made under `settings`.
    pub fn of(bake: &Bake, settings: &Settings) -> Self {
        let mut causes = bake.source.causes.clone();
        let root = if causes.contains(&Cause::GameConditions) { None } else { root_faults(bake, settings) };
        let root = root.unwrap_or_default();
        if root.iter().any(|fault| !matches!(fault, RootFault::Height { .. })) {
            // Their remedies take the root's own path to be sound, and would carry it further off.
            causes.retain(|cause| {
                use Cause::*;
                !matches!(
                    cause,
                    RootSpeed { provoked: false, .. } | RootHeading { .. } | RootWanders { .. } | Glide
                )
            });
        }
        Self { root, causes }
    }

    /// Each cause as a sentence, those of the root first.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.root.iter().map(RootFault::to_string).chain(self.causes.iter().map(Cause::to_string))
    }
}

/// What the clean-up, as it is by default, finds in the root. `None` if it would leave the root alone.
fn root_faults(bake: &Bake, settings: &Settings) -> Option<Vec<RootFault>> {
    let (source, character) = (&bake.source, &bake.source.character);
    let mut usual = Settings::for_leg(character.leg_length);
    usual.hold.looping = settings.hold.looping;
    let is_usual = source.holds_soles() && settings.repair == usual.repair;
    let take = if is_usual {
        source.clone()
    } else {
        let clip = Clip { marks: None, ..source.clip.clone() };
        Arc::new(Take::with_choices(character.clone(), &clip, &usual, &TakeChoices::default()).ok()?)
    };
    if take.repairs().iter().all(|repair| matches!(repair.stage, RepairStage::Jitter | RepairStage::Steps)) {
        return None;
    }
    let mended = match is_usual && bake.method == Method::Offline {
        true => bake.take.clone(),
        false => Bake::solve(take.clone(), Method::Offline, &usual).take,
    };
    let glitches = take.repairs().iter().filter(|repair| repair.stage == RepairStage::Glitches);
    let bridged: Vec<[usize; 2]> = glitches.flat_map(|repair| repair.frames.iter().copied()).collect();
    let [rough, mended] = [&take, &mended]
        .map(|it| LegTracks::read(character, &it.clip, it.tracks.first_frame, |_| Vec3::ZERO));
    Some(RootFault::find(&rough, &mended, &bridged, character.scale()))
}
