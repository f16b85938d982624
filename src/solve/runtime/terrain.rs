//! One foot of the `runtime` lock on uneven ground: where it will land, and how high to carry it.

use glam::Vec3;

use super::ContactInput;
use crate::base::math::{ease, horizontal, smoothstep};
use crate::body::ik::Stance;
use crate::body::rig::LegPose;
use crate::contact::report::FootReport;
use crate::ground::{Plant, Surveyor};

/// The swing is checked for obstacles at these times ahead, in seconds.
const LOOK_AHEAD: [f32; 5] = [0.04, 0.07, 0.11, 0.16, 0.22];
/// The hardest that a foot is pushed up or down, in m/s² for the reference leg.
const MAX_ACCELERATION: f32 = 40.0;

/// How firmly a foot on uneven ground is held, from 0 to 1. One that falls short of a tread hangs in
/// the air, so this rises sooner than the lock's weight.
pub(super) fn firmness(report: &FootReport) -> f32 {
    if report.is_locked() { smoothstep(0.0, 0.6, report.weight) } else { 0.0 }
}

/// The foot's own flat floor, which is carried from one plant to the next.
#[derive(Clone, Copy, Debug)]
struct Carried {
    height: f32,
    velocity: f32,
    normal: Vec3,
    /// What was added to put a held toe exactly on the ground.
    seating: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GroundFollower {
    carried: Option<Carried>,
    /// Where it will next stand, or stands now.
    plant: Option<Plant>,
    /// The animated toe on the last frame, and its horizontal velocity.
    last_toe: Option<(Vec3, Vec3)>,
    /// How far ahead of the hip the toe last landed, in seconds of the pelvis's travel.
    stride_lead: Option<f32>,
}

impl GroundFollower {
    /// How far the plant was moved to fit the ground.
    pub(super) fn shift(&self) -> Vec3 {
        self.plant.map_or(Vec3::ZERO, |plant| plant.shift)
    }

    /// Chooses the next plant while the foot is free, and returns its shift from the animated one.
    pub(super) fn aim(
        &mut self,
        surveyor: &Surveyor,
        leg: &LegPose,
        last: &FootReport,
        contact: ContactInput,
        pelvis_velocity: Vec3,
        dt: f32,
    ) -> Vec3 {
        let velocity = self.last_toe.map_or(Vec3::ZERO, |(last, velocity)| {
            if dt > 0.0 { horizontal(leg.toe - last) / dt } else { velocity }
        });
        let correction = if self.last_toe.replace((leg.toe, velocity)).is_some() {
            horizontal(last.targets.toe - last.animated_toe)
        } else {
            Vec3::ZERO
        };
        let shift = self.shift();
        if last.is_locked() {
            return Vec3::ZERO;
        }
        let time = if contact.in_contact { 0.0 } else { contact.time_to_contact.unwrap_or(0.1) };
        if time > 0.6 {
            self.plant = None;
            return Vec3::ZERO;
        }
        // Far from landing, the last stride is the best guess; near it, the toe's own velocity.
        let by_stride = leg.hip + pelvis_velocity * (time + self.stride_lead.unwrap_or(0.25));
        let along = pelvis_velocity.normalize_or_zero();
        let by_toe = leg.toe + velocity * (0.35 * time.min(0.2));
        let landing = by_toe + along * (by_stride - by_toe).dot(along) * smoothstep(0.12, 0.25, time);
        // Once the foot is on its way to a plant, what it has drifted beyond that shift counts too.
        let drift = (correction - shift) * smoothstep(0.15, 0.05, time);
        self.plant = Some(surveyor.plant(
            &leg.shifted(horizontal(landing + drift - leg.toe)),
            shift,
            0.5 + 4.0 * smoothstep(0.3, 0.1, time),
        ));
        self.shift()
    }

