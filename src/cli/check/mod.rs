//! `footlock check`.

mod data;
mod entry;
mod html;
mod limit;
mod plots;
mod text;

use std::io::Write;
use std::path::PathBuf;

use entry::{Asked, Entry, Output};
use limit::Limit;
use rayon::prelude::*;

use super::batch::Batch;
use super::console::{notify, notify_error};
use super::guard::{self, Written};
use super::{Outcome, Result};
use crate::formats::inputs::{self, Input};
use crate::pipeline::parse::parse_finite;
use crate::settings::Method;

#[derive(clap::Args)]
pub(super) struct Check {
    #[arg(required = true, value_name = "FILE|FOLDER|PROJECT")]
    pub paths: Vec<PathBuf>,
    /// Print JSON in place of a table.
    #[arg(long)]
    json: bool,
    /// Also write one row for each clip to a CSV file.
    #[arg(long, value_name = "F")]
    csv: Option<PathBuf>,
    /// Also write a page with the clips ranked by sliding, their flaws, contacts and their footprints.
    #[arg(long, value_name = "F")]
    html: Option<PathBuf>,
    /// Exit with 1 if a figure is larger than this, as in sole_slide=2, or cannot be measured on a clip that
    /// should have it. It judges the clip as it is; fixed.KEY and the figures of damage judge its fix. May be repeated.
    #[arg(long, value_name = "KEY=VALUE", value_parser = Limit::parse)]
    max: Vec<Limit>,
    /// Exit with 1 if a toe of a clip, as it is, slips further than this, or the clip travels with no contacts to judge or has an absurd frame time.
    #[arg(long, value_name = "CM", value_parser = parse_finite)]
    max_slip: Option<f32>,
    /// The fix whose figures are shown beside the clip's own; `none` shows only those.
    #[arg(long, default_value_t)]
    method: Method,
    #[command(flatten)]
    batch: Batch,
}

impl Check {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        self.batch.options.preset()?;
        self.max.iter().try_for_each(|limit| limit.require_method(self.method))?;
        let inputs = inputs::expand(&self.paths)?;
        guard::differ(self.csv.as_deref(), self.html.as_deref())?;
        for report in self.csv.iter().chain(&self.html) {
            self.batch.options.guard(report, Written::Report, inputs.iter().map(|input| &input.path))?;
        }
        let mut reports = self.reports(out)?;
        let (mut outcome, mut is_all_skipped) = (Outcome::Success, true);
        self.batch.run(
            &inputs,
            |input| self.check_file(input),
            |input, result| {
                is_all_skipped &= result.as_ref().is_ok_and(Vec::is_empty);
                outcome = outcome.max(record(&mut reports, input, result)?);
                Ok(())
            },
        )?;
        reports.into_iter().try_for_each(Output::finish)?;
        if is_all_skipped { Err(super::batch::NO_MOTION.into()) } else { Ok(outcome) }
    }

    /// Files come first, so that one that cannot be written stops the run before it starts.
    fn reports<'a>(&self, out: &'a mut dyn Write) -> Result<Vec<Box<dyn Output + 'a>>> {
        let mut reports: Vec<Box<dyn Output>> = Vec::new();
        if let Some(path) = &self.csv {
            reports.push(Box::new(data::Csv::create(path, self.batch.force)?));
        }
        if let Some(path) = &self.html {
            reports.push(Box::new(html::Page::create(path, self.batch.force, self.method)?));
        }
        reports.push(if self.json {
            Box::new(data::Json::start(out, self.method)?)
        } else {
            Box::new(text::Table::new(out, self.method))
        });
        Ok(reports)
    }

    fn check_file(&self, input: &Input) -> Result<Vec<Entry>> {
        let (options, is_gate) = (&self.batch.options, !self.max.is_empty() || self.max_slip.is_some());
        let Some(pipeline) = (if is_gate { options.open_gated(input) } else { options.open_input(input) })?
        else {
            return Ok(Vec::new());
        };
        pipeline.require_motion()?;
        // Clip by clip, so that no more takes are held than there are threads.
        let others = pipeline.other_actors()?;
        let actors = std::iter::once(&pipeline).chain(&others);
        let clips: Vec<_> =
            actors.flat_map(|actor| actor.clips().into_iter().map(move |clip| (actor, clip))).collect();
        clips.into_par_iter().map(|(actor, clip)| Entry::new(&self.asked(), actor, clip)).collect()
    }

    fn asked(&self) -> Asked<'_> {
        Asked { method: self.method, limits: &self.max, max_slip: self.max_slip, plots: self.html.is_some() }
    }
}

fn record(
    reports: &mut [Box<dyn Output + '_>],
    input: &Input,
    result: Result<Vec<Entry>>,
) -> Result<Outcome> {
    let clips = match result {
        Ok(clips) => clips,
        Err(error) => {
            notify_error(&error);
            reports.iter_mut().try_for_each(|report| report.add_failure(&input.path, &error.to_string()))?;
            return Ok(Outcome::Failure);
        }
    };
    let mut outcome = Outcome::Success;
    for clip in &clips {
        reports.iter_mut().try_for_each(|report| report.add_clip(clip))?;
        if let Some(fault) = &clip.fault {
            notify(format_args!("failed: {}: {} {fault}", clip.file, clip.name));
            outcome = Outcome::OverLimit;
        }
    }
    Ok(outcome)
}
