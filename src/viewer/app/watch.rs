//! Notices when another program has rewritten or deleted a file.

use std::path::PathBuf;
use std::time::Duration;

use egui::Context;

use super::job::Job;
use crate::pipeline::source::Stamp;

const INTERVAL: Duration = Duration::from_millis(400);

/// Many programs delete before they write, so a file counts as gone only after this many looks.
const LOOKS_UNTIL_GONE: usize = 4;

pub(super) enum Change {
    Rewritten,
    /// With the files that were being watched.
    Gone(PathBuf, Vec<(PathBuf, Stamp)>),
}

/// Ends once one of `files` differs from its stamp and has stopped changing, or one that is there now has gone.
pub(super) fn watch(ctx: &Context, files: Vec<(PathBuf, Stamp)>) -> Job<Change> {
    Job::start(ctx, move |progress| {
        let look = || -> Vec<Stamp> { files.iter().map(|(path, _)| Stamp::of(path)).collect() };
        let at_first = look();
        let (mut previous, mut misses) = (Vec::new(), 0);
        loop {
            std::thread::sleep(INTERVAL);
            progress.report(0.0)?;
            let now = look();
            if now == previous
                && std::iter::zip(&now, &files).any(|(now, (_, then))| now.exists() && now != then)
            {
                return Ok(Change::Rewritten);
            }
            let gone = std::iter::zip(&at_first, &now).position(|(then, now)| then.exists() && !now.exists());
            misses = if gone.is_some() { misses + 1 } else { 0 };
            if let Some(gone) = gone.filter(|_| misses >= LOOKS_UNTIL_GONE) {
                return Ok(Change::Gone(files[gone].0.clone(), files));
            }
            previous = now;
        }
    })
}
