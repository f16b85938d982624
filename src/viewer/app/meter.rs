//! Measures the window: its start, its frame rate, its own work on a frame, and its answer to a slider.

use std::collections::VecDeque;
use std::io::{Write, stderr, stdout};
use std::time::{Duration, Instant};

use super::App;
use crate::base::math::median;
use crate::base::progress::Progress;
use crate::pipeline::project::{Failure, ROOT_SCALE, Work};
use crate::solve::settings::Method;
use crate::viewer::ui::{Action, Command, Shown};

impl App {
    /// Takes in the frame that `began` then. Once `--measure` has enough, prints its figures and closes.
    pub(super) fn measure(&mut self, began: Instant) {
        let submitting = std::mem::take(&mut self.canvas.draw_time);
        let Some(meter) = &mut self.meter else { return };
        if let Some(benchmark) = &mut self.benchmark {
            if self.shown.is_some() {
                benchmark.first_picture.get_or_insert(benchmark.began.elapsed());
                self.state.clock.play();
                self.ctx.request_repaint();
            } else if self.state.is_up_to_date {
                return self.end_benchmark(Err("nothing could be opened".into()));
            }
        }
        if !self.state.clock.is_playing() || !self.state.is_up_to_date || self.library.is_busy() {
            return meter.clear();
        }
        meter.record(began, [began.elapsed().saturating_sub(submitting), submitting]);
        self.state.frame_rate = meter.summary();
        if let Some((benchmark, shown)) =
            self.benchmark.as_ref().zip(self.shown.as_ref()).filter(|_| meter.is_full())
        {
            self.end_benchmark(benchmark.summary(shown, &self.state.project.work));
        }
    }

    fn end_benchmark(&mut self, summary: Result<String, Failure>) {
        // A reader such as `head` may have seen enough.
        _ = match summary {
            Ok(summary) => {
                writeln!(stdout(), "{}\n{summary}", self.state.frame_rate.as_deref().unwrap_or_default())
            }
            Err(error) => writeln!(stderr(), "error: {error}"),
        };
        self.benchmark = None;
        self.carry_out(Action::Command(Command::Quit));
    }
}

/// The figures that only `--measure` gives.
pub(super) struct Benchmark {
    began: Instant,
    first_picture: Option<Duration>,
}

impl Benchmark {
    pub fn new(began: Instant) -> Self {
        Self { began, first_picture: None }
    }

    fn summary(&self, shown: &Shown, work: &Work) -> Result<String, Failure> {
        let (start, seconds) =
            (self.first_picture.unwrap_or_default().as_millis(), shown.take().clip.duration());
        let (solver, root) =
            (slider_time(shown, work, "offline.knee_weight")?, slider_time(shown, work, ROOT_SCALE)?);
        Ok(format!(
            "first picture after {start} ms\noffline result for {seconds:.1} s of motion: {solver:.1} ms after its own slider, {root:.1} ms after the root scale"
        ))
    }
}

/// The median milliseconds from a change of `key` until its result is ready to draw.
fn slider_time(shown: &Shown, work: &Work, key: &str) -> Result<f32, Failure> {
    let (mut work, panes) = (work.clone(), [Method::None.into(), Method::Offline.into()]);
    let time = |step: u8| {
        work.settings.0.insert(key.to_owned(), 1.1 + 0.01 * f32::from(step));
        let (began, earlier, clip) = (Instant::now(), &shown.solved, shown.clip_path().clip);
        let pipeline = earlier.pipeline.under(&work);
        let solved = pipeline.compare(clip.as_deref(), &work, &panes, Some(earlier), &Progress::default())?;
        drop(Shown::new(solved, Some(shown)));
        Ok(began.elapsed().as_secs_f32() * 1000.0)
    };
    let began = Instant::now();
    let steps = (0..15).take_while(|&step| step == 0 || began.elapsed() < Duration::from_secs(2));
    Ok(median(steps.map(time).collect::<Result<Vec<f32>, Failure>>()?).unwrap_or_default())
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

    fn record(&mut self, began: Instant, times: [Duration; 2]) {
        if self.is_full() {
            self.frames.pop_front();
        }
        self.frames.push_back((began, times));
    }

    fn clear(&mut self) {
        self.frames.clear();
    }

    fn is_full(&self) -> bool {
        self.frames.len() == self.capacity
    }

    /// `None` until there are two frames.
    fn summary(&self) -> Option<String> {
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
