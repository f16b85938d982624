//! Measures every clip in the list, in the background.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::Context;

use super::job::Job;
use crate::base::progress::Progress;
use crate::pipeline::project::{Failure, SourceEdits, Tuning, Work, shapes_take};
use crate::pipeline::{Checked, Pipeline};
use crate::viewer::ui::{ListedClip, Listing, Shown, Sliding, State};

/// All that a file's figures depend on, besides the file.
type Basis = (Tuning, Option<SourceEdits>, crate::pipeline::terrain::TerrainChoice);

/// The files that one job got through.
type Batch = Vec<(PathBuf, Listing)>;

/// How long a job goes on before the list is shown what it has.
const BATCH_TIME: Duration = Duration::from_millis(300);

fn basis(file: &Path, work: &Work) -> Basis {
    (work.settings.only(shapes_take), work.sources.get(file).cloned(), work.terrain.clone())
}

#[derive(Default)]
pub(super) struct Library {
    measured: BTreeMap<PathBuf, Basis>,
    /// With the work that it measures under.
    job: Option<(Work, Job<Batch>)>,
    /// The files and work for which nothing was left to do.
    complete_for: Option<(Vec<PathBuf>, Work)>,
}

impl Library {
    pub fn is_busy(&self) -> bool {
        self.complete_for.is_none()
    }

    /// Has `file` measured again.
    pub fn forget(&mut self, file: &Path) {
        self.measured.remove(file);
        self.complete_for = None;
    }

    pub fn update(&mut self, ctx: &Context, state: &mut State, shown: Option<&Shown>) {
        let (files, work) = (&state.project.files, &state.project.work);
        if self.complete_for.as_ref().is_some_and(|done| done.0 == *files && done.1 == *work) {
            return;
        }
        self.complete_for = None;
        if let Some(shown) = shown.filter(|shown| !state.library.contains_key(shown.file())) {
            let names =
                shown.source().clips.iter().map(|(name, _)| ListedClip { name: name.clone(), sliding: None });
            state.library.insert(shown.file().to_owned(), Ok(names.collect()));
            state.clip_list.refresh();
            ctx.request_repaint();
        }
        if let Some((asked, job)) = self.job.take().filter(|(asked, _)| asked == work) {
            let Some(batch) = job.poll() else { return self.job = Some((asked, job)) };
            // A job that broke is not tried again.
            let batch = batch.unwrap_or_else(|error| {
                files.iter().map(|file| (file.clone(), Err(error.clone()))).collect()
            });
            for (file, listing) in batch {
                self.measured.insert(file.clone(), basis(&file, work));
                state.library.insert(file, listing);
            }
            ctx.request_repaint();
        }
        state.clip_list.refresh();
        // The picture comes first.
        if !state.is_up_to_date {
            return;
        }
        let mut queue: Vec<_> = files
            .iter()
            .filter(|file| self.measured.get(*file) != Some(&basis(file, work)))
            .cloned()
            .collect();
        queue.sort_by_key(|file| *file != state.project.open.file);
        if queue.is_empty() {
            return self.complete_for = Some((files.clone(), work.clone()));
        }
        let (snapshot, open) = (work.clone(), shown.map(|shown| shown.solved.pipeline.clone()));
        let job = Job::start(ctx, move |progress| {
            let began = Instant::now();
            let in_time = queue
                .into_iter()
                .take_while(|_| began.elapsed() < BATCH_TIME && progress.report(0.0).is_ok());
            let listing = |file: &Path| {
                measure(file, &snapshot, open.as_ref(), progress).map_err(|error| error.to_string())
            };
            Ok(in_time.map(|file| (file.clone(), listing(&file))).collect())
        });
        self.job = Some((work.clone(), job));
    }
}

fn measure(
    file: &Path,
    work: &Work,
    open: Option<&Pipeline>,
    progress: &Progress,
) -> Result<Vec<ListedClip>, Failure> {
    let mut pipeline = Pipeline::in_project(file, work, open)?;
    // Not every clip can take a speed.
    pipeline.set_speed(0.0)?;
    let clips = pipeline.source.clips.iter().enumerate().map(|(index, (name, _))| {
        progress.report(0.0)?;
        let checked =
            Checked::of(pipeline.without_remedies(index).as_ref().unwrap_or(&pipeline).take(index)?);
        let figures = checked.sole_slide().zip(checked.sole_slip()).ok_or(checked.0.why_unmeasured());
        Ok(ListedClip { name: name.clone(), sliding: Some(Sliding { figures, verdict: checked.verdict() }) })
    });
    clips.collect()
}
