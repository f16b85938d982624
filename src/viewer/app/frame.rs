//! The window as the desktop sees it: its size, its scale, its frame rate, being closed, and losing its device.

use crate::project::Failure;
use egui::{Context, Vec2, ViewportCommand, vec2};
use std::io::{Write, stderr, stdout};
use std::time::Instant;

use super::App;
use crate::viewer::ui::{Action, Command, Dialog};

/// The fewest points that the panels fit in.
const LEAST_SIZE: Vec2 = vec2(960.0, 540.0);
/// A size is remembered once it has stayed for this many seconds.
const SETTLING_SECONDS: f64 = 0.5;

impl App {
    /// This runs even while the window is minimised, when nothing else does.
    pub(super) fn guard_work(&mut self, ctx: &Context) {
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        if self.device_loss.get().is_some() {
            self.kept = Default::default();
            self.commit();
            ctx.send_viewport_cmd(ViewportCommand::Close);
        } else if is_closing && !self.may_close && self.has_unsaved_work() {
            self.state.dialog = Some(Dialog::Unsaved(Action::Command(Command::Quit)));
            for command in
                [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
            {
                ctx.send_viewport_cmd(command);
            }
        }
    }

    /// On a scaled display with too few points for the panels, scales less: down to one pixel a point.
    pub(super) fn fit_scale(&mut self, ctx: &Context) {
        let native = ctx.native_pixels_per_point().unwrap_or(1.0).max(1.0);
        let room = (ctx.content_rect().size() * ctx.zoom_factor() / LEAST_SIZE).min_elem();
        let zoom = ((room * 32.0 + 0.05).floor() / 32.0).clamp(native.recip(), 1.0);
        // Only on a change, so that the user's own zoom holds.
        if std::mem::replace(&mut self.fitted_zoom, zoom) != zoom {
            ctx.set_zoom_factor(zoom);
        }
    }

    pub(super) fn remember_look(&mut self, ctx: &Context) {
        let (is_maximised, now) = ctx.input(|input| (input.viewport().maximized == Some(true), input.time));
        let size = (ctx.content_rect().size() * ctx.zoom_factor()).round();
        let size = if is_maximised { self.look.size } else { size.into() };
        let look = super::store::Look { size, is_maximised, is_dark: self.state.overlays.dark };
        if std::mem::replace(&mut self.look, look) != look {
            self.look_changed_at = Some(now);
        }
        if self.look_changed_at.take_if(|then| now - *then >= SETTLING_SECONDS).is_some() {
            self.store.keep_look(look);
        } else if self.look_changed_at.is_some() && self.store.remembers() {
            ctx.request_repaint_after_secs(SETTLING_SECONDS as f32);
        }
    }
}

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
