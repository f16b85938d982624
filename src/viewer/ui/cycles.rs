//! The cycles of the open take, and the clips that are made from it.

use egui::{Button, DragValue, TextEdit, Ui};

use super::shown::Shown;
use super::state::{Searched, State, Tone};
use super::{widgets, words};
use crate::cycles::{Found, Gait};
use crate::project::{Recipe, SourceEdits};

pub(super) const TAB: &str = "Cycles";
/// A loop has at least this many steps from frame to frame.
pub(super) const SHORTEST: usize = 4;

/// The search that the list needs, while it is on show.
pub(crate) fn wanted(state: &State, shown: &Shown) -> Option<Searched> {
    (state.tab == TAB).then(|| {
        let edits = shown.solved.pipeline.work.sources.get(shown.file()).cloned().unwrap_or_default();
        let edits = SourceEdits { clips: Default::default(), made: Default::default(), ..edits };
        (shown.source().stamps.clone(), edits, recipe(state, shown).from)
    })
}

/// How the open clip is made, with any change that is not solved yet.
pub(super) fn recipe(state: &State, shown: &Shown) -> Recipe {
    let made =
        state.project.work.sources.get(shown.file()).and_then(|edits| edits.made.get(shown.clip_name()));
    made.cloned().unwrap_or_else(|| shown.solved.pipeline.recipe_of(shown.solved.clip))
}

pub(super) fn set_recipe(state: &mut State, shown: &Shown, recipe: Recipe) {
    state.project.work.source_mut(shown.file()).made.insert(shown.clip_name().to_owned(), recipe);
}

/// The last frame of the file's clip that the open one is made from.
pub(super) fn last_frame_of_take(recipe: &Recipe, shown: &Shown) -> usize {
    let source = shown.source();
    let take = source.find_clip(&recipe.from).and_then(|index| source.document.asset.clips.get(index));
    take.map_or(0, |take| take.frame_count - 1)
}

/// Opens the clip that `recipe` makes, looping. Unless the project has it, it is kept under `name`.
fn open(state: &mut State, shown: &Shown, name: &str, recipe: Recipe) {
    let made = &mut state.project.work.source_mut(shown.file()).made;
    let known = made.iter().find(|(_, own)| **own == recipe).map(|(name, _)| name.clone());
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
    let name = known
        .or_else(|| names.find(|name| !made.contains_key(name) && !is_taken(name, shown)))
        .unwrap_or_default();
    made.insert(name.clone(), recipe);
    (state.project.open.clip, state.clock.looping) = (Some(name), true);
    state.clock.play();
}

fn is_taken(name: &str, shown: &Shown) -> bool {
    shown.source().clips.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
}

pub(super) fn open_found(state: &mut State, shown: &Shown, found: &Found) {
    let recipe = Recipe { from: recipe(state, shown).from, cycle: Some(found.frames), mirror: false };
    open(state, shown, &words::sentence_case(found.gait.name()), recipe);
}

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let own = recipe(state, shown);
    ui.label(format!("Loops in {}. Click one to play it, and keep it as a clip.", own.from));
    match state.cycles.found.clone().filter(|_| state.cycles.searched == wanted(state, shown)) {
        None => _ = ui.weak("Searching…"),
        Some(Err(why)) => _ = ui.weak(words::sentence_case(&why)),
        Some(Ok(found)) => found.iter().for_each(|found| row(ui, found, own.cycle, state, shown)),
    }
    ui.separator();
    if shown.source().made.contains_key(shown.clip_name()) {
        return made_clip(ui, own, state, shown);
    }
    let marked = state.clock.range.filter(|(first, last)| last - first >= SHORTEST);
    let button = ui.add_enabled(marked.is_some(), Button::new("Loop the marked frames"));
    if button.on_disabled_hover_text("Drag over the timeline with Shift held to mark them").clicked() {
        let in_take = |frame: usize| {
            ((frame as f64 * shown.solved.made_for.cadence).round() as usize)
                .min(last_frame_of_take(&own, shown))
        };
        open(
            state,
            shown,
            "Loop",
            Recipe { cycle: marked.map(|(first, last)| [first, last].map(in_take)), ..own.clone() },
        );
    }
    if ui.button("Keep a mirrored copy").clicked() {
        open(state, shown, &format!("{} mirrored", own.from), Recipe { mirror: true, ..own });
    }
}

