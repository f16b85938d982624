//! The ground's velocity as a clip's contacts show it, whoever gave them.
//!
//! It is zero in a clean clip. Where the root is too fast or off course, it is the pelvis's
//! velocity times a slowly varying complex factor; in a clip that plays in place it is the
//! treadmill's. Horizontal vectors are complex numbers here, x + iz.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::{Timeline, from_plan, mean};
use crate::rig::LegTracks;

/// For each leg and frame: the toe's velocity, and how likely it is to be on the ground.
struct Votes {
    velocities: Vec<Vec<Vec3>>,
    weights: Vec<Vec<f32>>,
    /// 1 for a walk, and more where the legs swing faster, so that all speeds are less exact.
    swing_factor: f32,
}

/// How far each round of the fit trusts a vote that disagrees, in m/s for the reference leg.
const GLOBAL_TOLERANCES: [f32; 5] = [4.0, 1.2, 0.7, 0.4, 0.25];
const LOCAL_TOLERANCES: [f32; 3] = [0.5, 0.25, 0.12];
/// The ground's velocity is taken to change no faster than this, in seconds.
const WINDOW: f32 = 0.2;

impl Votes {
    /// Planted feet vote, most of all in mid-contact, since they still roll at its ends.
    fn from_contacts(tracks: &LegTracks, planted: &[Vec<bool>], scale: f32) -> Self {
        let timeline = tracks.timeline();
        let weights = |flags: &Vec<bool>| {
            let mut weights = vec![0.0; timeline.len];
            for (start, len) in timeline.runs(flags) {
                let steps = if len == timeline.len && timeline.cyclic { len } else { len - 1 };
                for step in 0..steps {
                    let inside =
                        (step as f32 + 0.5).min(steps as f32 - step as f32 - 0.5) * timeline.frame_time;
                    weights[(start + step) % timeline.len] = (inside / 0.1).min(1.0);
                }
            }
            weights
        };
        let velocities: Vec<Vec<Vec3>> = (0..planted.len()).map(|leg| tracks.toe_velocities(leg)).collect();
        Self {
            swing_factor: swing_factor(tracks, &velocities, scale),
            velocities,
            weights: planted.iter().map(weights).collect(),
        }
    }

    /// Each frame's share of a least-squares fit of `factor * basis` to the votes that agree
    /// with `ground`: the numerator in x and y, the denominator in z.
    fn moments(&self, basis: &[Vec2], ground: impl Fn(usize) -> Vec2, tolerance: f32) -> Vec<Vec3> {
        let tolerance = tolerance * self.swing_factor;
        let moment = |(frame, &basis): (usize, &Vec2)| {
            let (ground, mut sum) = (ground(frame), Vec3::ZERO);
            for (velocities, weights) in self.velocities.iter().zip(&self.weights) {
                let velocity = velocities[frame].xz();
                let weight = weights[frame]
                    * (1.0 + velocity.distance_squared(ground) / (tolerance * tolerance)).powi(-2);
                sum +=
                    weight * Vec3::new(basis.dot(velocity), basis.perp_dot(velocity), basis.length_squared());
            }
            sum
        };
        basis.iter().enumerate().map(moment).collect()
    }

    /// The one factor on `basis` that most votes agree with.
    fn overall_factor(&self, basis: &[Vec2], scale: f32) -> Vec2 {
        GLOBAL_TOLERANCES.iter().fold(Vec2::ZERO, |factor, tolerance| {
            let sum: Vec3 =
                self.moments(basis, |frame| factor.rotate(basis[frame]), tolerance * scale).iter().sum();
            sum.xy() / (sum.z + 1e-5 * scale * scale * basis.len() as f32)
        })
    }

    /// The ground's velocity on each frame, as `basis` times a factor that may wander.
    fn fit(&self, timeline: Timeline, basis: &[Vec2], scale: f32) -> Vec<Vec3> {
        let overall = self.overall_factor(basis, scale);
        let mut factors = vec![overall; timeline.len];
        // With few votes, as in flight, the factor falls back on the overall one.
        let prior = 5e-4 * scale * scale;
        for tolerance in LOCAL_TOLERANCES {
            let moments = self.moments(basis, |frame| factors[frame].rotate(basis[frame]), tolerance * scale);
            factors = timeline
                .smooth(&moments, WINDOW)
                .iter()
                .map(|sum| (sum.xy() + overall * prior) / (sum.z + prior))
                .collect();
        }
        factors.iter().zip(basis).map(|(factor, &basis)| from_plan(factor.rotate(basis))).collect()
    }

    /// The ground's velocity under a clip that travels, or stands.
    fn ground(&self, tracks: &LegTracks, scale: f32) -> Vec<Vec3> {
        let basis: Vec<Vec2> = tracks.pelvis_velocities().iter().map(|velocity| velocity.xz()).collect();
        // Where the pelvis hardly moves, a huge factor would explain any wave of the feet.
        let bounded = |(velocity, pelvis): (Vec3, &Vec2)| velocity.clamp_length_max(4.0 * pelvis.length());
        self.fit(tracks.timeline(), &basis, scale).into_iter().zip(&basis).map(bounded).collect()
    }
}

fn swing_factor(tracks: &LegTracks, toe_velocities: &[Vec<Vec3>], scale: f32) -> f32 {
    let pelvis = tracks.pelvis_velocities();
    let swing = toe_velocities
        .iter()
        .flat_map(|toe| toe.iter().zip(&pelvis).map(|(toe, &pelvis)| toe.distance(pelvis)));
    (mean(swing).unwrap_or(0.0) / (1.6 * scale)).max(1.0)
}

/// The ground's velocity on each frame of the timeline, as the `planted` toes show it.
pub(crate) fn planted_velocities(tracks: &LegTracks, planted: &[Vec<bool>], scale: f32) -> Vec<Vec3> {
    Votes::from_contacts(tracks, planted, scale).ground(tracks, scale)
}

/// The treadmill's velocity on each frame, as the `planted` toes of an in-place clip show it:
/// one velocity, unless the clip really speeds up or turns.
pub(crate) fn in_place_velocities(tracks: &LegTracks, planted: &[Vec<bool>], scale: f32) -> Vec<Vec3> {
    let (votes, timeline) = (Votes::from_contacts(tracks, planted, scale), tracks.timeline());
    let basis = vec![Vec2::X * scale; timeline.len];
    let sum: Vec3 = votes.moments(&basis, |_| Vec2::ZERO, f32::INFINITY).iter().sum();
    let steady = from_plan(sum.xy() / sum.z.max(1e-9) * scale);
    if !timeline.cyclic {
        let varying = votes.fit(timeline, &basis, scale);
        if timeline
            .smooth(&varying, 0.4)
            .iter()
            .any(|velocity| velocity.distance(steady) > 0.2 * steady.length())
        {
            return varying;
        }
    }
    vec![steady; timeline.len]
}

/// Whether a treadmill's `velocities` get anywhere. Feet that tread to and fro only look like a walk in place.
pub(crate) fn is_travel(velocities: &[Vec3], scale: f32) -> bool {
    velocities.iter().any(|velocity| velocity.length() > 0.05 * scale)
}
