//! Makes a loop of some frames: closed, starting as the left foot lands, at the origin and facing forward.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::found::CycleError;
use crate::anim::Clip;
use crate::bake::Take;
use crate::repair::closing::{carried_on, closed};
use crate::rig::{Character, LegTracks, Movers, RootPath};
use crate::settings::{Looping, Settings};

/// The loop, whose last frame repeats its first, and the frame of it on which its two ends were joined.
pub(crate) fn cut(
    character: &Arc<Character>,
    clip: &Clip,
    [first, last]: [usize; 2],
) -> Result<(Clip, usize), CycleError> {
    let refusal = CycleError::BadFrames(clip.frame_count - 1);
    if last >= clip.frame_count || last < first.saturating_add(4) {
        return Err(refusal);
    }
    let part = clip.picked(&Vec::from_iter(first..=last));
    let lacks_repeat = part.frame_count == clip.frame_count
        && LegTracks::new(character, clip).cycle.is_some_and(|cycle| cycle.period == clip.frame_count);
    let (closed, travel) = closed(character, &if lacks_repeat { carried_on(&part) } else { part });
    let mut settings = Settings::for_leg(character.leg_length);
    settings.hold.looping = Looping::On;
    let take = Take::new(character.clone(), &closed, &settings, &Default::default()).map_err(|_| refusal)?;

    let period = closed.frame_count - 1;
    let stances = take.tracks.legs.first().map(|_| take.tracks.timeline().runs(&take.footing.stands(0)));
    let landing = stances.into_iter().flatten().max_by_key(|&(_, len)| len).map_or(0, |(start, _)| start);
    let mut cycle = closed.picked(&Vec::from_iter((landing..=landing + period).map(|frame| frame % period)));

    let floor = if character.chosen_floor.is_some() { 0.0 } else { take.footing.floor.height };
    let start = Affine3A::from_translation(Vec3::Y * floor - take.travel.shift[landing])
        * RootPath::of(character, &take.tracks).at(landing);
    let (movers, home) = (Movers::of(character, &closed, &take.tracks), start.inverse());
    movers.apply(character, &mut cycle, |frame| {
        home * Affine3A::from_translation(travel * ((landing + frame) / period) as f32)
    });
    let stride = home.transform_vector3(travel);
    movers.place_own_root(character, &mut cycle, |frame| {
        Affine3A::from_translation(stride * (frame as f32 / period as f32))
    });
    Ok((cycle, (period - landing) % period))
}
