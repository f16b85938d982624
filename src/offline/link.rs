//! One leg on one frame: the stiff term that ties hip-to-ankle distance to the length that the knee's bend gives.

use glam::{DVec4, Vec3, Vec3A, Vec4};

use super::problem::Problem;
use crate::ik::{HeelLever, Hinge, LEAST_BEND};
use crate::math::tiled_band::{Tile, TiledBand};
use crate::math::wide::Lanes;

const LENGTH_STIFFNESS: f32 = 300.0 * 300.0;
/// Keeps a heel out of the floor, and a knee from locking.
const LIMIT_STIFFNESS: f32 = 60.0 * 60.0;
/// In radians.
const MOST_HOCK_DROP: f32 = 0.3;
/// Added to the angles' Hessian, to shorten steps where the model is poor.
const ANGLE_DAMPING: f32 = 0.1;

/// Its vectors of four are over the pelvis's unknowns or the leg's own: toe x, toe z, lift and bend.
pub(super) struct Link {
    hinge: Hinge,
    lever: HeelLever,
    toe_to_hip: Vec3A,
    /// In radians. A heel stays out of the floor, and a raised hock may come down a little.
    pub least_lift: f32,
    least_bend: f32,
    /// The toe's vertical correction.
    pub rise: f32,
    /// The force along the leg that the last step predicted.
    tension: f32,
    model: Linear,
}

/// A link about the values of the last step.
#[derive(Default)]
struct Linear {
    /// How much further the hip is from the ankle than the leg is long.
    stretch: f32,
    /// How that grows with each unknown.
    pelvis_slopes: Vec4,
    own_slopes: Vec4,
    /// How stiffly the leg resists being swung.
    swing: f32,
    /// On each of its own unknowns alone: a stiffness, and the push of a limit that it is past.
    own_stiffnesses: Vec4,
    pushes: Vec4,
}

impl Link {
    #[inline]
    pub fn new(problem: &Problem, leg: usize, frame: usize, rise: f32) -> Self {
        let (pose, stance) = (&problem.tracks.legs[leg][frame], problem.stances[leg][frame]);
        let [arm, across] = stance.axes(pose);
        let lever = HeelLever::of(arm, across);
        Self {
            hinge: Hinge::new(pose.hip, pose.knee, pose.ankle, pose.knee_axis),
            lever,
            toe_to_hip: Vec3A::from(pose.hip - pose.toe - Vec3::Y * (rise + problem.pelvis_drops[frame])),
            least_lift: if problem.soles[leg].has_heel { 0.0 } else { -MOST_HOCK_DROP },
            least_bend: problem.least_bend,
            rise,
            tension: 0.0,
            model: Linear::default(),
        }
    }

    /// Models the leg about these values of the pelvis's unknowns and of its `own`.
    #[inline(always)]
    pub fn linearise(&mut self, pelvis: DVec4, own: DVec4, scale: f32) {
        let ([toe_x, toe_z, lift, bend], per_metre) = (own.as_vec4().to_array(), scale.recip());
        let (arm, arm_slope) = self.lever.at(lift * per_metre);
        let moved = Vec3A::from_vec4(pelvis.as_vec4()) - Vec3A::new(toe_x, 0.0, toe_z);
        let (up_leg, distance) = (self.toe_to_hip + moved - arm).normalize_and_length();
        let total_bend = self.hinge.bend() + bend * per_metre;
        let (length, length_slope) = self.hinge.length_at(total_bend);
        // A dead straight knee has no slope, and would prop the pelvis up instead of bending.
        let bend_slope = (-length_slope).max(0.1 * LEAST_BEND * length);
        let of_angles = |lift: f32, bend: f32| Vec4::new(0.0, 0.0, lift, bend);

        // A taut leg resists being swung, and its knee being bent. Without that the steps oscillate.
        let taut = self.tension.max(0.0);
        let curvatures = of_angles(up_leg.dot(arm).max(0.0), 0.25 * length) * (taut * per_metre * per_metre);
        let under = of_angles(
            self.least_lift * scale - lift,
            (self.hinge.bend().min(self.least_bend) - total_bend) * scale,
        );
        let limits = Vec4::select(under.cmpgt(Vec4::ZERO), Vec4::splat(LIMIT_STIFFNESS), Vec4::ZERO);
        self.model = Linear {
            stretch: distance - length,
            pelvis_slopes: up_leg.extend(0.0),
            own_slopes: Vec4::new(
                -up_leg.x,
                -up_leg.z,
                -up_leg.dot(arm_slope) * per_metre,
                bend_slope * per_metre,
            ),
            swing: taut / distance.max(0.1 * scale),
            own_stiffnesses: of_angles(ANGLE_DAMPING, ANGLE_DAMPING) + curvatures + limits,
            pushes: limits * under,
        };
    }

