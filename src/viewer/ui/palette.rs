//! Finds a command, a setting or a gizmo by part of its name.

use egui::{Button, Key, Modifiers, ScrollArea, TextEdit, Ui};

use super::{Command, Shown, State, character, settings};
use crate::settings::{Parameter, Settings};
use crate::viewer::scene::Overlays;

#[derive(Clone, Copy)]
enum Found {
    Command(Command),
    Setting(Parameter),
    /// By its index among the switches.
    Gizmo(usize),
}

struct Entry {
    found: Found,
    name: &'static str,
    /// Where it is, or its keys.
    note: String,
    /// Other words that find it, after everything that is found by name.
    help: String,
}

fn entries(ui: &Ui, state: &State, shown: Option<&Shown>) -> Vec<Entry> {
    let commands = Command::all().filter(|&it| state.is_enabled(it, shown)).map(|command| Entry {
        found: Found::Command(command),
        name: command.label(),
        note: command.shortcut_text(ui.ctx()),
        help: String::new(),
    });
    let parameters =
        shown.filter(|shown| !shown.feet.is_empty()).into_iter().flat_map(|shown| &shown.parameters);
    let settings = parameters.map(|parameter| {
        let title = Settings::GROUPS.iter().find(|it| it.0 == parameter.group()).map_or("", |it| it.1);
        let help = format!("{title} {} {}", parameter.key, parameter.help);
        Entry { found: Found::Setting(*parameter), name: parameter.label, note: title.to_owned(), help }
    });
    let names: Vec<_> = Overlays::default().switches().into_iter().map(|(name, _)| name).collect();
    let gizmos = names.into_iter().zip(Overlays::HELP).enumerate().map(|(index, (name, help))| Entry {
        found: Found::Gizmo(index),
        name,
        note: "Show or hide".to_owned(),
        help: (*help).to_owned(),
    });
    commands.chain(settings).chain(gizmos).collect()
}

fn matches(query: &str, mut entries: Vec<Entry>) -> Vec<Entry> {
    let query = query.trim().to_lowercase();
    let rank = |entry: &Entry| {
        let (name, help) = (entry.name.to_lowercase(), entry.help.to_lowercase());
        let all_in = |texts: &[&str]| {
            query.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
        };
        [name.starts_with(&query), name.contains(&query), all_in(&[&name]), all_in(&[&name, &help])]
            .iter()
            .position(|&is| is)
    };
    entries.retain(|entry| rank(entry).is_some());
    entries.sort_by_cached_key(rank);
    entries
}

/// Returns whether something was chosen, by a click, or by the arrows and Enter.
pub(super) fn show(
    ui: &mut Ui,
    (query, picked): (&mut String, &mut usize),
    state: &mut State,
    shown: Option<&Shown>,
) -> bool {
    ui.set_width(420.0);
    let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|it| it.consume_key(Modifiers::NONE, key)));
    let field = TextEdit::singleline(query).hint_text("Type part of a name").desired_width(f32::INFINITY);
    let field = ui.add(field).accessible_name("Command");
    field.request_focus();
    let matches = matches(query, entries(ui, state, shown));
    let moved = if field.changed() { 0 } else { (*picked + usize::from(down)).saturating_sub(up.into()) };
    *picked = moved.min(matches.len().saturating_sub(1));
    let mut chosen = matches.get(*picked).filter(|_| enter).map(|entry| entry.found);
    ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).auto_shrink(false).show(ui, |ui| {
        for (index, entry) in matches.iter().enumerate() {
            let button = Button::selectable(index == *picked, entry.name).shortcut_text(&entry.note);
            let response = ui.add(button.min_size([ui.available_width(), 0.0].into()));
            if index == *picked && (up || down || field.changed()) {
                response.scroll_to_me(None);
            }
            chosen = chosen.or(response.clicked().then_some(entry.found));
        }
        if matches.is_empty() {
            ui.weak("Nothing matches");
        }
    });
    match chosen {
        Some(Found::Command(command)) => state.ask(command),
        Some(Found::Setting(parameter)) => {
            state.tab = if parameter.group() == "retarget" { character::TAB } else { settings::TAB };
            (state.layout.hides_panels, state.layout.settings.is_open) = (false, true);
            state.sought = Some((parameter.key, true));
        }
        Some(Found::Gizmo(index)) => *state.overlays.switches()[index].1 ^= true,
        None => {}
    }
    chosen.is_some()
}
