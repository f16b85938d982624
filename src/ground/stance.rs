//! One foot over the ground on one frame.

use glam::{Quat, Vec3};

use super::{Footing, GroundSettings, Hit, Probe};
use crate::base::math::horizontal;
use crate::body::ik::Stance;
use crate::body::rig::{Foot, LegPose};

/// Probes the ground for one foot.
#[derive(Clone, Copy)]
pub(crate) struct Surveyor<'a> {
    pub footing: Footing<'a>,
    pub foot: &'a Foot,
    pub settings: &'a GroundSettings,
    pub scale: f32,
}

impl Surveyor<'_> {
    /// The ground at `point`'s place on the character's plane, or that plane if there is none.
    pub(crate) fn under(&self, point: Vec3) -> Hit {
        let (range, plane) = (self.settings.probe_range, self.footing.plane_height);
        self.footing
            .ground
            .probe(point.with_y(plane + self.foot.heel_height), range, range)
            .unwrap_or(Hit { height: plane, normal: Vec3::Y })
    }

    /// The rise that puts the sole under `leg`'s toe on ground at `height`.
    pub(crate) fn rise_onto(&self, leg: &LegPose, height: f32) -> f32 {
        height + self.foot.toe_height - leg.toe.y
    }

    /// The back of the heel, two points of the arch, the ball and the tip, all on the sole.
    fn sole(&self, leg: &LegPose) -> [Vec3; 5] {
        let [heel, ball, tip] = leg.sole(self.foot);
        [heel, heel.lerp(ball, 0.33), heel.lerp(ball, 0.67), ball, tip]
    }

    /// The least rise that keeps the whole sole of `leg` out of the ground, with `margin` metres to
    /// spare before and behind it.
    pub(crate) fn least_rise(&self, leg: &LegPose, margin: f32) -> f32 {
        let sole = self.sole(leg);
        let spare = horizontal(sole[4] - sole[0]).normalize_or_zero() * margin;
        let ends = [(sole[0], -spare), (sole[4], spare)].into_iter().filter(|_| margin > 0.0);
        // On a slope, the ground beside the foot is no obstacle.
        let beside = ends.map(|(point, step)| {
            let hit = self.under(point + step);
            hit.height + hit.normal.dot(step) / hit.normal.y.max(0.2) - point.y
        });
        let probes = sole.map(|from| Probe { from, hit: self.under(from) });
        let edges = probes.windows(2).filter_map(|pair| self.edge(pair[0], pair[1]));
        probes
            .into_iter()
            .chain(edges)
            .map(|probe| probe.hit.height - probe.from.y)
            .chain(beside)
            .fold(f32::MIN, f32::max)
    }

    /// If a step parts two probes, its top, with the point of the sole between them that is over its edge.
    fn edge(&self, a: Probe, b: Probe) -> Option<Probe> {
        let (mut high, mut low) = if a.hit.height > b.hit.height { (a, b) } else { (b, a) };
        if high.hit.height - low.hit.height <= horizontal(a.from - b.from).length().max(0.02 * self.scale) {
            return None;
        }
        for _ in 0..3 {
            let from = high.from.midpoint(low.from);
            let middle = Probe { from, hit: self.under(from) };
            if 2.0 * middle.hit.height > high.hit.height + low.hit.height {
                high = middle
            } else {
                low = middle
            }
        }
        Some(Probe { from: low.from, hit: high.hit })
    }

    /// The stance of `leg` with its toe raised by `rise` and its sole turned toward `normal`. As
    /// far as `planted` (0 to 1) says, the heel lifts to clear the ground; the toes always do.
    pub(crate) fn stance(
        &self,
        leg: &LegPose,
        rise: f32,
        normal: Vec3,
        planted: f32,
    ) -> (Stance, [Probe; 3]) {
        let mut stance = Stance { rise, ..Stance::facing(normal) };
        let tilted = stance.tilted(leg).shifted(Vec3::Y * rise);
        let sole = self.sole(&tilted);
        let probes = sole.map(|from| Probe { from, hit: self.under(from) });
        let pitch_for = |probe: &Probe| {
            (probe.hit.height - probe.from.y)
                / horizontal(probe.from - sole[3]).length().max(0.05 * self.scale)
        };
        let pitch = probes[..3].iter().map(pitch_for).fold(0.0, f32::max).min(0.5) * planted;
        if pitch > 0.0 {
            stance.tilt =
                Quat::from_axis_angle(tilted.sole_up.cross(tilted.sole_forward).normalize_or(Vec3::X), pitch)
                    * stance.tilt;
        }
        let highest = tilted.toe.y + 0.6 * leg.toe.distance(leg.toe_end);
        // Toes that reach past the edge of a tread still lie on it.
        let under_toes = self.edge(probes[3], probes[4]).map_or(probes[4].hit.height, |edge| edge.hit.height);
        stance.toe_end_height = Some((under_toes + self.foot.toe_end_height).min(highest));
        (stance, [probes[0], probes[3], probes[4]])
    }
}

/// How far the pelvis must sink for `leg` to reach `heel`, with its knee hardly straighter than animated,
/// once that heel has lifted by `lift` radians.
pub(crate) fn pelvis_drop(leg: &LegPose, heel: Vec3, lift: f32) -> f32 {
    let (animated, straight) =
        (leg.hip.distance(leg.heel), leg.hip.distance(leg.knee) + leg.knee.distance(leg.heel));
    let reach = animated + 0.3 * (straight - animated);
    let across =
        horizontal(leg.heel - leg.hip).length_squared().max(horizontal(heel - leg.hip).length_squared());
    leg.hip.y
        - heel.y
        - lift * horizontal(leg.toe - leg.heel).length()
        - (reach * reach - across).max(0.0).sqrt()
}