fn row(ui: &mut Ui, found: &Found, open: Option<[usize; 2]>, state: &mut State, shown: &Shown) {
    let (title, [first, last]) = (words::sentence_case(&found.to_string()), found.frames);
    let button = Button::selectable(open == Some(found.frames), &title)
        .right_text(format!("{first}–{last}"))
        .truncate();
    let way = if found.gait == Gait::Idle {
        String::new()
    } else {
        format!(" It goes {:.0}° off the way that it faces.", found.direction.abs())
    };
    let response = ui.add(button.min_size([ui.available_width(), 0.0].into())).accessible_name(&title);
    if response
        .on_hover_text(format!("Its ends are {:.1} cm apart before it is closed.{way}", found.seam))
        .clicked()
    {
        open_found(state, shown, found);
    }
}

fn made_clip(ui: &mut Ui, old: Recipe, state: &mut State, shown: &Shown) {
    let (mut own, end) = (old.clone(), last_frame_of_take(&old, shown));
    let is_added = old.from != shown.clip_name();
    if is_added {
        ui.horizontal(|ui| name_field(ui, state, shown));
    }
    if let Some([first, last]) = &mut own.cycle {
        ui.horizontal(|ui| {
            widgets::left_aligned(ui, 56.0, egui::Label::new("Frames"));
            ui.add(
                DragValue::new(first)
                    .range(0..=last.saturating_sub(SHORTEST))
                    .speed(0.1)
                    .update_while_editing(false),
            )
            .accessible_name("First frame of the cycle");
            ui.label("to");
            ui.add(
                DragValue::new(last).range(*first + SHORTEST..=end).speed(0.1).update_while_editing(false),
            )
            .accessible_name("Last frame of the cycle");
        });
    }
    ui.checkbox(&mut own.mirror, "Mirrored");
    if own != old {
        set_recipe(state, shown, own);
    }
    ui.horizontal(|ui| {
        if is_added && ui.button("Back to the take").clicked() {
            state.project.open.clip = Some(old.from.clone());
        }
        if ui.button(if is_added { "Remove this clip" } else { "Back to the take" }).clicked() {
            let edits = state.project.work.source_mut(shown.file());
            edits.made.remove(shown.clip_name());
            edits.clips.remove(shown.clip_name());
            state.project.open.clip = Some(old.from);
        }
    });
}

/// The clip's edits go with it to its new name.
fn name_field(ui: &mut Ui, state: &mut State, shown: &Shown) {
    widgets::left_aligned(ui, 56.0, egui::Label::new("Name"));
    let mut typed = state.cycles.name.take().unwrap_or_else(|| shown.clip_name().to_owned());
    let field = ui.add(TextEdit::singleline(&mut typed)).accessible_name("Name of the clip");
    let name = typed.trim().to_owned();
    state.cycles.name = field.has_focus().then_some(typed);
    if !field.lost_focus() || name.is_empty() || name == shown.clip_name() {
        return;
    }
    if is_taken(&name, shown) && !name.eq_ignore_ascii_case(shown.clip_name()) {
        return state.tell(Tone::Warning, format!("There is already a clip called {name}."));
    }
    let edits = state.project.work.source_mut(shown.file());
    let (recipe, own) = (edits.made.remove(shown.clip_name()), edits.clips.remove(shown.clip_name()));
    edits.made.extend(recipe.map(|recipe| (name.clone(), recipe)));
    edits.clips.extend(own.map(|own| (name.clone(), own)));
    state.project.open.clip = Some(name);
}
