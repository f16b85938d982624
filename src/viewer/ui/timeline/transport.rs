//! The row of playback and editing buttons above the timeline.

use egui::{Align, Button, ComboBox, DragValue, Layout, RichText, Ui};

use crate::contact::report::LockState;
use crate::viewer::ui::{Command, Shown, State, widgets};

const SPEEDS: [f64; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.horizontal(|ui| {
        playback(ui, state);
        ui.separator();
        editing(ui, state, shown);
        if ui.available_width() > 240.0 {
            ui.with_layout(Layout::right_to_left(Align::Center), lock_legend);
        }
    });
}

fn playback(ui: &mut Ui, state: &mut State) {
    let play = if state.clock.is_playing() { "⏸" } else { "▶" };
    for (icon, command) in [
        ("⏮", Command::FirstFrame),
        ("⏪", Command::PreviousFrame),
        (play, Command::PlayPause),
        ("⏩", Command::NextFrame),
        ("⏭", Command::LastFrame),
    ] {
        let button = ui.add(Button::new(icon).min_size([28.0, 20.0].into()));
        if button.accessible_name(command.label()).on_hover_text(command.tooltip(ui.ctx())).clicked() {
            state.ask(command);
        }
    }
    widgets::toggle(ui, state, state.clock.looping, "Loop", Command::ToggleLoop);
    let clock = &mut state.clock;
    let speeds = ComboBox::from_id_salt("speed").width(56.0).selected_text(format!("{}×", clock.speed));
    let speeds = speeds.show_ui(ui, |ui| {
        for speed in SPEEDS {
            ui.selectable_value(&mut clock.speed, speed, format!("{speed}×"));
        }
    });
    speeds.response.accessible_name("Playback speed").on_hover_text("Playback speed");

    let mut frame = clock.frame();
    let field = ui.add_sized([52.0, 20.0], DragValue::new(&mut frame).range(0..=clock.last_frame()));
    if field.changed() || field.gained_focus() {
        clock.pause();
        clock.seek(frame);
    }
    field.accessible_name("Frame");
    let (seconds, fps) = (clock.position() / clock.fps(), clock.fps());
    let time = RichText::new(format!("of {} at {fps:.0} Hz, now {seconds:.2} s", clock.last_frame())).weak();
    widgets::left_aligned(ui, 185.0, egui::Label::new(time).truncate());
}

/// Offers only what applies to the selected contact or the marked range.
fn editing(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let selected = state.selected(shown);
    if let Some(row) = selected {
        widgets::button(ui, state, Some(shown), "Split", Command::SplitContact);
        widgets::button(ui, state, Some(shown), "Merge", Command::MergeContact);
        widgets::button(ui, state, Some(shown), "Delete", Command::DeleteContact);
        widgets::toggle(ui, state, row.contact.intended, "Intended", Command::ToggleIntended);
    }
    for command in [Command::LimitFix, Command::FixWholeClip] {
        if state.is_enabled(command, Some(shown)) && (selected.is_none() || command != Command::LimitFix) {
            widgets::button(ui, state, Some(shown), command.label(), command);
        }
    }
    if selected.is_some() || state.clock.range.is_some() {
        widgets::button(ui, state, Some(shown), "Whole clip", Command::Deselect);
    } else if shown.fixed_frames().is_none() {
        let hint = "Drag a bar or its ends to correct a contact, or an empty stretch to add one";
        ui.add(egui::Label::new(RichText::new(hint).weak()).truncate());
    }
}

fn lock_legend(ui: &mut Ui) {
    for lock in [LockState::Refused, LockState::Blending, LockState::Locked] {
        ui.label(RichText::new(lock.name()).small().weak());
        widgets::swatch(ui, crate::viewer::scene::Color::of_lock(lock).into());
    }
}
