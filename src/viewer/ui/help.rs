//! The shortcuts sheet.

use egui::{Grid, Ui};

use super::command::{Command, SHOW_ORIGINAL};

const MOUSE: [(&str, &[(&str, &str)]); 2] = [
    (
        "In the picture",
        &[
            ("Orbit", "Left or middle drag"),
            ("Pan", "Right or Shift+middle drag"),
            ("Zoom", "Wheel, Alt+right drag"),
            ("Move a footprint", "Drag it, paused"),
            ("Turn it, raise it", "Ctrl+drag, Ctrl+Shift+drag"),
            ("Try the leg solver", "Drag a toe's ring, paused"),
        ],
    ),
    (
        "On the timeline",
        &[
            ("Scrub", "Drag the ruler or a plot"),
            ("Zoom, pan", "Wheel, middle drag"),
            ("Mark a range", "Shift+drag on the ruler"),
            ("Select contacts", "Shift+click, Shift+drag"),
            ("Add a contact", "Drag in a foot's lane"),
            ("Change a contact", "Drag its bar or either end"),
            ("Cancel a drag", "Escape"),
        ],
    ),
];

pub(super) fn shortcuts_sheet(ui: &mut Ui) {
    let ctx = ui.ctx().clone();
    let keys = |group: usize| {
        let (heading, commands) = Command::GROUPS[group];
        let rows = commands.iter().filter(|command| !command.shortcuts().is_empty()).map(|command| {
            let keys: Vec<_> = command.shortcuts().iter().map(|it| ctx.format_shortcut(it)).collect();
            (command.label().trim_end_matches('…'), keys.join(", "))
        });
        (heading, rows.collect::<Vec<_>>())
    };
    let mouse =
        MOUSE.map(|(heading, rows)| (heading, rows.iter().map(|&(a, b)| (a, b.to_owned())).collect()));
    let mut view = keys(3);
    view.1.push(("Show the original", format!("Hold {}", SHOW_ORIGINAL.name())));
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().item_spacing = egui::vec2(12.0, 2.0);
    ui.horizontal_top(|ui| {
        for column in [[keys(0), keys(2)], [keys(1), view], mouse] {
            ui.vertical(|ui| column.into_iter().for_each(|(heading, rows)| table(ui, heading, &rows)));
        }
    });
}

fn table(ui: &mut Ui, heading: &str, rows: &[(&str, String)]) {
    ui.strong(heading);
    Grid::new(heading).show(ui, |ui| {
        for (action, keys) in rows {
            ui.label(*action);
            ui.weak(keys);
            ui.end_row();
        }
    });
    ui.add_space(8.0);
}