    /// Adds the model to a system, in which the pelvis's unknowns and its own are these two groups.
    #[inline(always)]
    pub fn add_to<L: Lanes>(
        &self,
        [pelvis, own]: [usize; 2],
        values: &[DVec4],
        band: &mut TiledBand,
        pull: &mut [DVec4],
    ) {
        let (model, stiffness, swing) =
            (&self.model, f64::from(LENGTH_STIFFNESS), f64::from(self.model.swing));
        let (up, slopes) = (model.pelvis_slopes.as_dvec4(), model.own_slopes.as_dvec4());
        let (of_toe, own_stiffnesses) =
            (L::load(&DVec4::new(-1.0, -1.0, 0.0, 0.0)), model.own_stiffnesses.as_dvec4());
        let (up_rows, own_rows, swings) = (L::load(&up), L::load(&slopes), L::splat(swing));
        let alone = L::load(&own_stiffnesses).less_product(of_toe, swings);
        // A swing is a move of the pelvis against the toe, less the part of that which is along the leg.
        let with_pelvis = up_rows.times(L::splat(stiffness - swing));
        let with_angle = own_rows.times(L::splat(stiffness));
        let with_toe =
            own_rows.times(L::load(&DVec4::new(stiffness - swing, stiffness - swing, stiffness, stiffness)));
        for axis in 0..3 {
            band.tile(pelvis, 0).add_to_column(axis, with_pelvis, up[axis], swings);
        }
        for (unknown, rows) in [with_toe, with_toe, with_angle, with_angle].into_iter().enumerate() {
            band.tile(own, 0).add_to_column(unknown, rows, slopes[unknown], alone);
        }
        let [x, y, z] =
            [with_toe.times(L::splat(up.x)), with_toe.times(L::splat(up.y)), with_toe.times(L::splat(up.z))];
        let [x, z] = [x.less_product(L::load(&DVec4::X), swings), z.less_product(L::load(&DVec4::Y), swings)];
        *band.tile(pelvis, own - pelvis) = Tile([x.values(), y.values(), z.values(), DVec4::ZERO]);

        // The model's slope at zero, which is not where it was made.
        let (at, now) = (values[pelvis], values[own]);
        let apart = DVec4::new(at.x - now.x, at.y, at.z - now.y, 0.0);
        let along = up.x * apart.x + up.y * apart.y + up.z * apart.z;
        let force = stiffness * (along + slopes.z * now.z + slopes.w * now.w - f64::from(model.stretch));
        let across = force - swing * along;
        let on_pelvis = L::load(&pull[pelvis]).less_product(up_rows, L::splat(-across));
        pull[pelvis] = on_pelvis.less_product(L::load(&apart), L::splat(-swing)).values();
        let on_own = L::load(&(pull[own] + model.pushes.as_dvec4()))
            .less_product(own_rows, L::load(&-DVec4::new(across, across, force, force)))
            .less_product(alone, L::load(&-now));
        pull[own] = on_own.less_product(L::load(&DVec4::new(at.x, at.z, 0.0, 0.0)), swings).values();
    }

    /// Takes in how far a step has moved the pelvis's unknowns and its `own`.
    #[inline]
    pub fn predict_tension(&mut self, pelvis: DVec4, own: DVec4) {
        let change = self.model.pelvis_slopes * pelvis.as_vec4() + self.model.own_slopes * own.as_vec4();
        self.tension = LENGTH_STIFFNESS * (self.model.stretch + change.element_sum());
    }
}
