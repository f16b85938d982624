//! Fits the whole of a retargeted body: its arms outside it, and all of it on the floor.

use glam::{Quat, Vec3};

use super::floor::{self, Lie};
use super::knots::Knots;
use super::{arms, shoes, touches};
use crate::anim::Clip;
use crate::footing::Floor;
use crate::rig::physique::{ARMS, Segment};
use crate::rig::{Character, LegTracks};

/// Hands may be this many times larger beside the legs than an adult's, and still meet as closely.
const LARGE_HANDS: f32 = 1.5;
/// An adult's hand from its middle to its furthest point, without the fingers, in metres.
const PALM: f32 = 0.07;

/// A hand that has been planted is left this deep in the body before it is moved again, in metres for an adult.
const PRESSED: f32 = 0.02;

/// Whose motion a clip has.
pub(super) struct Source<'a> {
    pub character: &'a Character,
    pub clip: &'a Clip,
    pub tracks: &'a LegTracks,
    pub floor: Floor,
    /// What takes it to the target: a turn, and how many times longer the legs get.
    pub turn: Quat,
    pub size: f32,
}

/// Fits `clip`, which has the motion of `source` and stands at zero, to the skin of `character`.
pub(super) fn fit(character: &Character, clip: &mut Clip, source: &Source, margin: f32) -> Option<()> {
    let (physique, knots) = (character.physique(), Knots::over(source.tracks.timeline()));
    let (anatomy, motion) =
        (physique.anatomy.as_ref().filter(|_| physique.has_skin)?, (source.clip, source.tracks.first_frame));
    let touches = touches::find(source.character, motion, &knots, source.turn)?;
    let palm = |character: &Character| {
        let physique = Some(character.physique()).filter(|physique| physique.has_skin);
        physique
            .and_then(|it| it.shapes_of(Segment::End(ARMS[0])).next())
            .map_or(PALM * character.scale(), |shape| shape.hull.radius)
    };
    let size = source.size.max(palm(character) / palm(source.character) / LARGE_HANDS);

    let floors = |frame: usize| {
        let own = source.floor.height_at(source.tracks.pelvis[frame]);
        [own, (own - source.floor.height) * source.size]
    };
    let lies = Lie::of(source.character, motion, &knots, floors, anatomy.size)?;
    // Turning is not linear, so a second look at the floor finds what the first left.
    floor::fit(character, clip, &knots, &lies);
    arms::fit(character, clip, &knots, (&touches, &lies), [size, margin]);
    floor::fit(character, clip, &knots, &lies);
    Some(())
}

/// Takes out of the floor what planting has put in. `clip` is the solved one of `input`, whose legs are `tracks` and whose
/// footprints show `shown`.
pub(crate) fn settle(
    character: &Character,
    (input, tracks): (&Clip, &LegTracks),
    shown: Floor,
    clip: &mut Clip,
) -> Option<()> {
    let (physique, knots) = (character.physique(), Knots::over(tracks.timeline()));
    let anatomy = physique.anatomy.as_ref().filter(|_| physique.has_skin && !physique.shapes.is_empty())?;
    let floor = if shown.slope == glam::Vec2::ZERO { Floor::level(0.0) } else { shown };
    // A body that stays on its feet has only its shoes to look after.
    let is_low = |frame: usize| {
        tracks.pelvis[frame].y - floor.height_at(tracks.pelvis[frame]) < 0.7 * character.leg_length
    };
    if (0..tracks.timeline().len).any(is_low) {
        let floors = |frame: usize| [floor.height_at(tracks.pelvis[frame]); 2];
        let lies = Lie::of(character, (input, 0), &knots, floors, anatomy.size)?;
        // A body goes on over a hand that is held, and may come to lie on it.
        let touches = touches::find(character, (input, 0), &knots, Quat::IDENTITY)?;
        arms::fit(character, clip, &knots, (&touches, &lies), [1.0, -PRESSED * anatomy.size]);
        floor::fit(character, clip, &knots, &lies);
    }
    let own = LegTracks { cycle: tracks.cycle, ..LegTracks::read(character, clip, 0, |_| Vec3::ZERO) };
    shoes::keep_out_of_floor(character, clip, &own, floor);
    Some(())
}
