//! Decides what is grossly wrong with a root, and moves it.

use glam::{Affine3A, Quat, Vec3};

use super::finding::distance;
use super::height::{self, Height};
use super::path::{Path, PathFaults, is_stride_off};
use super::{Plants, Repair, RepairStage, heading, may_be_raw, tilt};
use crate::anim::{Clip, JointTracks};
use crate::footing::{ByPart, Touches};
use crate::math::{Transform, horizontal};
use crate::rig::{Character, LegTracks, move_root, root_motion};
use crate::settings::{RepairSettings, RootRepair};

/// A clip that stands on fewer than this share of its frames says too little of its root for `auto`.
const LEAST_STANDING: f32 = 0.15;
/// A pelvis that stays this near its start, in metres for the reference leg, plays on the spot.
const ON_THE_SPOT: f32 = 0.6;
/// It is not taken more than this much further from there.
const MOST_ADDED_TRAVEL: f32 = 0.1;
/// Whole strides take at least this many seconds.
const LEAST_STRIDING: f32 = 1.0;

/// What is rebuilt of one clip's root.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RootFaults {
    tilt: bool,
    heading: bool,
    path: Option<PathFaults>,
    height: bool,
}

/// A clip whose root has been moved, and by how much.
pub(crate) struct Rebuilt {
    pub clip: Clip,
    pub repairs: Vec<Repair>,
    pub faults: RootFaults,
}

/// A clip on its way through the rebuild.
struct Work<'a> {
    character: &'a Character,
    root: usize,
    clip: Clip,
    tracks: LegTracks,
    touches: Touches,
    holds: &'a ByPart<Vec<Vec<f32>>>,
    repairs: Vec<Repair>,
}

impl<'a> Work<'a> {
    fn new(character: &'a Character, clip: &Clip, plants: Plants<'a>) -> Option<Self> {
        let (root, tracks) = (root_motion(character, clip, plants.tracks).0?, plants.tracks.clone());
        Some(Self {
            character,
            root,
            clip: clip.clone(),
            tracks,
            touches: plants.touches.clone(),
            holds: plants.holds,
            repairs: Vec::new(),
        })
    }

    fn plants(&self) -> Plants<'_> {
        Plants { tracks: &self.tracks, touches: &self.touches, holds: self.holds }
    }

    /// Levels a tilted world, and says whether it was one.
    fn level(&mut self, strength: f32) -> bool {
        let Some(turn) = tilt::levelling(self.plants()) else { return false };
        let turn = Quat::IDENTITY.slerp(turn, strength);
        let sentence =
            format!("Levelled a world that was tilted by {:.1}°.", turn.to_axis_angle().1.to_degrees());
        self.apply(RepairStage::Floor, sentence, |_, _| Affine3A::from_quat(turn));
        true
    }

    /// Stops the root from turning under planted feet, and says whether it did.
    fn rebuild_heading(&mut self, strength: f32) -> bool {
        let Some(yaws) = heading::rebuild(self.plants()) else { return false };
        let most = yaws.iter().fold(0.0_f32, |most, yaw| most.max((yaw * strength).abs())).to_degrees();
        let sentence = format!(
            "The root turned under the planted feet, so its heading was changed by up to {most:.0}°."
        );
        self.apply(RepairStage::Root, sentence, |frame, pelvis| {
            let turn = Quat::from_rotation_y(yaws[frame] * strength);
            Affine3A::from_rotation_translation(turn, pelvis - turn * pelvis)
        });
        true
    }

    /// Adds `shifts` to the path, and gives back the `faults` that they mend.
    fn move_path(&mut self, faults: PathFaults, shifts: &[Vec3], strength: f32) -> PathFaults {
        let most = distance(shifts.iter().map(|shift| (shift * strength).length()).fold(0.0, f32::max));
        let sentence =
            format!("{}so its path was rebuilt from the feet, and moved by up to {most}.", why(&faults));
        self.apply(RepairStage::Root, sentence, |frame, _| {
            Affine3A::from_translation(shifts[frame] * strength)
        });
        faults
    }

    fn raise(&mut self, rises: &[f32], strength: f32) {
        let most = distance(rises.iter().fold(0.0, |most, rise| (rise * strength).abs().max(most)));
        let sentence =
            format!("The body's height was rebuilt from the planted feet, and changed by up to {most}.");
        self.apply(RepairStage::Floor, sentence, |frame, _| {
            Affine3A::from_translation(Vec3::Y * (rises[frame] * strength))
        });
    }

    /// `motion` is asked for each frame, and for the first of a loop's next pass.
    fn apply(&mut self, stage: RepairStage, sentence: String, motion: impl Fn(usize, Vec3) -> Affine3A) {
        let (first, tracks) = (self.tracks.first_frame, &self.tracks);
        let motions: Vec<Affine3A> =
            (0..self.clip.frame_count).map(|frame| motion(frame, tracks.pelvis[frame])).collect();
        let local = |frame: usize| match frame < first {
            true => self.clip.joints[self.root].at(frame),
            false => move_root(
                self.character,
                self.root,
                |joint| self.clip.joints[joint].at(frame),
                motions[frame],
            ),
        };
        let locals: Vec<Transform> = (0..self.clip.frame_count).map(local).collect();
        let cycle = tracks.cycle.map(|cycle| {
            let [start, end] = [0, cycle.period].map(|frame| {
                let pelvis = tracks.continued(frame as isize, |frame| tracks.pelvis[frame]);
                motion(frame, pelvis).transform_point3(pelvis)
            });
            crate::rig::Cycle { travel: horizontal(end - start), ..cycle }
        });
        self.clip.joints[self.root] = JointTracks::from_transforms(&locals);
        self.tracks =
            LegTracks { cycle, ..LegTracks::read(self.character, &self.clip, first, |_| Vec3::ZERO) };
        self.touches.carry(self.character, &self.tracks, &motions);
        self.repairs.push(Repair::new(stage, sentence));
    }
}

