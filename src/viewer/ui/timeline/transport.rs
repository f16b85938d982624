//! The row of playback buttons above the timeline.

use egui::{Align, Button, ComboBox, DragValue, Layout, RichText, Ui};

use crate::lock::LockState;
use crate::viewer::ui::{Command, Shown, State, theme, widgets};

const SPEEDS: [f64; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.horizontal(|ui| {
        playback(ui, state);
        if state.is_enabled(Command::FixWholeClip, Some(shown)) {
            widgets::button(ui, state, Some(shown), Command::FixWholeClip.label(), Command::FixWholeClip);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), legend);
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
    widgets::toggle(ui, state, state.clock.looping, "Repeat", Command::ToggleLoop);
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
    widgets::left_aligned(ui, 170.0, egui::Label::new(time).truncate());
}

/// What the colours of the strips and the bars mean, as far as there is room.
fn legend(ui: &mut Ui) {
    let locks = [LockState::Refused, LockState::Blending, LockState::Locked]
        .map(|lock| (lock.name(), crate::viewer::scene::Color::of_lock(lock).into()));
    let slips = [("over 3 cm", theme::BAD), ("over 1 cm", theme::WARNING), ("still", theme::STEADY)];
    for (entries, height) in [(locks, 3.0), (slips, 10.0)] {
        if ui.available_width() < 215.0 {
            return;
        }
        for (name, color) in entries {
            ui.label(RichText::new(name).small().weak());
            widgets::swatch(ui, color, height);
        }
        ui.add_space(8.0);
    }
}
