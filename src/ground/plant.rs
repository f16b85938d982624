//! Chooses where a foot lands, so that it stands on one tread, and how it lies there.

use glam::Vec3;

use super::{Hit, Strip};

/// The room that a foot would like from a wall, so that it has time to rise or sink past it. This and the
/// next are in metres for the reference leg.
const ROOM: f32 = 0.14;
/// How far onto a step the ball should be.
const INSET: f32 = 0.028;
/// The cost of a foot that cannot stand there at all.
const IMPOSSIBLE: f32 = 30.0;
/// The steepest that a foot is pitched to lie on the ground, as a rise for each metre.
const STEEPEST: f32 = 1.0;

/// A flat foot's size, as level vectors from its ball.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline {
    pub to_heel: Vec3,
    pub to_tip: Vec3,
    pub scale: f32,
}

impl Strip {
    /// The best place for the ball, within `limit` of `wanted`. The place that was `chosen` before is kept
    /// unless another is better by `loyalty` for each metre between them.
    pub(crate) fn plant(
        &self,
        outline: &Outline,
        wanted: Vec3,
        limit: f32,
        chosen: Option<(Vec3, f32)>,
    ) -> Vec3 {
        let (scale, middle) = (outline.scale, self.along(wanted));
        let ends = [outline.to_heel, outline.to_tip].map(|end| end.dot(self.way));
        let half_width = 0.04 * scale;
        let (behind, ahead) = ((-ends[0].min(ends[1])).max(half_width), ends[0].max(ends[1]).max(half_width));
        let awkwardness = |ball: f32| {
            let of_riser = |riser: &super::strip::Riser| {
                let away = riser.along - ball;
                // The riser may be anywhere between two samples.
                let clear = away.abs() - 0.5 * self.spacing;
                let past = clear - if away > 0.0 { ahead } else { behind };
                if (away > 0.0) == (riser.rise > 0.0) {
                    let lacking = (1.0 - past / (ROOM * scale)).max(0.0);
                    4.5 * lacking + if past < 0.5 * self.spacing { IMPOSSIBLE * lacking } else { 0.0 }
                } else {
                    let inset = INSET * scale;
                    let lacking = (1.0 - clear / inset).max(0.0);
                    let cramped = (1.0 - clear / (ROOM * scale)).max(0.0);
                    5.0 * lacking + 0.25 * cramped + if clear < 0.6 * self.spacing { IMPOSSIBLE } else { 0.0 }
                }
            };
            self.risers().iter().map(of_riser).sum::<f32>()
        };
        if self.risers().is_empty() || (chosen.is_none() && awkwardness(middle) == 0.0) {
            return wanted;
        }
        let (kept, loyalty) = chosen.map_or((middle, 0.0), |(place, loyalty)| (self.along(place), loyalty));
        let cost = |ball: f32| {
            awkwardness(ball) + (4.0 * (ball - middle).abs() + loyalty * (ball - kept).abs()) / scale
        };
        let stride = 0.5 * self.spacing;
        let lattice = ((middle - limit) / stride).ceil() as i32..=((middle + limit) / stride).floor() as i32;
        let candidates = [middle, kept.clamp(middle - limit, middle + limit)].into_iter();
        let costs = candidates.chain(lattice.map(|step| step as f32 * stride)).map(|ball| (ball, cost(ball)));
        let best = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(middle, |(ball, _)| ball);
        wanted + self.way * (best - middle)
    }

    /// The plane that a foot with its ball at `ball` lies in: the ground's, with the heel raised as far as any
    /// ground under it asks.
    pub(crate) fn seat(&self, outline: &Outline, ball: Vec3) -> Hit {
        let (under, length) = (self.under(ball), outline.to_heel.length().max(1e-6));
        let back = outline.to_heel / length;
        // A ball that is just past an edge stands on what is behind it.
        let behind = self.under(ball + outline.to_heel * 0.35);
        let under = if behind.height - under.height > 0.35 * length * STEEPEST { behind } else { under };
        let gradient = Vec3::new(-under.normal.x, 0.0, -under.normal.z) / under.normal.y.max(0.5);
        let chord = |share: f32| {
            (self.under(ball + outline.to_heel * share).height - under.height) / (length * share)
        };
        let own = gradient.dot(back);
        let rise = [0.35, 0.7, 1.0].map(chord).into_iter().fold(own, f32::max).min(STEEPEST);
        Hit { height: under.height, normal: (Vec3::Y - gradient - back * (rise - own)).normalize() }
    }
}
