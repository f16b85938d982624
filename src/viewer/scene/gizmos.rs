//! Shows what a solver did.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::{Color, Overlay, Pen};
use crate::anim::Part;
use crate::bake::Bake;
use crate::ik::LegTargets;
use crate::lock::{FootReport, LockState};
use crate::math::{horizontal, smoothstep};
use crate::rig::Sole;
use crate::settings::Method;

/// Seconds of a toe's path that its trail shows.
const TRAIL_SECONDS: f32 = 1.2;

macro_rules! overlays {
    ($(#[doc = $help:literal] $key:ident = $default:literal, $label:literal;)+) => {
        /// Which gizmos are drawn.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Overlays {
            $(#[doc = $help] pub $key: bool,)+
            /// Whether they are drawn on a dark floor, under a dark sky.
            pub dark: bool,
        }

        impl Default for Overlays {
            fn default() -> Self {
                Self { $($key: $default,)+ dark: false }
            }
        }

        impl Overlays {
            /// Each switch's name in a project and on the command line, in the order of [`Self::switches`].
            pub const KEYS: &[&str] = &[$(stringify!($key),)+];
            /// What each switch shows, in the same order.
            pub const HELP: &[&str] = &[$($help.trim_ascii(),)+];

            /// Each switch, with its name on screen.
            pub fn switches(&mut self) -> Vec<(&'static str, &mut bool)> {
                vec![$(($label, &mut self.$key),)+]
            }
        }
    };
}

overlays! {
    /// The skinned mesh or the mannequin.
    body = true, "Body";
    /// What the body carries or trails, such as a weapon, a hat or a cape.
props = true, "Props";
/// The shapes that were fitted to the skin, which keep the arms out of the body and the body on the floor.
shapes = false, "Body shapes";
/// Where each heel and toe landed, bright while it is down, and smeared red as far as it slid.
    footprints = true, "Footprints";
    /// Each toe's recent path, red where it slides.
    trails = true, "Toe trails";
    /// The anchors of heel and ball, each coloured by its lock: grey free, pale green blending, green locked, magenta refused.
    locks = true, "Anchor and lock state";
    /// Rings for the ankle, ball and toe-end targets and for the heel's anchor, and dots for the solved joints.
    targets = false, "Targets";
    /// The toe before any correction, tied to the solved one.
    animated_toe = false, "Animated toe";
    /// How far the animated toe may stray from a runtime lock's anchor.
    unlock_radius = false, "Unlock radius";
    /// Hip, knee, heel, toe and toe end.
    leg_chain = false, "Leg chain";
    /// Every bone.
    skeleton = false, "Skeleton";
    /// Each joint's X, Y and Z in red, green and blue.
    joint_axes = false, "Joint axes";
    /// The limbs, targets, poles and sockets of other chains.
    chains = true, "Chains";
    /// On uneven ground, the probes with their hits and normals, and the pelvis's drop in yellow.
    probes = true, "Ground probes";
    /// A ring that spreads from each step.
    ripples = true, "Step ripples";
}

impl Color {
    /// The colour of a lock in `state`.
    pub fn of_lock(state: LockState) -> Self {
        match state {
            LockState::Free => Self::ORIGINAL,
            LockState::Blending => Self::BLENDING,
            LockState::Locked => Self::LOCKED,
            LockState::Refused => Self::REFUSED,
        }
    }
}

impl Overlay {
    /// A dot that shows a lock's state.
    pub fn lock(&mut self, place: Vec3, state: LockState) {
        self.dot(place, Pen::new(Color::of_lock(state), if state == LockState::Free { 4.0 } else { 8.0 }));
    }
}

/// One moment of a bake.
pub(super) struct Gizmos<'a> {
    pub bake: &'a Bake,
    pub frame: f64,
    pub pose: &'a [Affine3A],
    pub wrists: [Option<usize>; 2],
    /// A leg whose targets the user is holding.
    pub dragged: Option<(usize, LegTargets)>,
}

