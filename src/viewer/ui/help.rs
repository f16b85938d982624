//! The shortcuts sheet and the command palette.

use egui::{Button, Grid, Key, ScrollArea, TextEdit, Ui};

use super::command::{Command, SHOW_ORIGINAL};

const MOUSE: [(&str, &[(&str, &str)]); 2] = [
    (
        "In the picture",
        &[
            ("Orbit", "Left or middle drag"),
            ("Pan", "Right, Shift or Alt+middle drag"),
            ("Zoom", "Wheel, Alt+right drag"),
            ("Move a landing spot", "Drag a footprint, paused"),
            ("Try the leg solver", "Drag a toe's ring, paused"),
        ],
    ),
    (
        "On the timeline",
        &[
            ("Scrub", "Drag the ruler or a plot"),
            ("Zoom, pan", "Wheel, middle drag"),
            ("Mark a range", "Shift+drag"),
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
    ui.spacing_mut().item_spacing = egui::vec2(14.0, 2.0);
    ui.horizontal_top(|ui| {
        for column in [[keys(0), keys(2)], [keys(1), view], mouse] {
            ui.vertical(|ui| column.into_iter().for_each(|(heading, rows)| table(ui, heading, &rows)));
            ui.add_space(14.0);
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

/// Returns the command chosen, by a click or by Enter for the first match.
pub(super) fn palette(
    ui: &mut Ui,
    query: &mut String,
    is_enabled: impl Fn(Command) -> bool,
) -> Option<Command> {
    ui.set_width(380.0);
    let field = TextEdit::singleline(query).hint_text("Type part of a name").desired_width(f32::INFINITY);
    ui.add(field).accessible_name("Command").request_focus();
    let query = query.to_lowercase();
    let matches: Vec<_> =
        Command::all().filter(|&it| is_enabled(it) && it.label().to_lowercase().contains(&query)).collect();
    let mut chosen = matches.first().copied().filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
    ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).auto_shrink(false).show(ui, |ui| {
        for (index, &command) in matches.iter().enumerate() {
            let button = Button::selectable(index == 0, command.label())
                .shortcut_text(command.shortcut_text(ui.ctx()))
                .min_size([ui.available_width(), 0.0].into());
            if ui.add(button).clicked() {
                chosen = Some(command);
            }
        }
    });
    chosen
}
