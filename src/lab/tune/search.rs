//! Random trials, then generations that stray less and less from the best trade-offs so far.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use rayon::prelude::*;

use super::{Score, Suite};
use crate::bake::Take;
use crate::progress::{Cancelled, Progress};
use crate::settings::{Method, Parameter, Settings, Unit};

/// Trials that are proposed together. Fixed, so that the result does not depend on the core count.
const GENERATION: usize = 12;
/// The share of the trials that is spent on looking everywhere.
const EXPLORING: f32 = 0.25;
/// How far a trial strays from its parent, at first and at last, as a share of each range.
const FIRST_STEP: f32 = 0.25;
const LAST_STEP: f32 = 0.04;
/// A cost within this share of the least is as good.
const AS_GOOD: f32 = 0.03;
const SWEEP_POINTS: usize = 21;

/// What is worth searching for `method`. Switches and the pelvis weight are a game's design, and
/// the yaw limit guards against a twist that no figure shows, so those stay as they are given.
pub fn searched_keys(method: Method) -> &'static [&'static str] {
    match method {
        Method::Runtime => &[
            "runtime.blend_in",
            "runtime.blend_out",
            "runtime.lead",
            "runtime.lock_distance",
            "runtime.unlock_distance",
        ],
        Method::ArticleRuntime => &[
            "article_runtime.blend_time",
            "article_runtime.lock_distance",
            "article_runtime.unlock_distance",
            "leg.softening",
        ],
        _ => &[],
    }
}

/// One set of parameters, and how it did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    /// For the leg length of [`Search::start`].
    pub settings: Settings,
    /// On the searched takes.
    pub score: Score,
}

/// What to search, and for how long.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    /// The lock to tune.
    pub method: Method,
    /// The first trial, and the value of whatever is not searched.
    pub start: Settings,
    /// The parameters that may change.
    pub keys: Vec<&'static str>,
    /// How many sets of parameters to try.
    pub trials: usize,
    /// The same seed gives the same result.
    pub seed: u64,
    /// See [`Score::cost`].
    pub damage_weight: f32,
}

/// The outcome of a search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// In the order tried; the first is the start.
    pub trials: Vec<Trial>,
    /// The trials that no other beats on both sole slide and damage, least damage first.
    pub front: Vec<usize>,
    /// Of the trials whose cost is about the least, the one whose toes slide least. Never a worse one than the start or the defaults.
    pub best: usize,
    /// The start and the best, on the held-out takes.
    pub held_out: [Score; 2],
}

impl Search {
    /// A search of all of [`searched_keys`].
    pub fn new(method: Method, start: Settings) -> Self {
        Self { method, start, keys: searched_keys(method).to_vec(), trials: 200, seed: 0, damage_weight: 1.0 }
    }

    /// Runs the trials on all cores.
    pub fn run(&self, suite: &Suite, progress: &Progress) -> Result<Tuned, Cancelled> {
        let parameters: Vec<Parameter> = self
            .start
            .parameters()
            .into_iter()
            .filter(|parameter| self.keys.contains(&parameter.key))
            .collect();
        let mut defaults = self.start;
        parameters.iter().for_each(|parameter| set(&mut defaults, parameter, parameter.default));
        let scorer = Scorer::new(&suite.searched, self.method, self.trials, progress);
        let mut trials = scorer.score(if defaults == self.start || self.trials < 2 {
            vec![self.start]
        } else {
            vec![self.start, defaults]
        })?;
        let mut rng = Rng::with_seed(self.seed);
        while trials.len() < self.trials {
            let (best, front) = (self.best(&trials), front(&trials));
            let refined = (trials.len() as f32 / self.trials as f32 - EXPLORING) / (1.0 - EXPLORING);
            let step = (refined >= 0.0).then(|| FIRST_STEP * (LAST_STEP / FIRST_STEP).powf(refined));
            let propose = |_| {
                // Half of the effort goes to the one answer, and half to the other trade-offs.
                let parent = if rng.bool() { best } else { rng.choice(&front).copied().unwrap_or(best) };
                vary(trials[parent].settings, &parameters, step, &mut rng)
            };
            let proposed = (0..GENERATION.min(self.trials - trials.len())).map(propose).collect();
            trials.extend(scorer.score(proposed)?);
        }
        let best = self.best(&trials);
        let held_out =
            [0, best].map(|trial| Score::of(&suite.held_out, self.method, &trials[trial].settings));
        Ok(Tuned { front: front(&trials), trials, best, held_out })
    }

