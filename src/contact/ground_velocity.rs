//! The apparent ground: the velocity that a clip's supporting feet share.
//!
//! It is zero in a clean clip. Where the root is too fast or off course, it is the pelvis's
//! velocity times a slowly varying complex factor; in a clip that plays in place it is the
//! treadmill's. Horizontal vectors are complex numbers here, x + iz.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::math::{from_plan, horizontal, mean, percentile};
use crate::body::motion::{LegTracks, Timeline};

/// For each leg and frame: the toe's velocity, and how likely it is to be on the ground.
pub(super) struct Votes {
    pub velocities: Vec<Vec<Vec3>>,
    pub weights: Vec<Vec<f32>>,
    /// 1 for a walk, and more where the legs swing faster, so that all speeds are less exact.
    pub vigour: f32,
}

/// How far each round of the fit trusts a vote that disagrees, in m/s for the reference leg.
const GLOBAL_TOLERANCES: [f32; 5] = [4.0, 1.2, 0.7, 0.4, 0.25];
const LOCAL_TOLERANCES: [f32; 3] = [0.5, 0.25, 0.12];
/// The ground's velocity is taken to change no faster than this, in seconds.
const WINDOW: f32 = 0.2;

impl Votes {
    /// Feet vote when they are low, neither rising nor falling, and steady. `heights` are above
    /// the lowest toe nearby.
    pub(super) fn from_shape(
        tracks: &LegTracks,
        velocities: Vec<Vec<Vec3>>,
        heights: &[Vec<f32>],
        scale: f32,
    ) -> Self {
        let (timeline, vigour) = (tracks.timeline(), vigour(tracks, &velocities, scale));
        let span = timeline.frames(1.0 / 40.0).max(1) as isize;
        let weights = |(velocities, heights): (&Vec<Vec3>, &Vec<f32>)| {
            let weight = |frame: usize| {
                let change = |step| velocities[timeline.step(frame, step)].distance(velocities[frame]);
                let acceleration = change(span).min(change(-span)) / (span as f32 * timeline.frame_time);
                let unrest = (velocities[frame].y / 0.15).powi(2) + (acceleration / 5.0).powi(2);
                let height = heights[frame].max(heights[timeline.step(frame, 1)]);
                (1.0 + ((height / 0.04).powi(2) + unrest / vigour.powi(4)) / (scale * scale)).powi(-2)
            };
            (0..timeline.len).map(weight).collect()
        };
        let mut weights: Vec<Vec<f32>> = velocities.iter().zip(heights).map(weights).collect();
        // Keyed feet may never be quite still, so the best that a clip has count in full.
        let best = percentile(weights.iter().flatten().copied(), 0.95).unwrap_or(1.0).max(1e-4);
        weights.iter_mut().flatten().for_each(|weight| *weight = (*weight / best).min(1.0));
        Self { velocities, weights, vigour }
    }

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
            vigour: vigour(tracks, &velocities, scale),
            velocities,
            weights: planted.iter().map(weights).collect(),
        }
    }

    /// Each frame's share of a least-squares fit of `factor * basis` to the votes that agree
    /// with `ground`: the numerator in x and y, the denominator in z.
    fn moments(&self, basis: &[Vec2], ground: impl Fn(usize) -> Vec2, tolerance: f32) -> Vec<Vec3> {
        let tolerance = tolerance * self.vigour;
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
    pub(super) fn ground(&self, tracks: &LegTracks, scale: f32) -> Vec<Vec3> {
        let basis: Vec<Vec2> = tracks.pelvis_velocities().iter().map(|velocity| velocity.xz()).collect();
        // Where the pelvis hardly moves, a huge factor would explain any wave of the feet.
        let bounded = |(velocity, pelvis): (Vec3, &Vec2)| velocity.clamp_length_max(4.0 * pelvis.length());
        self.fit(tracks.timeline(), &basis, scale).into_iter().zip(&basis).map(bounded).collect()
    }

    /// The treadmill's velocity, if the feet walk while the pelvis stays.
    pub(super) fn treadmill(&self, tracks: &LegTracks, scale: f32) -> Option<Vec<Vec3>> {
        let timeline = tracks.timeline();
        let path = |velocities: &[Vec3]| {
            timeline
                .smooth(velocities, 0.4)
                .iter()
                .map(|&velocity| horizontal(velocity).length())
                .sum::<f32>()
        };
        let strays =
            tracks.pelvis.iter().any(|&pelvis| horizontal(pelvis - tracks.pelvis[0]).length() > 0.6 * scale);
        if strays || timeline.len < 4 {
            return None;
        }
        let basis = vec![Vec2::X * scale; timeline.len];
        let belt = if timeline.cyclic {
            vec![from_plan(self.overall_factor(&basis, scale) * scale); timeline.len]
        } else {
            self.fit(timeline, &basis, scale)
        };
        let walked = path(&belt);
        let is_walking =
            walked > 0.15 * scale * timeline.len as f32 && walked * timeline.frame_time > 0.3 * scale;
        (is_walking && walked > 4.0 * path(&tracks.pelvis_velocities())).then_some(belt)
    }

    /// How far the surest votes typically are from `ground`, in m/s.
    pub(super) fn scatter(&self, ground: &[Vec3]) -> f32 {
        let surest = |frame: usize| {
            let leg = (0..self.weights.len())
                .max_by(|&a, &b| self.weights[a][frame].total_cmp(&self.weights[b][frame]))?;
            (self.weights[leg][frame] > 0.03).then(|| self.velocities[leg][frame].distance(ground[frame]))
        };
        // In a run, only the middle of a brief contact is still.
        percentile((0..ground.len()).filter_map(surest), 0.5 / self.vigour.powi(2)).unwrap_or(0.0)
    }
}

fn vigour(tracks: &LegTracks, toe_velocities: &[Vec<Vec3>], scale: f32) -> f32 {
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
