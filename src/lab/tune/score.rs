use std::sync::Arc;

use rayon::prelude::*;

use crate::bake::{Bake, Take};
use crate::math::mean;
use crate::measure::Figure;
use crate::settings::{Method, Settings};

/// What a degree at the knee or the foot counts for, in cm of damage.
const CM_PER_DEGREE: f32 = 0.1;

/// The mean figures of one set of parameters over some takes, scaled to a 0.83 m leg.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// Of heels and toes, measured afresh, in cm/s. Not a number if the lock leaves no sole to measure.
    pub sole_slide: f32,
    /// Of the toes, over the contacts in force, in cm/s.
    pub slide: f32,
    /// In cm.
    pub toe_pop: f32,
    /// In degrees.
    pub knee_pop: f32,
    /// `toe_pop`, `pelvis_pop` and `pelvis_drop`, plus a tenth of `knee_pop`, `knee_change` and
    /// `foot_change`; in cm.
    pub damage: f32,
}

impl Score {
    /// Bakes each take with `settings`, rescaled to its rig.
    pub fn of(takes: &[Arc<Take>], method: Method, settings: &Settings) -> Self {
        let scores: Vec<Self> = takes.par_iter().map(|take| Self::of_take(take, method, settings)).collect();
        let average = |figure: fn(&Self) -> f32| mean(scores.iter().map(figure)).unwrap_or(f32::NAN);
        Self {
            sole_slide: average(|score| score.sole_slide),
            slide: average(|score| score.slide),
            toe_pop: average(|score| score.toe_pop),
            knee_pop: average(|score| score.knee_pop),
            damage: average(|score| score.damage),
        }
    }

    fn of_take(take: &Arc<Take>, method: Method, settings: &Settings) -> Self {
        let metrics = Bake::solve(take.clone(), method, &settings.rescaled(take.character.leg_length)).report;
        let angle = |figure| metrics.get(figure).unwrap_or(0.0);
        let length = |figure| angle(figure) / take.character.scale();
        let lengths = length(Figure::ToePop) + length(Figure::PelvisPop) + length(Figure::PelvisDrop);
        let angles = angle(Figure::KneePop) + angle(Figure::KneeChange) + angle(Figure::FootChange);
        Self {
            sole_slide: metrics.get(Figure::SoleSlide).unwrap_or(f32::NAN) / take.character.scale(),
            slide: length(Figure::Slide),
            toe_pop: length(Figure::ToePop),
            knee_pop: angle(Figure::KneePop),
            damage: lengths + CM_PER_DEGREE * angles,
        }
    }

    /// What a search minimises: the soles' slide, plus `damage_weight` cm/s for each cm of damage.
    pub fn cost(&self, damage_weight: f32) -> f32 {
        self.sole_slide + damage_weight * self.damage
    }
}
