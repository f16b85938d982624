//! Which panels and plots are showing, and how large.

use std::ops::RangeInclusive;

use egui::{Panel, Ui, Vec2};
use serde::{Deserialize, Serialize};

use super::theme;
use crate::viewer::render::Quality;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PanelLayout {
    pub is_open: bool,
    /// In points.
    size: f32,
}

impl PanelLayout {
    /// `extent` picks the side that the user can drag.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        panel: impl FnOnce(Option<u32>) -> Panel,
        limits: RangeInclusive<f32>,
        contents: impl FnOnce(&mut Ui),
        extent: fn(Vec2) -> f32,
    ) {
        if !self.is_open {
            return;
        }
        // egui remembers a size by the panel's name. Squeezed by a small window, it goes by another.
        let room = limits.end().min(extent(ui.available_size()));
        let squeezed_to = (self.size > room).then_some(room as u32);
        let panel = panel(squeezed_to).frame(theme::panel()).resizable(true);
        let drawn = panel.default_size(self.size).size_range(limits).show(ui, |ui| {
            ui.take_available_space();
            contents(ui);
        });
        if ui.input(|input| input.pointer.is_decidedly_dragging()) {
            self.size = extent(drawn.response.rect.size()).floor();
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub hides_panels: bool,
    /// Whether hands and knees have lanes even in a clip that does not use them.
    pub all_lanes: bool,
    pub slide_plot: bool,
    pub speed_plot: bool,
    pub height_plot: bool,
    pub contact_plot: bool,
    pub gap_plot: bool,
    pub knee_plot: bool,
    /// `None` suits it to the adapter.
    pub quality: Option<Quality>,
    pub clips: PanelLayout,
    pub settings: PanelLayout,
    pub timeline: PanelLayout,
}

impl Default for Layout {
    fn default() -> Self {
        let open = |size| PanelLayout { is_open: true, size };
        Self {
            hides_panels: false,
            all_lanes: false,
            slide_plot: true,
            speed_plot: false,
            height_plot: false,
            contact_plot: false,
            gap_plot: false,
            knee_plot: false,
            quality: None,
            clips: open(240.0),
            settings: open(300.0),
            timeline: open(258.0),
        }
    }
}
