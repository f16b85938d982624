//! Names why a clip slides.

use std::fmt;

use glam::{Vec2, Vec3Swizzles};

use super::Take;
use crate::math::{mean, percentile};
use crate::settings::MotionSettings;

/// Something amiss with a clip. Its `Display` is a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// The rig has no legs.
    NoLegs,
    /// No foot ever plants, so sliding cannot be judged.
    NoContacts,
    /// The feet walk while the body stays.
    InPlace {
        /// In m/s.
        speed: f32,
    },
    /// The root and the feet disagree on the speed.
    RootSpeed {
        /// The root's speed over the feet's.
        ratio: f32,
        /// The root scale that would make them agree.
        suggested_scale: f32,
        /// Whether the root scale is set to something other than 1.
        provoked: bool,
    },
    /// The root heads another way than the feet.
    RootHeading {
        /// How far off it is.
        degrees: f32,
    },
    /// The root's speed or heading drifts about the feet's.
    RootWanders {
        /// The RMS difference, in m/s.
        speed: f32,
    },
    /// The soles stand above the file's zero, or under it.
    OffFloor {
        /// In metres.
        height: f32,
    },
    /// The footprints lie on a slope.
    FloorNotLevel {
        /// Its steepness.
        degrees: f32,
    },
    /// Planted feet tremble, or wander each its own way.
    NoisyFeet,
    /// A foot slides too far for it to be an accident, so the user may want to mark it as intended.
    Glide,
    /// The clip is played under game conditions.
    GameConditions,
    /// The ground is too steep for a stride made on the flat.
    TooSteep {
        /// Its steepest stretch.
        degrees: f32,
    },
}

/// One setting that removes a cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Remedy {
    /// What to write on its button.
    pub label: &'static str,
    /// The parameter to set.
    pub key: &'static str,
    /// What to set it to.
    pub value: f32,
}

impl Cause {
    pub(super) fn find(take: &Take, motion: &MotionSettings) -> Vec<Self> {
        let scale = take.character.scale();
        if take.planted.is_empty() {
            return vec![Self::NoLegs];
        }
        if take.contacts.count() == 0 {
            return vec![Self::NoContacts];
        }
        let mut causes = Vec::new();
        if take.in_place() && !motion.add_travel {
            causes.push(Self::InPlace { speed: take.speed });
        }
        // An in-place clip's travel came from its feet, so only the user can have spoilt it.
        if !take.in_place() || motion.root_scale != 1.0 {
            // With no root motion left, there is nothing to measure the feet against.
            let stopped = Self::RootSpeed { ratio: 0.0, suggested_scale: 1.0, provoked: true };
            let is_stopped = motion.root_scale < 0.1 && take.speed > 0.25 * scale;
            causes.extend(is_stopped.then_some(stopped).or_else(|| root_cause(take, motion.root_scale)));
        }
        if take.floor.height.abs() > 0.02 * scale && take.character.chosen_floor.is_none() {
            causes.push(Self::OffFloor { height: take.floor.height });
        }
        let rise = |share| {
            percentile(take.tracks.pelvis.iter().map(|&pelvis| take.floor.height_at(pelvis)), share)
                .unwrap_or(0.0)
        };
        if rise(1.0) - rise(0.0) > 0.03 * scale {
            causes.push(Self::FloorNotLevel { degrees: take.floor.slope.length().atan().to_degrees() });
        }
        if !take.glides().is_empty() {
            causes.push(Self::Glide);
        }
        if take.detection.noisy {
            causes.push(Self::NoisyFeet);
        }
        causes
    }

    /// The setting that removes it, where there is one.
    pub fn remedy(&self) -> Option<Remedy> {
        let switch = |label, key| Some(Remedy { label, key, value: 1.0 });
        match *self {
            Self::InPlace { .. } => switch("Add travel", "motion.add_travel"),
            Self::RootSpeed { provoked: true, .. } => {
                Some(Remedy { label: "Reset the root scale", key: "motion.root_scale", value: 1.0 })
            }
            Self::RootSpeed { .. } | Self::RootHeading { .. } | Self::RootWanders { .. } => {
                switch("Match the root to the feet", "motion.match_feet")
            }
            Self::OffFloor { .. } => switch("Put it on the floor", "motion.on_floor"),
            _ => None,
        }
    }
}

