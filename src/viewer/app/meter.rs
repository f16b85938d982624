//! Measures the window: its start, its frame rate, its own work on a frame, and its answer to a slider.

use std::collections::VecDeque;

use std::time::{Duration, Instant};

use super::pending::draft_of;
use crate::anim::{ContactMark, Part};
use crate::footing::{ContactEdit, EditKind};
use crate::math::median;
use crate::progress::Progress;
use crate::project::{Failure, ROOT_SCALE, Work};
use crate::settings::Method;
use crate::viewer::ui::Shown;

/// The figures that only `--measure` gives.
pub(super) struct Benchmark {
    pub began: Instant,
    pub first_picture: Option<Duration>,
}

impl Benchmark {
    pub fn new(began: Instant) -> Self {
        Self { began, first_picture: None }
    }

    pub fn summary(&self, shown: &Shown, work: &Work) -> Result<String, Failure> {
        let (start, seconds) =
            (self.first_picture.unwrap_or_default().as_millis(), shown.take().clip.duration());
        let mut lines = vec![format!("first picture after {start} ms")];
        let slider = |key: &'static str| {
            move |work: &mut Work, step: f32| _ = work.settings.0.insert(key.to_owned(), 1.1 + step)
        };
        let take = shown.take();
        let footprint = |work: &mut Work, step: f32| {
            let contact = take.marks().into_iter().find(|it| it.end >= 0.5 * seconds);
            let edit = contact.map(|ContactMark { foot, start, end, .. }| ContactEdit {
                landing: Some(glam::Vec2::X * (0.01 + step)),
                ..ContactEdit::new(foot, Part::Toe, [start, end], EditKind::Planted)
            });
            work.clip_mut(shown.file(), shown.clip_name()).edits = Vec::from_iter(edit);
        };
        let changes: [(&str, Change); 3] = [
            ("its own slider", &slider("offline.knee_weight")),
            ("the root scale", &slider(ROOT_SCALE)),
            ("a moved footprint", &footprint),
        ];
        for (name, change) in changes {
            let [draft, whole] = answer_times(shown, work, change)?;
            let draft = if shown.solved.wants_drafts() {
                format!(", and its draft after {draft:.1} ms")
            } else {
                String::new()
            };
            lines.push(format!(
                "offline result for {seconds:.1} s of motion: {whole:.1} ms after {name}{draft}"
            ));
        }
        Ok(lines.join("\n"))
    }
}

/// Changes a project by a small amount.
type Change<'a> = &'a dyn Fn(&mut Work, f32);

/// The median milliseconds from a `change` until the draft at the middle frame is ready to draw, and until
/// the whole result is. The two run side by side, as they do in the window.
fn answer_times(shown: &Shown, work: &Work, change: Change) -> Result<[f32; 2], Failure> {
    let (mut work, panes) = (work.clone(), [Method::None.into(), Method::Offline.into()]);
    let time = |step: u8| {
        change(&mut work, 0.01 * f32::from(step));
        let (began, earlier, clip) = (Instant::now(), &shown.solved, shown.clip_path().clip);
        let milliseconds = || began.elapsed().as_secs_f32() * 1000.0;
        let draft = || {
            let frame = shown.take().clip.frame_count / 2;
            (earlier.wants_drafts().then(|| draft_of(shown, &work, frame)), milliseconds()).1
        };
        std::thread::scope(|scope| {
            let draft = scope.spawn(draft);
            let pipeline = earlier.pipeline.under(&work);
            let solved =
                pipeline.compare(clip.as_deref(), &work, &panes, Some(earlier), &Progress::default())?;
            let whole = (Shown::new(solved, Some(shown)), milliseconds()).1;
            Ok([draft.join().map_err(|_| "a fault in footlock stopped the draft")?, whole])
        })
    };
    let began = Instant::now();
    let steps = (0..15).take_while(|&step| step == 0 || began.elapsed() < Duration::from_secs(2));
    let times = steps.map(time).collect::<Result<Vec<[f32; 2]>, Failure>>()?;
    Ok([0, 1].map(|side| median(times.iter().map(|times| times[side])).unwrap_or_default()))
}

/// The latest frames.
#[derive(Debug)]
pub(super) struct Meter {
    capacity: usize,
    /// When each began, then the time of our own work, and of handing the pictures to the adapter.
    frames: VecDeque<(Instant, [Duration; 2])>,
}

impl Meter {
    pub fn new(capacity: usize) -> Self {
        Self { capacity: capacity.max(2), frames: VecDeque::new() }
    }

    pub fn record(&mut self, began: Instant, times: [Duration; 2]) {
        if self.is_full() {
            self.frames.pop_front();
        }
        self.frames.push_back((began, times));
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }

    pub fn is_full(&self) -> bool {
        self.frames.len() == self.capacity
    }

    /// `None` until there are two frames.
    pub fn summary(&self) -> Option<String> {
        let elapsed = self.frames.back()?.0 - self.frames.front()?.0;
        let rate = (self.frames.len() - 1) as f32 / elapsed.as_secs_f32();
        let milliseconds =
            |part: usize| median(self.frames.iter().map(|(_, times)| times[part].as_secs_f32() * 1000.0));
        let (work, submitting) = (milliseconds(0)?, milliseconds(1)?);
        rate.is_finite().then(|| {
            format!("{rate:.1} frames a second; {work:.2} ms of work and {submitting:.2} ms submitting")
        })
    }
}
