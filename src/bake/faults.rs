//! What is still amiss with a clip once it is cleaned and staged.

use super::glides;
use super::staged::Staged;
use crate::anim::Part;
use crate::math::percentile;
use crate::repair::{Fault, FaultKind, root_mismatch};
use crate::settings::MotionSettings;

/// Adds those of `staged` to the `faults` that the clean-up found.
pub(super) fn add_remaining(
    faults: &mut Vec<Fault>,
    staged: &Staged,
    came_noisy: bool,
    motion: &MotionSettings,
) {
    let (Staged { character, tracks, footing, .. }, scale) = (staged, staged.character.scale());
    if tracks.legs.is_empty() {
        return faults.push(Fault::new(FaultKind::NoLegs, 0.0));
    } else if footing.labels.turns_in_place {
        return faults.push(Fault::new(FaultKind::TurnsInPlace, 0.0));
    } else if footing.contacts[Part::Toe].count() == 0 {
        return faults.push(Fault::new(FaultKind::NoContacts, 0.0));
    }
    let has = |kinds: &[FaultKind]| faults.iter().any(|fault| kinds.contains(&fault.kind));
    // A gross fault of the root has been named, and all that it leads to would only mislead.
    let is_off_path = has(&[
        FaultKind::Travel,
        FaultKind::Course,
        FaultKind::Wander,
        FaultKind::Shake,
        FaultKind::Swivel,
        FaultKind::Pinned,
    ]) || faults.iter().any(|it| it.kind == FaultKind::Spike && it.repair.is_none());
    // Other legs never stride quite as the source's did, and that is nobody's fault.
    let is_own = staged.wishes.inherited.is_none();
    let is_off_level = has(&[FaultKind::Height, FaultKind::Tilt]);
    let mut add =
        |is_there: bool, kind: FaultKind, size: f32| faults.extend(is_there.then(|| Fault::new(kind, size)));

    add(staged.in_place() && !motion.add_travel, FaultKind::InPlace, staged.speed);
    if motion.root_scale < 0.1 && staged.speed > 0.25 * scale {
        // With no root motion left, there is nothing to measure the feet against.
        add(true, FaultKind::RootScale, 0.0);
    } else if motion.root_scale != 1.0 || (is_own && !staged.in_place() && !is_off_path) {
        root_mismatch(tracks, footing, motion.root_scale)
            .into_iter()
            .for_each(|fault| add(true, fault.kind, fault.size));
    }
    let floor = footing.floor;
    add(
        !is_off_level && floor.height.abs() > 0.02 * scale && character.chosen_floor.is_none(),
        FaultKind::OffFloor,
        floor.height,
    );
    let rise = |share: f32| {
        percentile(tracks.pelvis.iter().map(|&pelvis| floor.height_at(pelvis)), share).unwrap_or(0.0)
    };
    add(
        !is_off_level && rise(1.0) - rise(0.0) > 0.03 * scale,
        FaultKind::Slope,
        floor.slope.length().atan().to_degrees(),
    );
    add(came_noisy && is_own, FaultKind::NoisyFeet, 0.0);
    let glides = glides::find(staged).into_iter().map(|(_, (start, len))| [start, start + len - 1]);
    faults.extend(Fault::at(FaultKind::Glide, 0.0, glides.collect()));
}