/// `clip` with a first guess at its rise and fall, if its hips are pinned. Until then, a crouch looks like a jump.
pub(crate) fn unpin(character: &Character, clip: &Clip, plants: Plants) -> Option<(Clip, Vec<Repair>)> {
    let (rises, mut work) = (height::unpinned(plants)?, Work::new(character, clip, plants)?);
    let most = distance(rises.iter().fold(0.0, |most, rise| rise.abs().max(most)));
    let sentence = format!("The hips were pinned, so they were given a rise and fall of up to {most}.");
    work.apply(RepairStage::Root, sentence, |frame, _| Affine3A::from_translation(Vec3::Y * rises[frame]));
    Some((work.clip, work.repairs))
}

impl RootFaults {
    /// Rebuilds the root of `clip` from its `plants`, or gives `None` if it needs nothing. What to rebuild
    /// is decided here, unless it is `known` from an earlier look.
    pub(crate) fn rebuild(
        character: &Character,
        clip: &Clip,
        plants: Plants,
        settings: &RepairSettings,
        (in_place, is_noisy): (bool, bool),
        known: Option<Self>,
    ) -> Option<Rebuilt> {
        let (from_feet, is_raw) = (settings.root == RootRepair::Feet, may_be_raw(plants.tracks));
        if settings.root == RootRepair::Keep
            || (!from_feet && known.is_none() && plants.standing_share() < LEAST_STANDING)
        {
            return None;
        }
        let mut work = Work::new(character, clip, plants)?;
        // In any other clip, only the travel can be grossly wrong.
        let may = |was_found: fn(Self) -> bool| known.map_or(is_raw, was_found);
        let tilt = settings.floor && !in_place && may(|it| it.tilt) && work.level(settings.floor_strength);
        let heading = may(|it| it.heading) && work.rebuild_heading(settings.root_strength);
        let path = path_shifts(work.plants(), from_feet, in_place, known.map(|known| known.path))
            .map(|(faults, shifts)| work.move_path(faults, &shifts, settings.root_strength));
        let height = (from_feet || (settings.floor && may(|it| it.height)))
            .then(|| Height::rebuild(work.plants(), from_feet, is_noisy))
            .filter(|height| height.is_gross || from_feet || known.is_some())
            .inspect(|height| work.raise(&height.rises, settings.floor_strength))
            .is_some();
        let faults = Self { tilt, heading, path, height };
        (faults != Self::default()).then_some(Rebuilt { clip: work.clip, repairs: work.repairs, faults })
    }
}

/// What is wrong with the path, and what to add to it, if it is to be rebuilt.
fn path_shifts(
    plants: Plants,
    from_feet: bool,
    in_place: bool,
    known: Option<Option<PathFaults>>,
) -> Option<(PathFaults, Vec<Vec3>)> {
    let path = Path::new(plants);
    if let Some(faults) = known {
        return faults.map(|faults| (faults, path.rebuilt(&faults, from_feet)));
    }
    let faults = path.faults();
    let is_gross = match may_be_raw(plants.tracks) {
        true => faults != PathFaults::default(),
        false => faults.travel.is_some() && !faults.drifts && strides(plants),
    };
    let shifts = (from_feet || (is_gross && !in_place)).then(|| path.rebuilt(&faults, from_feet))?;
    let pelvis = &plants.tracks.pelvis;
    let range = |shift: &dyn Fn(usize) -> Vec3| {
        let from_start =
            |frame: usize| horizontal(pelvis[frame] + shift(frame) - pelvis[0] - shift(0)).length();
        (0..pelvis.len()).map(from_start).fold(0.0, f32::max) / plants.scale()
    };
    let (before, after) = (range(&|_| Vec3::ZERO), range(&|frame| shifts[frame]));
    (from_feet || before > ON_THE_SPOT || after < before + MOST_ADDED_TRAVEL).then_some((faults, shifts))
}

/// Whether the clip goes somewhere in whole strides, which show how far it should go.
fn strides(plants: Plants) -> bool {
    let (pelvis, timeline) = (&plants.tracks.pelvis, plants.timeline());
    let goes = horizontal(pelvis[pelvis.len() - 1] - pelvis[0]).length() > ON_THE_SPOT * plants.scale();
    goes && (timeline.cyclic
        || (timeline.len >= timeline.frames(LEAST_STRIDING) && plants.footprints().len() >= 3))
}

fn why(faults: &PathFaults) -> String {
    let travel = faults.travel.map(|ratio| match is_stride_off(ratio) {
        true => format!("went {ratio:.2} times as far as the feet did"),
        false => "went another way than the feet did".to_owned(),
    });
    let reasons: Vec<String> = travel
        .into_iter()
        .chain(
            [(faults.drifts, "drifted"), (faults.shakes, "shook")]
                .into_iter()
                .filter(|it| it.0)
                .map(|it| it.1.to_owned()),
        )
        .collect();
    if reasons.is_empty() {
        "The root was set to follow the feet, ".to_owned()
    } else {
        format!("The root {}, ", reasons.join(" and "))
    }
}
