//! Weighs the evidence against a root's tilt, heading, path and height, and applies their [`Fit`]. What that corrects
//! is the diagnosis.
//!
//! Each correction fades in with the evidence that no body could have done this, and that planting cannot absorb it.

use super::question::{Question, QuestionKind};
use crate::settings::{Answer, Settings};
use glam::{Affine3A, Quat, Vec3};

use super::fit::{Correction, Fit};
use super::heading::{self, Heading};
use super::height::{self, Height};
use super::path::{Course, ON_THE_SPOT, Path, PathFaults};
use super::plants::Plants;
use super::{Fault, FaultKind, RepairStage, tilt};
use crate::anim::JointTracks;
use crate::footing::Observed;
use crate::math::{Transform, horizontal};
use crate::rig::{Character, Cycle, LegTracks, move_root, root_motion};
use crate::settings::RootRepair;

/// A clip that stands on fewer than this share of its frames says too little of its root for `auto`.
const LEAST_STANDING: f32 = 0.15;
/// A clip that plays on the spot is not taken more than this much further, in metres for the reference leg.
const MOST_ADDED_TRAVEL: f32 = 0.1;

/// A correction of less than this is left to planting, in metres for the reference leg.
const UNSEEN: f32 = 0.008;

/// How much of each correction is made, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Evidence {
    tilt: f32,
    heading: f32,
    path: Option<PathFaults>,
    height: [f32; 2],
}

/// A clip on its way through the rebuild.
pub(super) struct Rebuild<'a> {
    character: &'a Character,
    root: usize,
    pub state: Observed,
    pub faults: Vec<Fault>,
    pub questions: Vec<Question>,
    pub evidence: Evidence,
}

fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, |most, value| value.abs().max(most))
}

impl<'a> Rebuild<'a> {
    fn new(character: &'a Character, state: &Observed) -> Option<Self> {
        let root = root_motion(character, &state.clip, &state.tracks).0?;
        Some(Self {
            character,
            root,
            state: state.clone(),
            faults: Vec::new(),
            questions: Vec::new(),
            evidence: Evidence::default(),
        })
    }

    /// Rebuilds the root from what is planted. The evidence is weighed here, unless it is `known` from an earlier look.
    pub fn of_root(
        character: &'a Character,
        state: &Observed,
        settings: &Settings,
        known: Option<Evidence>,
    ) -> Option<Self> {
        let (plants, Settings { repair, answer, .. }) =
            (Plants { tracks: &state.tracks, footing: &state.footing }, settings);
        let from_feet = repair.root == RootRepair::Feet;
        if !from_feet && known.is_none() && plants.standing_share() < LEAST_STANDING {
            // Knees say only where the body goes.
            let mut work = Self::new(character, state).filter(|_| plants.kneeling_share() > 0.5)?;
            work.fit_plan(None, None, (false, state.footing.belt(&state.tracks).is_some()), settings);
            return Some(work);
        }
        let (in_place, mut work) =
            (state.footing.belt(&state.tracks).is_some(), Self::new(character, state)?);
        if let Some((turn, proof)) = tilt::levelling(work.plants()).filter(|_| repair.floor && !in_place) {
            work.evidence.tilt = known
                .map_or_else(|| work.decide(QuestionKind::Slope, answer.slope, proof, None), |it| it.tilt);
            work.level(Quat::IDENTITY.slerp(turn, work.evidence.tilt * repair.floor_strength));
        }
        let heading = heading::fault(work.plants(), known.map(|it| it.heading));
        let shakes = work.fit_plan(heading, known, (from_feet, in_place), settings);
        if from_feet || (repair.floor && known.is_none_or(|it| it.height != [0.0; 2])) {
            let height = Height::rebuild(work.plants(), [from_feet, answer.height == Answer::Mend, shakes]);
            work.evidence.height = known.map_or(height.proof, |it| it.height);
            if known.is_none() && !from_feet && height.doubt.is_some() && height.proof[0] < 1.0 {
                work.decide(QuestionKind::Height, answer.height, 0.0, height.doubt);
            }
            work.raise(&height, repair.floor_strength, from_feet);
        }
        Some(work)
    }

    /// How much to correct of something that may be meant. With no `proof` and no answer, it is asked.
    fn decide(&mut self, kind: QuestionKind, answer: Answer, proof: f32, frames: Option<[usize; 2]>) -> f32 {
        let whole = [self.state.tracks.first_frame, self.state.tracks.frame_count() - 1];
        self.questions.extend(
            (answer == Answer::Open && proof < 1.0).then(|| Question::new(kind, frames.unwrap_or(whole))),
        );
        f32::from(answer == Answer::Mend || (answer == Answer::Open && proof == 1.0))
    }