    /// The stance of a foot whose toe target is in `report`. A foot that stands on its heel has no `toe_weight`.
    pub(super) fn follow(
        &mut self,
        surveyor: &Surveyor,
        (leg, toe_weight): (&LegPose, f32),
        report: &mut FootReport,
        contact: ContactInput,
        pelvis_velocity: Vec3,
        dt: f32,
    ) -> Stance {
        let (plane, moved) = (surveyor.footing.plane_height, leg.shifted(report.targets.toe - leg.toe));
        if report.stepped && pelvis_velocity.length() > 0.3 * surveyor.scale {
            self.stride_lead = Some(
                (leg.toe - leg.hip).dot(pelvis_velocity) / pelvis_velocity.length_squared()
                    - contact.time_to_contact.unwrap_or(0.0),
            );
        }
        let here = surveyor.under(report.anchor.unwrap_or(moved.toe));
        let resting = Carried {
            height: here.height,
            velocity: 0.0,
            normal: self.plant.map_or(here.normal, |plant| plant.normal),
            seating: 0.0,
        };
        let mut carried = self.carried.unwrap_or(resting);
        let time = if contact.in_contact { 0.0 } else { contact.time_to_contact.unwrap_or(0.2).min(0.6) };
        // With no plant in view, the foot keeps to the ground under it.
        let plant = self.plant.filter(|_| !report.is_locked());
        carried.normal = carried
            .normal
            .lerp(resting.normal, ease(dt, (0.3 * time).clamp(0.03, 0.1)))
            .normalize_or(Vec3::Y);
        let tilted = Stance::facing(carried.normal).tilted(&moved);

        let held = firmness(report);
        if !report.is_locked() {
            carried.height += std::mem::take(&mut carried.seating);
        }
        if report.is_locked() && time <= dt {
            (carried.height, carried.velocity) =
                (carried.height + (here.height - carried.height) * held, 0.0);
        } else {
            let acceleration = self.acceleration(
                surveyor,
                &tilted,
                &carried,
                plant.map_or(here.height, |plant| plant.height),
                time.max(3.0 * dt),
                pelvis_velocity,
            );
            carried.velocity += acceleration * dt.min(0.05);
            carried.height += carried.velocity * dt.min(0.05);
        }
        carried.seating = held * toe_weight * surveyor.rise_onto(&moved, plane);
        // Whatever was foreseen, the sole stays out of the ground. A held foot lifts its heel for the last of it.
        let lacking = plane + surveyor.least_rise(&tilted, 0.0) - carried.height - carried.seating;
        if lacking > 0.05 * surveyor.scale * held && (held < 1.0 || report.weight < 1.0) {
            (carried.height, carried.velocity) = (carried.height + lacking, carried.velocity.max(0.0));
        }
        self.carried = Some(carried);

        let (stance, probes) = surveyor.stance(
            &moved,
            carried.height + carried.seating - plane,
            carried.normal,
            f32::from(report.is_locked()),
        );
        report.probes = Some(probes);
        report.targets.toe.y += stance.rise;
        report.anchor = report.anchor.map(|anchor| anchor.with_y(here.height + surveyor.foot.toe_height));
        stance
    }

    /// The gentlest push that brings the carried floor to rest at `landing` in `time` seconds, or
    /// more if the foot would meet the ground on the way.
    fn acceleration(
        &self,
        surveyor: &Surveyor,
        leg: &LegPose,
        carried: &Carried,
        landing: f32,
        time: f32,
        pelvis_velocity: Vec3,
    ) -> f32 {
        let time = time.max(0.03);
        let planned = (6.0 * (landing - carried.height) / time - 4.0 * carried.velocity) / time;
        let velocity = self.last_toe.map_or(Vec3::ZERO, |(_, velocity)| velocity);
        // Early in its swing the toe will speed up to well past the body; late in it, it will stop.
        let swing = velocity.lerp(2.5 * pelvis_velocity, 0.5 * smoothstep(0.2, 0.35, time));
        let to_clear = |ahead: f32| {
            let travel = swing * (ahead * (1.0 - 0.6 * ahead / time));
            let height = surveyor.footing.plane_height
                + surveyor.least_rise(&leg.shifted(travel), 0.02 * surveyor.scale);
            2.0 * (height - carried.height - carried.velocity * ahead) / (ahead * ahead)
        };
        let limit = MAX_ACCELERATION * surveyor.scale;
        LOOK_AHEAD
            .into_iter()
            .filter(|&ahead| ahead < 0.8 * time)
            .map(to_clear)
            .fold(planned, f32::max)
            .clamp(-limit, limit)
    }
}