impl Gizmos<'_> {
    pub fn draw(&self, shown: &Overlays, overlay: &mut Overlay) {
        if shown.shapes {
            super::shapes::draw(self.bake.take.character.physique(), self.pose, overlay);
        }
        if shown.skeleton {
            self.skeleton(overlay);
        }
        for leg in 0..self.bake.tracks.legs.len() {
            let (chain, hue) = (self.chain(leg), Color::of_leg(leg));
            let report = self.report(leg, chain[3]);
            if shown.trails {
                self.trail(leg, chain[3], overlay);
            }
            if shown.leg_chain {
                let chain = self.limb(leg, chain);
                overlay.path(&chain, Pen::new(Color::INK, 4.5));
                overlay.path(&chain, Pen::new(hue, 2.5));
                chain.iter().for_each(|&joint| overlay.dot(joint, Pen::new(hue, 6.0)));
            }
            if shown.unlock_radius {
                self.unlock_radius(&report, overlay);
            }
            if shown.animated_toe {
                overlay.line(report.animated_toe, chain[3], Pen::new(Color::INK, 1.5));
                overlay.dot(report.animated_toe, Pen::new(Color::WHITE, 7.0));
            }
            if shown.locks && self.bake.method != Method::None {
                overlay.lock(report.anchor.unwrap_or(chain[3]), report.state);
                if self.bake.take.footing.holds_soles() && self.bake.take.character.feet[leg].has_heel {
                    overlay.lock(report.heel_anchor.unwrap_or(self.heel(leg, chain[2])), report.heel_state);
                }
            }
            if shown.targets {
                let LegTargets { ankle, toe, toe_end } = report.targets;
                for ((target, solved), (_, color, size)) in
                    std::iter::zip([ankle, toe, toe_end], &chain[2..]).zip(Color::TARGETS)
                {
                    overlay.line(target, *solved, Pen::new(Color::SLIDING, 1.5));
                    overlay.ring(target, size + 2.0, Pen::new(Color::INK, 4.0));
                    overlay.ring(target, size, Pen::new(color, 2.0));
                    overlay.dot(*solved, Pen::new(hue, 3.0));
                }
                if let Some(anchor) = report.heel_anchor.filter(|_| self.dragged.is_none()) {
                    overlay.line(anchor, self.heel(leg, chain[2]), Pen::new(Color::SLIDING, 1.5));
                    overlay.ring(anchor, 16.0, Pen::new(Color::INK, 4.0));
                    overlay.ring(anchor, 14.0, Pen::new(Color::of_lock(report.heel_state), 2.0));
                }
            }
        }
        if shown.locks && self.bake.method == Method::Offline {
            self.supports(overlay);
        }
        if shown.joint_axes {
            self.joint_axes(overlay);
        }
    }

    /// A dot on each hand and knee that is held.
    fn supports(&self, overlay: &mut Overlay) {
        let (take, frame) = (&self.bake.take, self.bake.take.wrap(self.frame.round()).0 as usize);
        for (leg, joints) in take.character.rig().legs.iter().enumerate() {
            for (part, joint) in
                [(Part::Knee, Some(joints.knee)), (Part::Hand, self.wrists.get(leg).copied().flatten())]
            {
                let is_held =
                    take.footing.contacts[part].at(leg, frame).is_some_and(|contact| !contact.intended);
                if let Some(joint) = joint.filter(|_| is_held) {
                    overlay.lock(self.place(joint), LockState::Locked);
                }
            }
        }
    }

    fn place(&self, joint: usize) -> Vec3 {
        self.pose[joint].translation.into()
    }

    /// Hip, knee, heel, toe and toe end, of which the last two need not be joints.
    fn chain(&self, leg: usize) -> [Vec3; 5] {
        let character = &self.bake.take.character;
        let (joints, foot) = (&character.rig().legs[leg], &character.feet[leg]);
        let toe = joints.toe.map_or_else(
            || self.pose[joints.ankle].transform_point3(foot.ball_in_ankle),
            |toe| self.place(toe),
        );
        let toe_end = self.pose[joints.toe.unwrap_or(joints.ankle)].transform_point3(foot.tip_in_toe);
        [self.place(joints.hip), self.place(joints.knee), self.place(joints.ankle), toe, toe_end]
    }

    /// That `chain`, with every joint of a limb that has more.
    fn limb(&self, leg: usize, chain: [Vec3; 5]) -> Vec<Vec3> {
        match self.bake.take.character.limbs.legs.get(leg).and_then(Option::as_ref) {
            Some(limb) => {
                limb.chain.joints.iter().map(|&joint| self.place(joint)).chain([chain[3], chain[4]]).collect()
            }
            None => chain.into(),
        }
    }

    /// The nearest frame's report, carried along with `toe` so that it keeps up in slow motion.
    fn report(&self, leg: usize, toe: Vec3) -> FootReport {
        let mut report = self.bake.lock_at(leg, self.frame);
        if let Some((_, targets)) = self.dragged.filter(|dragged| dragged.0 == leg) {
            report.targets = targets;
            return report;
        }
        let mut carried = report.shifted(toe - self.toe(leg, self.frame.round() as isize));
        (carried.anchor, carried.heel_anchor) = (report.anchor, report.heel_anchor);
        carried
    }

    /// The back of the sole, under an ankle that is at `ankle`.
    fn heel(&self, leg: usize, ankle: Vec3) -> Vec3 {
        let pose = &self.bake.tracks.legs[leg][self.bake.take.wrap(self.frame.round()).0 as usize];
        ankle + Sole::all(&self.bake.take.character)[leg].heel(pose) - pose.ankle
    }

    fn toe(&self, leg: usize, frame: isize) -> Vec3 {
        self.bake.tracks.continued(frame, |frame| self.bake.tracks.legs[leg][frame].toe)
    }

    fn trail(&self, leg: usize, toe_now: Vec3, overlay: &mut Overlay) {
        let (take, frame_time) = (&self.bake.take, self.bake.tracks.frame_time);
        let step = (1.0 / (40.0 * frame_time)).ceil() as isize;
        let is_planted =
            |frame: isize| take.footing.planted[Part::Toe][leg][take.wrap(frame as f64).0 as usize];
        let newest = (self.frame / step as f64).floor() as isize * step;
        let frames = (0..=(TRAIL_SECONDS / frame_time) as isize / step).map(|back| newest - back * step);
        for frame in frames.filter(|&frame| frame >= 0 || take.loops()).rev() {
            let (from, to) = (self.toe(leg, frame), self.toe(leg, frame + step));
            let speed = horizontal(to - from).length() / (step as f32 * frame_time * take.character.scale());
            let sliding = if is_planted(frame) && is_planted(frame + step) {
                smoothstep(0.03, 0.15, speed)
            } else {
                0.0
            };
            let age = (self.frame - frame as f64) as f32 * frame_time;
            let color = Color::of_leg(leg)
                .mix(Color::SLIDING, sliding)
                .faded(1.0 - smoothstep(0.5 * TRAIL_SECONDS, TRAIL_SECONDS, age));
            let pen = Pen::new(color, 1.5 + 2.0 * sliding).behind_meshes(0.3 + 0.6 * sliding);
            overlay.line(from, if frame == newest { toe_now } else { to }, pen);
        }
    }

    fn unlock_radius(&self, report: &FootReport, overlay: &mut Overlay) {
        let radius = match self.bake.method {
            Method::Runtime => self.bake.settings.runtime.unlock_distance,
            Method::ArticleRuntime => self.bake.settings.article_runtime.unlock_distance,
            _ => return,
        };
        if let Some(anchor) = report.anchor {
            overlay.circle(
                anchor,
                Vec3::Y,
                radius,
                Pen::new(Color::of_lock(report.state), 1.8).behind_meshes(0.35),
            );
        }
    }

    fn bones(&self) -> impl Iterator<Item = (usize, Option<usize>)> {
        let joints = &self.bake.take.character.skeleton().joints;
        let bones = joints.iter().enumerate().filter(|(_, joint)| joint.is_bone);
        bones.map(|(index, joint)| (index, joint.parent.filter(|&parent| joints[parent].is_bone)))
    }

    fn skeleton(&self, overlay: &mut Overlay) {
        for pen in [Pen::new(Color::INK, 3.5), Pen::new(Color::WHITE, 1.5)] {
            for (joint, parent) in self.bones() {
                overlay.line(self.place(parent.unwrap_or(joint)), self.place(joint), pen);
            }
        }
        self.bones().for_each(|(joint, _)| overlay.dot(self.place(joint), Pen::new(Color::WHITE, 3.5)));
    }

    fn joint_axes(&self, overlay: &mut Overlay) {
        let length = 0.06 * self.bake.take.character.scale();
        for (joint, _) in self.bones() {
            for (axis, color) in std::iter::zip(Vec3::AXES, Color::AXES) {
                let tip =
                    self.place(joint) + self.pose[joint].transform_vector3(axis).normalize_or_zero() * length;
                overlay.line(self.place(joint), tip, Pen::new(color, 2.0));
            }
        }
    }
}
