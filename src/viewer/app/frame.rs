//! The window as the desktop sees it: its size, its scale, being closed, and losing its device.

use egui::{Context, Vec2, ViewportCommand, vec2};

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