    fn best(&self, trials: &[Trial]) -> usize {
        let cost = |trial: usize| trials[trial].score.cost(self.damage_weight);
        let front = front(trials);
        let least = front.iter().map(|&trial| cost(trial)).fold(f32::MAX, f32::min);
        // The first two trials include the start and the defaults.
        let most = (0..trials.len().min(2)).map(cost).fold((1.0 + AS_GOOD) * least, f32::min);
        // A lock that lets go of a toe early costs hardly more, since a foot that slides fast is not seen to stand.
        let as_good = front.into_iter().filter(|&trial| cost(trial) <= most);
        as_good.min_by(|&a, &b| trials[a].score.slide.total_cmp(&trials[b].score.slide)).unwrap_or(0)
    }
}

/// `settings` with `parameter` taken evenly across its range, and all else held.
pub fn sweep(
    takes: &[Arc<Take>],
    method: Method,
    settings: &Settings,
    parameter: &Parameter,
    progress: &Progress,
) -> Result<Vec<Trial>, Cancelled> {
    let points = if parameter.unit == Unit::Switch { 2 } else { SWEEP_POINTS };
    let at = |point: usize| {
        let mut settings = *settings;
        set(
            &mut settings,
            parameter,
            parameter.min + (parameter.max - parameter.min) * point as f32 / (points - 1) as f32,
        );
        settings
    };
    Scorer::new(takes, method, points, progress).score((0..points).map(at).collect())
}

/// A new value for each parameter: within about `step` of the old one, or with no step anywhere.
fn vary(mut settings: Settings, parameters: &[Parameter], step: Option<f32>, rng: &mut Rng) -> Settings {
    for parameter in parameters {
        // Places run along the root of the range, since small times and distances matter most.
        let span = parameter.max - parameter.min;
        let old = ((settings.get(parameter.key).unwrap_or(parameter.default) - parameter.min) / span)
            .max(0.0)
            .sqrt();
        let place = step.map_or(rng.f32(), |step| old + 2.0 * step * (rng.f32() - rng.f32())).clamp(0.0, 1.0);
        // Three figures or so, which are all that matter and keep a preset readable.
        let grain = 10.0_f32.powi(2 - span.log10().floor() as i32);
        set(&mut settings, parameter, ((parameter.min + span * place * place) * grain).round() / grain);
    }
    settings
}

fn set(settings: &mut Settings, parameter: &Parameter, value: f32) {
    // The key is a declared one, and the value is brought into its range.
    _ = settings.set(parameter.key, value.clamp(parameter.min, parameter.max));
}

fn front(trials: &[Trial]) -> Vec<usize> {
    let mut order: Vec<usize> =
        (0..trials.len()).filter(|&trial| trials[trial].score.cost(1.0).is_finite()).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = (trials[a].score, trials[b].score);
        a.damage.total_cmp(&b.damage).then(a.sole_slide.total_cmp(&b.sole_slide))
    });
    let mut least_slide = f32::INFINITY;
    order.retain(|&trial| {
        let is_better = trials[trial].score.sole_slide < least_slide;
        least_slide = least_slide.min(trials[trial].score.sole_slide);
        is_better
    });
    order
}

/// Scores settings in parallel, and keeps count for the progress bar.
struct Scorer<'a> {
    takes: &'a [Arc<Take>],
    method: Method,
    progress: &'a Progress,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Scorer<'a> {
    fn new(takes: &'a [Arc<Take>], method: Method, total: usize, progress: &'a Progress) -> Self {
        Self { takes, method, progress, done: AtomicUsize::new(0), total }
    }

    fn score(&self, settings: Vec<Settings>) -> Result<Vec<Trial>, Cancelled> {
        let trial = |settings: Settings| {
            self.progress
                .report(self.done.fetch_add(1, Ordering::Relaxed) as f32 / self.total.max(1) as f32)?;
            Ok(Trial { score: Score::of(self.takes, self.method, &settings), settings })
        };
        settings.into_par_iter().map(trial).collect()
    }
}
