//! Measures every clip in the list, as it is and once fixed, in the background.

use crate::anim::Part;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::Context;

use super::job::Job;
use crate::measure::{Figure, Verdict};
use crate::pipeline::{Checked, Pipeline, solve};
use crate::progress::Progress;
use crate::project::{Failure, Pane, SourceEdits, Work};
use crate::settings::Method;
use crate::viewer::ui::{ListedClip, Listing, Shown, Sliding, Standing, State};

/// All that a file's figures depend on, besides the file.
type Basis = (Work, Pane);

/// The files that one job got through.
type Batch = Vec<(PathBuf, Listing)>;

/// How long a job goes on before the list is shown what it has.
const BATCH_TIME: Duration = Duration::from_millis(300);

/// Differs whenever anything that the result of the clip at this index depends on does.
pub(super) fn fingerprint(pipeline: &Pipeline, clip: usize) -> u64 {
    let of_file = pipeline.work.sources.get(&pipeline.source.file).cloned().unwrap_or_default();
    let of_file = (
        SourceEdits { clips: Default::default(), made: Default::default(), ..of_file },
        pipeline.recipe_of(clip),
    );
    let of_clip =
        (pipeline.tuning(clip), pipeline.terrain(clip), pipeline.edits(clip).cloned().unwrap_or_default());
    let mut hasher = DefaultHasher::new();
    format!("{:?}", (&pipeline.source.stamps, pipeline.method(), of_file, of_clip)).hash(&mut hasher);
    hasher.finish()
}

#[derive(Default)]
pub(super) struct Library {
    measured: BTreeMap<PathBuf, Basis>,
    /// With the work and the pane that it measures under.
    job: Option<(Basis, Job<Batch>)>,
    /// The files, work and pane for which nothing was left to do.
    complete_for: Option<(Vec<PathBuf>, Work, Pane)>,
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
        let (files, work, pane) = (&state.project.files, &state.project.work, &state.project.view.panes[1]);
        let basis = |file: &Path| (work.of_file(file), pane.clone());
        if self.complete_for.as_ref().is_some_and(|done| (&done.0, &done.1, &done.2) == (files, work, pane)) {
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
        if let Some((asked, job)) = self.job.take().filter(|(asked, _)| (&asked.0, &asked.1) == (work, pane))
        {
            let Some(batch) = job.poll() else { return self.job = Some((asked, job)) };
            // A job that broke is not tried again.
            let batch = batch.unwrap_or_else(|error| {
                files.iter().map(|file| (file.clone(), Err(error.clone()))).collect()
            });
            for (file, listing) in batch {
                self.measured.insert(file.clone(), basis(&file));
                state.library.insert(file, listing);
            }
            ctx.request_repaint();
        }
        state.clip_list.refresh();
        // The picture comes first.
        if !state.is_up_to_date {
            return;
        }
        let mut queue: Vec<_> =
            files.iter().filter(|file| self.measured.get(*file) != Some(&basis(file))).cloned().collect();
        queue.sort_by_key(|file| *file != state.project.open.file);
        if queue.is_empty() {
            return self.complete_for = Some((files.clone(), work.clone(), pane.clone()));
        }
        let earlier =
            |file: &PathBuf| state.library.get(file).cloned().and_then(Result::ok).unwrap_or_default();
        let queue: Vec<_> = queue.into_iter().map(|file| (earlier(&file), file)).collect();
        let (snapshot, open) =
            ((work.clone(), pane.clone()), shown.map(|shown| shown.solved.pipeline.clone()));
        let job = Job::start(ctx, move |progress| {
            let began = Instant::now();
            let in_time = queue
                .into_iter()
                .take_while(|_| began.elapsed() < BATCH_TIME && progress.report(0.0).is_ok());
            let listing = |(earlier, file): (Vec<ListedClip>, PathBuf)| {
                let listing = measure(&file, &snapshot, (open.as_ref(), &earlier), progress);
                (file, listing.map_err(|error| error.to_string()))
            };
            Ok(in_time.map(listing).collect())
        });
        self.job = Some(((work.clone(), pane.clone()), job));
    }
}

/// What is `earlier` known of a clip is kept, if nothing that it depends on has changed.
fn measure(
    file: &Path,
    (work, pane): &Basis,
    (open, earlier): (Option<&Pipeline>, &[ListedClip]),
    progress: &Progress,
) -> Result<Vec<ListedClip>, Failure> {
    let pipeline = Pipeline::in_project(file, work, open)?.for_pane(pane);
    let clips = pipeline.source.clips.iter().enumerate().map(|(index, (name, _))| {
        progress.report(0.0)?;
        let fingerprint = fingerprint(&pipeline, index);
        let known =
            earlier.get(index).and_then(|clip| clip.sliding).filter(|it| it.fingerprint == fingerprint);
        let sliding = known.map_or_else(|| sliding(&pipeline, index, fingerprint, progress), Ok)?;
        Ok(ListedClip { name: name.clone(), sliding: Some(sliding) })
    });
    clips.collect()
}

fn sliding(
    pipeline: &Pipeline,
    clip: usize,
    fingerprint: u64,
    progress: &Progress,
) -> Result<Sliding, Failure> {
    let settings = pipeline.settings_of(clip);
    let (plain, has_speed) = (pipeline.without_remedies(clip), settings.speed.wanted > 0.0);
    let is_plain = plain.is_none() && !has_speed;
    let checked = Checked::of(plain.unwrap_or_else(|| pipeline.clone()).set_speed(0.0)?.take(clip)?);
    // The article's offline solver is too slow to run on clips that nobody is looking at, and not every clip can take a speed.
    let fixed = match pipeline.method() {
        Method::None | Method::ArticleOffline => None,
        method if is_plain => Some(solve(checked.take().clone(), method, &settings, progress)?),
        _ => pipeline.bake(clip, progress).ok(),
    };
    let (take, verdict) =
        fixed.as_ref().map_or((checked.take(), checked.verdict()), |it| (&it.source, it.report.verdict));
    let mut toes = take.footing.contacts[Part::Toe].legs.iter().flatten();
    let is_pose = take.clip.joints.iter().all(|it| it.rotation.is_constant() && it.translation.is_constant());
    let is_settled =
        (is_pose || toes.any(|it| it.intended)) && fixed.iter().all(|it| it.report.flaws.is_empty());
    Ok(Sliding {
        standing: match verdict {
            _ if pipeline.require_motion().is_err() => None,
            _ if settings.hold.leave_alone => Some(Standing::LeftAlone),
            _ if !take.questions.is_empty() => Some(Standing::NeedsAnswer),
            Verdict::Good => Some(Standing::Ready),
            Verdict::Unmeasured if is_settled => Some(Standing::LeftAlone),
            _ => Some(Standing::NeedsWork),
        },
        figures: checked
            .sole_slide()
            .zip(checked.report().get(Figure::SoleSlip))
            .ok_or(checked.0.why_unmeasured()),
        verdict: checked.verdict(),
        pose_change: fixed.as_ref().and_then(|bake| bake.report.get(Figure::PoseChange)),
        fixed: fixed.and_then(|bake| Some((bake.report.get(Figure::SoleSlide)?, bake.report.verdict))),
        fingerprint,
    })
}
