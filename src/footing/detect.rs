//! Toe contacts and their curves, from the contact model or from the article's detector.

use glam::Vec3;

use super::article::article_curves;
use super::ground_velocity::{in_place_velocities, is_travel};
use super::model::{Labels, PartCurves};
use crate::anim::Part;
use crate::rig::{Character, LegTracks};
use crate::settings::ContactSettings;

/// Every stage of detection for one foot, with a value for each frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ContactCurves {
    /// The toe's speed against the apparent ground, in m/s.
    pub speed: Vec<f32>,
    /// The speed threshold in force, in m/s.
    pub speed_limit: Vec<f32>,
    /// The toe's height above where it stands, in metres.
    pub height: Vec<f32>,
    /// 1 where the frame alone speaks for a contact, else 0.
    pub raw: Vec<f32>,
    /// `raw` without its flicker.
    pub voted: Vec<f32>,
    /// The confidence, from 0 to 1.
    pub smoothed: Vec<f32>,
}

/// What [`detect`] found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detection {
    /// One for each leg.
    pub curves: Vec<ContactCurves>,
    /// For each leg and frame, whether the foot is in contact.
    pub planted: Vec<Vec<bool>>,
    /// Whether the feet walk while the body stays.
    pub in_place: bool,
    /// Whether supporting toes jitter, or wander each its own way.
    pub noisy: bool,
}

impl Detection {
    /// The toes' share of `labels`, or what the article's detector finds if `settings` ask for that.
    pub(crate) fn of(
        labels: &Labels,
        character: &Character,
        tracks: &LegTracks,
        settings: &ContactSettings,
    ) -> Self {
        let (legs, scale) = (0..tracks.legs.len(), character.scale());
        let mut curves: Vec<ContactCurves> = if settings.adaptive {
            labels.curves[Part::Toe].iter().map(|toe| ContactCurves::of(toe, settings.threshold)).collect()
        } else {
            // The article is given clips that travel, so a treadmill is still taken out.
            let belt: Vec<Vec3> =
                labels.ground_velocity.iter().map(|it| it * f32::from(labels.has_belt)).collect();
            legs.clone().map(|leg| article_curves(character, tracks, leg, &belt, settings)).collect()
        };
        for ContactCurves { speed, speed_limit, height, raw, voted, smoothed } in &mut curves {
            for curve in [speed, speed_limit, height, raw, voted, smoothed] {
                curve.resize(tracks.frame_count(), curve[0]);
            }
        }
        let over_threshold = |curves: &ContactCurves| {
            let frames = curves.smoothed.iter().enumerate();
            frames.map(|(frame, &value)| value > settings.threshold && frame >= tracks.first_frame).collect()
        };
        let planted = match settings.adaptive {
            true => labels.flags(Part::Toe, legs.len(), tracks.frame_count()),
            false => curves.iter().map(over_threshold).collect(),
        };
        let in_place = labels.has_belt && is_travel(&in_place_velocities(tracks, &planted, scale), scale);
        Self { curves, planted, in_place, noisy: labels.noisy }
    }
}

impl ContactCurves {
    fn of(part: &PartCurves, threshold: f32) -> Self {
        Self {
            speed: part.speed.clone(),
            speed_limit: part.speed_limit.clone(),
            height: part.height.clone(),
            raw: part.confidence.iter().map(|&confidence| f32::from(confidence > threshold)).collect(),
            voted: part.down.iter().map(|&down| f32::from(down)).collect(),
            smoothed: part.confidence.clone(),
        }
    }
}