/// The main way in which the root disagrees with the feet. One remedy serves them all.
fn root_cause(take: &Take, root_scale: f32) -> Option<Cause> {
    let scale = take.character.scale();
    let root: Vec<Vec2> = take.tracks.pelvis_velocities().iter().map(|velocity| velocity.xz()).collect();
    let feet: Vec<Vec2> =
        root.iter().zip(&take.ground_velocity).map(|(&root, ground)| root - ground.xz()).collect();
    let average = |value: &dyn Fn(Vec2, Vec2) -> f32| {
        mean(feet.iter().zip(&root).map(|(&feet, &root)| value(feet, root))).unwrap_or(0.0)
    };
    let energy = average(&|feet, _| feet.length_squared());
    if average(&|feet, root| feet.distance_squared(root)).sqrt() < 0.04 * scale
        || energy.sqrt() < 0.25 * scale
    {
        return None;
    }
    // The complex factor that best takes the feet's velocity to the root's.
    let factor = Vec2::new(average(&Vec2::dot), average(&Vec2::perp_dot)) / energy;
    let (ratio, degrees) = (factor.length(), factor.to_angle().abs().to_degrees());
    // A runner's toe rolls forward throughout its brief contact, which looks like a slow root.
    let tolerance = 0.04_f32.max(0.022 * energy.sqrt() / scale);
    let wander = average(&|feet, root| factor.rotate(feet).distance_squared(root)).sqrt();
    // One factor names the cause only if it explains a fair share of the error.
    let explains = factor.distance(Vec2::X) * energy.sqrt() > 0.7 * wander || root_scale != 1.0;
    [
        ((ratio - 1.0).abs() > tolerance && explains).then(|| Cause::RootSpeed {
            ratio,
            suggested_scale: root_scale / ratio.max(0.01),
            provoked: root_scale != 1.0,
        }),
        (degrees > 3.0 && ratio > 0.2 && explains).then_some(Cause::RootHeading { degrees }),
        (wander > 1.5 * tolerance * energy.sqrt().max(scale) && root_scale == 1.0)
            .then_some(Cause::RootWanders { speed: wander }),
    ]
    .into_iter()
    .flatten()
    .next()
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::NoLegs => write!(out, "No legs were found."),
            Self::NoContacts => write!(out, "No contacts were found, so sliding cannot be judged."),
            Self::InPlace { speed } => write!(out, "The clip plays in place at {speed:.2} m/s."),
            Self::RootSpeed { ratio, suggested_scale, provoked } => {
                write!(
                    out,
                    "The root is too {} by {:.0}%",
                    if ratio > 1.0 { "fast" } else { "slow" },
                    100.0 * (ratio - 1.0).abs()
                )?;
                if provoked {
                    write!(out, ".")
                } else {
                    write!(out, "; a root scale of {suggested_scale:.2} would match the feet.")
                }
            }
            Self::RootHeading { degrees } => {
                write!(out, "The root heads {degrees:.0}° off the way that the feet go.")
            }
            Self::RootWanders { speed } => {
                write!(out, "The root wanders from the feet by {:.0} cm/s.", 100.0 * speed)
            }
            Self::OffFloor { height } if height > 0.0 => {
                write!(out, "The clip floats {:.0} cm above the file's floor.", 100.0 * height)
            }
            Self::OffFloor { height } => {
                write!(out, "The clip is sunk {:.0} cm under the file's floor.", -100.0 * height)
            }
            Self::FloorNotLevel { degrees } => {
                write!(out, "The floor is not level: it slopes by {degrees:.1}°.")
            }
            Self::Glide => {
                write!(
                    out,
                    "A foot slides too far for a leg to hold it. If that is meant, mark its contact as intended."
                )
            }
            Self::GameConditions => write!(out, "Game conditions are on, to provoke sliding."),
            Self::TooSteep { degrees } => {
                write!(out, "At {degrees:.0}°, the ground is too steep for this stride.")
            }
            Self::NoisyFeet => {
                write!(out, "The feet are noisy: planted, they tremble or do not keep one speed.")
            }
        }
    }
}
