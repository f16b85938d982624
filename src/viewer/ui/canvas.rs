//! Renders the panes into textures that the window shows, and only when their picture has changed.

use std::time::{Duration, Instant};

use egui::{PaintCallback, PaintCallbackInfo, Rect};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use glam::{UVec2, Vec3};

use crate::viewer::render::{Gpu, Presentable, Presenter, Quality, Renderer, Viewport};
use crate::viewer::scene::{Camera, Frame, Overlays};

/// Everything that a pane's picture depends on.
#[derive(Clone, PartialEq)]
pub(super) struct Picture {
    pub size: UVec2,
    pub revision: u64,
    /// The pane that is solid, or the original for `None`.
    pub pane: Option<usize>,
    pub with_ghost: bool,
    pub position: f64,
    pub camera: Camera,
    pub overlays: Overlays,
    pub hidden_meshes: std::collections::BTreeSet<String>,
    pub tried_toe: Option<(usize, Vec3)>,
}

struct Slot {
    viewport: Viewport,
    holds: Picture,
}

pub(crate) struct Canvas {
    presenter: Presenter,
    gpu: Gpu,
    renderer: Renderer,
    automatic: Quality,
    slots: [Option<Slot>; 2],
    /// Time spent in the renderer since it was last reset. It includes waiting for the adapter.
    pub draw_time: Duration,
}

impl Canvas {
    pub fn new(egui: &RenderState) -> Self {
        let gpu = Gpu { device: egui.device.clone(), queue: egui.queue.clone() };
        let automatic = Quality::for_adapter(&egui.adapter.get_info());
        Self {
            renderer: Renderer::new(&gpu, automatic),
            presenter: Presenter::new(&gpu, egui.target_format),
            gpu,
            automatic,
            slots: [None, None],
            draw_time: Duration::ZERO,
        }
    }

    pub(super) fn set_quality(&mut self, quality: Option<Quality>) {
        let quality = quality.unwrap_or(self.automatic);
        if quality != self.renderer.quality() {
            self.renderer = Renderer::new(&self.gpu, quality);
            self.slots.iter_mut().flatten().for_each(|slot| slot.holds.position = f64::NAN);
        }
    }

    #[cfg(feature = "internals")]
    pub fn lose_device(&self) {
        self.gpu.device.destroy();
        _ = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
    }

    /// Whether every pixel painted costs processor time.
    pub(super) fn is_software(&self) -> bool {
        self.automatic == Quality::Low
    }

    /// Shows `picture` in `rect`. `frame` is called only if `slot` does not hold it already.
    pub(super) fn paint(
        &mut self,
        slot: usize,
        rect: Rect,
        picture: &Picture,
        frame: impl FnOnce() -> Frame,
    ) -> PaintCallback {
        let kept = self.slots[slot].take().filter(|kept| kept.holds.size == picture.size);
        let is_current = kept.as_ref().is_some_and(|kept| kept.holds == *picture);
        let mut viewport = kept.map_or_else(|| Viewport::new(&self.gpu, picture.size), |kept| kept.viewport);
        if !is_current {
            let (frame, began) = (frame(), Instant::now());
            self.renderer.draw(&frame, &mut viewport);
            self.draw_time += began.elapsed();
        }
        let callback = Callback::new_paint_callback(rect, self.presenter.prepare(&viewport));
        self.slots[slot] = Some(Slot { viewport, holds: picture.clone() });
        callback
    }
}

impl CallbackTrait for Presentable {
    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        self.draw(pass);
    }
}
