//! The panel on the right, and its tabs.

use egui::{Panel, ScrollArea, Ui};

use super::{Shown, State, chains, figures, picked, rig, setting_rows, settings};

type Contents = fn(&mut Ui, &mut State, &Shown);

pub(super) const RIG: &str = "Rig";

const TABS: &[(&str, Contents)] = &[
    (settings::TAB, settings::show),
    ("Figures", figures::table),
    (RIG, rig::show),
    (super::character::TAB, super::character::show),
    (super::cycles::TAB, super::cycles::show),
    (chains::TAB, chains::show),
    (super::drive::TAB, super::drive::tab),
];

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let &(open, contents) = TABS.iter().find(|(title, _)| *title == state.tab).unwrap_or(&TABS[0]);
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 3.5);
        for &(title, _) in TABS {
            if ui.selectable_label(title == open, title).clicked() {
                state.tab = title;
            }
        }
    });
    ui.separator();
    if [settings::TAB, super::character::TAB, super::drive::TAB].contains(&open) {
        setting_rows::scope_bar(ui, state, shown);
    }
    // At the bottom, so that no setting moves when it comes.
    if picked::is_any(state, shown) {
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..Default::default() });
        Panel::bottom("picked").frame(frame).resizable(false).show(ui, |ui| picked::show(ui, state, shown));
    }
    let area = ScrollArea::vertical().id_salt(open).auto_shrink(false).min_scrolled_height(0.0);
    area.show(ui, |ui| contents(ui, state, shown));
}