    /// The clip with only its `heading` mended, whatever its path. None if that turns it too far to be a fault.
    fn turned(&self, heading: &Heading) -> Option<Self> {
        let (plants, frame_time) = (self.plants(), self.state.tracks.frame_time);
        let free = Course {
            outline: vec![Vec3::ZERO; plants.timeline().len],
            leash: None,
            follow: 0.0,
            shakes: false,
        };
        let fitted = Fit { plants, course: Some(&free), heading: Some(heading) }.solve(1.0);
        let swivels =
            fitted.iter().enumerate().map(|(frame, it)| it.yaw + heading.drift * frame as f32 * frame_time);
        let is_fault = largest(swivels) < heading::WIDEST_SWIVEL
            && largest(fitted.iter().map(|it| it.yaw * heading.proof)) > 5.0 * UNSEEN;
        let mut turned = Self::new(self.character, &self.state).filter(|_| is_fault)?;
        turned.apply(|frame, pelvis| {
            Correction { yaw: fitted[frame].yaw * heading.proof, ..fitted[frame] }.motion(pelvis, 0.0)
        });
        Some(turned)
    }

    /// Fits the path and the heading. Says whether the path shakes, even where it has to be left.
    fn fit_plan(
        &mut self,
        heading: Option<Heading>,
        known: Option<Evidence>,
        (from_feet, in_place): (bool, bool),
        settings: &Settings,
    ) -> bool {
        // Feet that a wrong heading swings are no evidence against the path.
        let turned = heading.as_ref().and_then(|heading| self.turned(heading));
        let (heading, path) =
            (heading.filter(|_| turned.is_some()), Path::new(turned.as_ref().unwrap_or(self).plants()));
        let faults = known.map_or_else(|| Some(path.faults(settings.answer.glide)), |known| known.path);
        let shakes = faults.map_or_else(|| path.faults(Answer::Open).shakes, |it| it.shakes);
        let of_yaw = heading.as_ref().map_or(0.0, |it| it.proof * settings.repair.root_strength);
        let solve = |faults: Option<PathFaults>| {
            let course = faults.map(|faults| path.course(&faults, from_feet));
            (course.is_some() || heading.is_some()).then(|| {
                (
                    faults,
                    Fit { plants: self.plants(), course: course.as_ref(), heading: heading.as_ref() }
                        .solve(of_yaw),
                )
            })
        };
        let solved = match solve(faults.filter(|it| from_feet || (it.proof > 0.0 && !in_place))) {
            Some((Some(_), fitted)) if !from_feet && known.is_none() && self.adds_travel(&fitted) => {
                solve(None)
            }
            solved => solved,
        };
        let Some((faults, fitted)) = solved else { return shakes };
        let (named, strength) =
            (faults.map_or_else(Vec::new, |it| path.named(&it)), settings.repair.root_strength);
        (self.evidence.heading, self.evidence.path) = (heading.map_or(0.0, |it| it.proof), faults);
        let of_path = strength * if from_feet { 1.0 } else { faults.map_or(0.0, |it| it.proof) };
        let moved = self.apply(|frame, pelvis| fitted[frame].motion(pelvis, of_path));
        let degrees = largest(fitted.iter().map(|it| it.yaw)).to_degrees();
        self.faults.extend(
            (of_yaw > 0.0).then(|| Fault::new(FaultKind::Swivel, degrees).repaired(RepairStage::Root, 0.0)),
        );
        self.faults.extend(named.into_iter().map(|fault| fault.repaired(RepairStage::Root, moved)));
        shakes
    }

    /// Whether the clip plays on the spot, and `fitted` would take it away from there.
    fn adds_travel(&self, fitted: &[Correction]) -> bool {
        let pelvis = &self.state.tracks.pelvis;
        let [before, after] = [0.0, 1.0].map(|share: f32| {
            let place = |frame: usize| horizontal(pelvis[frame] + share * fitted[frame].shift);
            largest((0..pelvis.len()).map(|frame| place(frame).distance(place(0)))) / self.plants().scale()
        });
        before <= ON_THE_SPOT && after >= before + MOST_ADDED_TRAVEL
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

    fn level(&mut self, turn: Quat) {
        if self.evidence.tilt > 0.0 {
            let moved = self.apply(|_, _| Affine3A::from_quat(turn));
            self.faults.push(
                Fault::new(FaultKind::Tilt, turn.to_axis_angle().1.to_degrees())
                    .repaired(RepairStage::Floor, moved),
            );
        }
    }

    fn raise(&mut self, height: &Height, strength: f32, from_feet: bool) {
        let [drift, shake] = self.evidence.height.map(|share| share * strength);
        let rises: Vec<f32> =
            height.steady.iter().zip(&height.shakes).map(|(a, b)| drift * a + shake * b).collect();
        if height::range(&rises) > UNSEEN * self.plants().scale() {
            let moved = self.apply(|frame, _| Affine3A::from_translation(Vec3::Y * rises[frame]));
            let kind = if from_feet { FaultKind::FromFeet } else { FaultKind::Height };
            self.faults.push(Fault::new(kind, height::range(&rises)).repaired(RepairStage::Floor, moved));
        }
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
