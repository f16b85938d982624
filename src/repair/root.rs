//! Decides what is grossly wrong with a root, and moves it.

use glam::{Affine3A, Quat, Vec3};

use super::height::{self, Height};
use super::path::{Path, PathFaults};
use super::plants::{Plants, may_be_raw};
use super::{Fault, FaultKind, RepairStage, heading, tilt};
use crate::anim::JointTracks;
use crate::footing::Observed;
use crate::math::{Transform, horizontal};
use crate::rig::{Character, Cycle, LegTracks, move_root, root_motion};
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
pub(super) struct Plan {
    tilt: bool,
    heading: bool,
    path: Option<PathFaults>,
    height: bool,
}

/// A clip on its way through the rebuild.
pub(super) struct Rebuild<'a> {
    character: &'a Character,
    root: usize,
    pub state: Observed,
    pub faults: Vec<Fault>,
    pub plan: Plan,
}

fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, |most, value| value.abs().max(most))
}

impl<'a> Rebuild<'a> {
    fn new(character: &'a Character, state: &Observed) -> Option<Self> {
        let root = root_motion(character, &state.clip, &state.tracks).0?;
        Some(Self { character, root, state: state.clone(), faults: Vec::new(), plan: Plan::default() })
    }

    /// Rebuilds the root from what is planted, or gives `None` if it needs nothing. What to rebuild
    /// is decided here, unless it is `known` from an earlier look.
    pub fn of_root(
        character: &'a Character,
        state: &Observed,
        settings: &RepairSettings,
        known: Option<Plan>,
    ) -> Option<Self> {
        let (plants, from_feet) =
            (Plants { tracks: &state.tracks, footing: &state.footing }, settings.root == RootRepair::Feet);
        if !from_feet && known.is_none() && plants.standing_share() < LEAST_STANDING {
            return None;
        }
        let (in_place, is_raw) = (state.footing.belt(&state.tracks).is_some(), may_be_raw(&state.tracks));
        // In any other clip, only the travel can be grossly wrong.
        let may = known.unwrap_or(Plan { tilt: is_raw, heading: is_raw, path: None, height: is_raw });
        let mut work = Self::new(character, state)?;
        if settings.floor && !in_place && may.tilt {
            work.level(settings.floor_strength);
        }
        if may.heading {
            work.rebuild_heading(settings.root_strength);
        }
        if let Some((faults, shifts)) = path_shifts(work.plants(), from_feet, in_place, known) {
            work.move_path(faults, &shifts, settings.root_strength);
        }
        if from_feet || (settings.floor && may.height) {
            let height = Height::rebuild(work.plants(), from_feet, state.footing.labels.noisy);
            if height.is_gross || from_feet || known.is_some() {
                work.raise(&height.rises, settings.floor_strength, height.is_gross || !from_feet);
            }
        }
        (work.plan != Plan::default()).then_some(work)
    }

    /// A first guess at the rise and fall of hips that are pinned. Until then, a crouch looks like a jump.
    pub fn unpinned(character: &'a Character, state: &Observed) -> Option<Self> {
        let rises = height::unpinned(Plants { tracks: &state.tracks, footing: &state.footing })?;
        let mut work = Self::new(character, state)?;
        work.apply(|frame, _| Affine3A::from_translation(Vec3::Y * rises[frame]));
        work.faults.push(Fault::new(FaultKind::Pinned, 0.0).repaired(RepairStage::Root, largest(rises)));
        Some(work)
    }

    fn plants(&self) -> Plants<'_> {
        Plants { tracks: &self.state.tracks, footing: &self.state.footing }
    }

    fn level(&mut self, strength: f32) {
        let Some(tilt) = tilt::levelling(self.plants()) else { return };
        let turn = Quat::IDENTITY.slerp(tilt, strength);
        let moved = self.apply(|_, _| Affine3A::from_quat(turn));
        self.faults.push(
            Fault::new(FaultKind::Tilt, turn.to_axis_angle().1.to_degrees())
                .repaired(RepairStage::Floor, moved),
        );
        self.plan.tilt = true;
    }

    fn rebuild_heading(&mut self, strength: f32) {
        let Some(yaws) = heading::rebuild(self.plants()) else { return };
        let moved = self.apply(|frame, pelvis| {
            let turn = Quat::from_rotation_y(yaws[frame] * strength);
            Affine3A::from_rotation_translation(turn, pelvis - turn * pelvis)
        });
        self.faults.push(
            Fault::new(FaultKind::Swivel, (largest(yaws) * strength).to_degrees())
                .repaired(RepairStage::Root, moved),
        );
        self.plan.heading = true;
    }

    fn move_path(&mut self, faults: PathFaults, shifts: &[Vec3], strength: f32) {
        let named = Path::new(self.plants()).named(&faults);
        let moved = self.apply(|frame, _| Affine3A::from_translation(shifts[frame] * strength));
        self.faults.extend(named.into_iter().map(|fault| fault.repaired(RepairStage::Root, moved)));
        self.plan.path = Some(faults);
    }

    fn raise(&mut self, rises: &[f32], strength: f32, is_fault: bool) {
        let moved = self.apply(|frame, _| Affine3A::from_translation(Vec3::Y * (rises[frame] * strength)));
        let kind = if is_fault { FaultKind::Height } else { FaultKind::FromFeet };
        self.faults.push(Fault::new(kind, height::range(rises)).repaired(RepairStage::Floor, moved));
        self.plan.height = true;
    }

    /// Gives the furthest that the pelvis moved. `motion` is asked for each frame, and for the first of a loop's next pass.
    fn apply(&mut self, motion: impl Fn(usize, Vec3) -> Affine3A) -> f32 {
        let Observed { clip, tracks, footing } = &mut self.state;
        let motions: Vec<Affine3A> =
            (0..clip.frame_count).map(|frame| motion(frame, tracks.pelvis[frame])).collect();
        let local = |frame: usize| match frame < tracks.first_frame {
            true => clip.joints[self.root].at(frame),
            false => {
                move_root(self.character, self.root, |joint| clip.joints[joint].at(frame), motions[frame])
            }
        };
        let locals: Vec<Transform> = (0..clip.frame_count).map(local).collect();
        let cycle = tracks.cycle.map(|cycle| {
            let [start, end] = [0, cycle.period].map(|frame| {
                let pelvis = tracks.continued(frame as isize, |frame| tracks.pelvis[frame]);
                motion(frame, pelvis).transform_point3(pelvis)
            });
            Cycle { travel: horizontal(end - start), ..cycle }
        });
        clip.joints[self.root] = JointTracks::from_transforms(&locals);
        let moved =
            LegTracks { cycle, ..LegTracks::read(self.character, clip, tracks.first_frame, |_| Vec3::ZERO) };
        let before = std::mem::replace(tracks, moved);
        *footing = footing.carried(self.character, tracks, &motions);
        largest(before.pelvis.iter().zip(&tracks.pelvis).map(|(before, after)| before.distance(*after)))
    }
}

/// What is wrong with the path, and what to add to it, if it is to be rebuilt.
fn path_shifts(
    plants: Plants,
    from_feet: bool,
    in_place: bool,
    known: Option<Plan>,
) -> Option<(PathFaults, Vec<Vec3>)> {
    let path = Path::new(plants);
    if let Some(known) = known {
        return known.path.map(|faults| (faults, path.rebuilt(&faults, from_feet)));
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
