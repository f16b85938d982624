//! The order in which a lasting jump is mended: it is made sharp, the body is put back, and the pose is blended.

use glam::Vec3;

use super::fault::Fault;
use super::{placing, seams, smears};
use crate::anim::Clip;
use crate::rig::{Character, LegTracks};
use crate::settings::RepairSettings;

/// `clip` without its lasting jumps, if it has any.
pub(super) fn mend(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let read = |clip: Clip| {
        let legs = LegTracks::read(character, &clip, tracks.first_frame, |_| Vec3::ZERO);
        (clip, LegTracks { cycle: tracks.cycle, ..legs })
    };
    // A jump that has to stay is gentler as it is.
    let may_move = placing::may_move(tracks, settings);
    let mut state = may_move.then(|| smears::sharpen(character, clip, tracks)).flatten().map(read);
    let mut faults = Vec::new();
    for stage in [placing::bring_back, seams::close] {
        let (clip, tracks) = state.as_ref().map_or((clip, tracks), |(clip, tracks)| (clip, tracks));
        if let Some((mended, found)) = stage(character, clip, tracks, settings) {
            state = Some(read(mended));
            faults.extend(found);
        }
    }
    state.filter(|_| !faults.is_empty()).map(|(clip, _)| (clip, faults))
}
