//! Working through many files on all cores, with results in the order of their names.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

use super::console::{BAR, notify_error, printing};
use super::outcome::Outcome;
use super::{Options, Result};
use crate::formats::inputs::Input;
use crate::progress::Progress;

pub(super) const NO_MOTION: &str = "no file had any motion that footlock reads";

// What every command that takes many files is told. A doc comment here would become its help.
#[derive(clap::Args)]
pub(super) struct Batch {
    /// Replace existing outputs.
    #[arg(long)]
    pub force: bool,
    /// How many threads to use; by default, one for each core.
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<u8>>,
    #[command(flatten)]
    pub options: Options,
}

impl Batch {
    /// Sets the number of threads, before any parallel work.
    pub(super) fn start_threads(&self) -> Result<()> {
        let pool = self.jobs.map(|jobs| rayon::ThreadPoolBuilder::new().num_threads(jobs.get().into()));
        Ok(pool.map_or(Ok(()), rayon::ThreadPoolBuilder::build_global)?)
    }

    /// Prints what `work` has to say of each input. One that fails does not stop the others.
    pub(super) fn run_and_list(
        &self,
        inputs: &[Input],
        work: impl Fn(&Input) -> Result<String> + Sync,
        out: &mut dyn std::io::Write,
    ) -> Result<Outcome> {
        let (mut outcome, mut is_all_skipped) = (Outcome::Success, true);
        self.run(inputs, work, |_, result| {
            is_all_skipped &= result.as_ref().is_ok_and(String::is_empty);
            match result {
                Ok(summary) => printing(|| write!(out, "{summary}"))?,
                Err(error) => {
                    notify_error(error);
                    outcome = Outcome::Failure;
                }
            }
            Ok(())
        })?;
        if is_all_skipped { Err(NO_MOTION.into()) } else { Ok(outcome) }
    }

    /// Does `work` on each input, and hands the results to `report` in order, on this thread.
    ///
    /// A thread holds one file at a time, so memory does not grow with the number of files.
    pub(super) fn run<T: Send>(
        &self,
        inputs: &[Input],
        work: impl Fn(&Input) -> T + Sync,
        mut report: impl FnMut(&Input, T) -> Result<()>,
    ) -> Result<()> {
        self.start_threads()?;
        self.options.refuse_shared_contacts(inputs)?;
        if let [input] = inputs {
            return report(input, work(input));
        }
        BAR.set_length(inputs.len() as u64);
        BAR.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len} files, {eta} left")?);
        BAR.set_draw_target(ProgressDrawTarget::stderr());
        let outcome = rayon::in_place_scope(|scope| {
            let ((sender, receiver), work) = (mpsc::channel(), &work);
            // Once the receiver is gone, sending fails and the work stops.
            scope.spawn(move |_| {
                inputs
                    .iter()
                    .enumerate()
                    .par_bridge()
                    .all(|(index, input)| sender.send((index, work(input))).is_ok());
            });
            let (mut early, mut next) = (BTreeMap::new(), 0);
            for (index, result) in receiver {
                BAR.inc(1);
                early.insert(index, result);
                while let Some(result) = early.remove(&next) {
                    report(&inputs[next], result)?;
                    next += 1;
                }
            }
            Ok(())
        });
        BAR.finish_and_clear();
        outcome
    }
}

/// Runs `work`, and shows the progress that it reports.
pub(super) fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> Result<T> {
    let bar =
        ProgressBar::new(1000).with_style(ProgressStyle::with_template("{bar:40} {percent}%, {eta} left")?);
    let (progress, (working, ended)) = (&Progress::default(), mpsc::channel::<()>());
    Ok(std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position((1000.0 * progress.share()) as u64);
            }
            bar.finish_and_clear();
        });
        let _until_the_work_ends = working;
        work(progress)
    }))
}
