//! The list of every clip in the open files, with what it asks of the user, how much each one slides before and after, and whether it is exported.

use std::path::Path;

use egui::text::LayoutJob;
use egui::{Button, Color32, FontId, Label, RichText, ScrollArea, TextEdit, Ui};

use super::state::{ListedClip, Row, Sliding, Standing};
use super::{Action, Command, Shown, State, theme, widgets, words};
use crate::project::{ClipPath, file_name};

impl Standing {
    const ALL: [Self; 4] = [Self::NeedsAnswer, Self::NeedsWork, Self::LeftAlone, Self::Ready];

    fn label(self) -> &'static str {
        ["Needs an answer", "Needs work", "Left alone", "Ready"][self as usize]
    }

    /// The shapes differ too, for those who cannot tell the colours apart.
    fn sign(self) -> RichText {
        let (sign, color) =
            [("?", theme::OWN), ("!", theme::WARNING), ("–", theme::FAINT), ("•", theme::GOOD)]
                [self as usize];
        RichText::new(sign).monospace().strong().color(color)
    }
}

fn rows_of(file: &Path, state: &State) -> Vec<Row> {
    let row = |clip: Option<&String>, title, sliding: Option<Result<Sliding, String>>| {
        let export = clip.and_then(|clip| state.exported.get(&(file.to_owned(), clip.clone())));
        let fingerprint = sliding.as_ref().and_then(|it| Some(it.as_ref().ok()?.fingerprint));
        let exported = export.map(|(then, path)| (path.clone(), fingerprint == Some(*then)));
        Row { path: ClipPath { file: file.to_owned(), clip: clip.cloned() }, title, sliding, exported }
    };
    let name = file_name(file);
    match state.library.get(file) {
        None => vec![row(None, name, None)],
        Some(Err(error)) => vec![row(None, name, Some(Err(words::without_flags(error))))],
        Some(Ok(clips)) => {
            let title = |clip: &ListedClip| match clips.len() {
                1 => name.clone(),
                _ if state.project.files.len() == 1 || state.project.is_demo() => clip.name.clone(),
                _ => format!("{} ({name})", clip.name),
            };
            clips.iter().map(|clip| row(Some(&clip.name), title(clip), clip.sliding.map(Ok))).collect()
        }
    }
}

pub(super) fn take_rows(state: &mut State) -> Vec<Row> {
    state.clip_list.rows.take().unwrap_or_else(|| {
        let search = state.clip_list.search.to_lowercase();
        let mut rows: Vec<_> = state.project.files.iter().flat_map(|file| rows_of(file, state)).collect();
        rows.retain(|row| search.split_whitespace().all(|word| row.title.to_lowercase().contains(word)));
        let list = &mut state.clip_list;
        list.counts = Standing::ALL.map(|it| rows.iter().filter(|row| row.standing() == Some(it)).count());
        // A clip stays while it is open, though the work on it has made it ready.
        rows.retain(|row| list.only.is_none() || row.standing() == list.only || row.is(&state.project.open));
        if list.by_slide {
            let slide = |row: &Row| {
                if let Some(Ok(Sliding { figures: Ok((slide, _)), .. })) = row.sliding { slide } else { -1.0 }
            };
            // What has no figures comes last.
            let place =
                |row: &Row| (!matches!(row.sliding, Some(Ok(it)) if it.standing.is_some()), row.standing());
            rows.sort_by(|a, b| place(a).cmp(&place(b)).then(slide(b).total_cmp(&slide(a))));
        }
        rows
    })
}

/// Opens the clip `by` rows further down the list.
pub(super) fn step(state: &mut State, by: isize) {
    let rows = take_rows(state);
    let here = rows.iter().position(|row| row.is(&state.project.open));
    let mut order = std::iter::successors(here.map_or(Some(0), |at| at.checked_add_signed(by)), |at| {
        at.checked_add_signed(by)
    })
    .map_while(|at| rows.get(at));
    if let Some(row) = order.find(|row| !matches!(row.sliding, Some(Err(_)))) {
        state.project.open = row.path.clone();
    }
}

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: Option<&Shown>, max_height: f32) {
    let bottom = ui.cursor().top() + max_height;
    let rows = take_rows(state);
    state.clip_list.rows = Some(Vec::new());
    header(ui, &rows, state, shown);
    let row_height = ui.spacing().interact_size.y;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = (bottom - ui.cursor().top()).max(row_height);
        let area = ScrollArea::vertical().id_salt("clips").max_height(height).min_scrolled_height(0.0);
        area.show_rows(ui, row_height, rows.len(), |ui, visible| {
            let open = rows.iter().position(|row| row.is(&state.project.open));
            let place = open.map(|open| (open, height as u32));
            if std::mem::replace(&mut state.clip_list.scrolled_to, place) != place
                && let Some(open) = open
            {
                let top = ui.cursor().top() + (open as f32 - visible.start as f32) * (row_height + 1.0);
                ui.scroll_to_rect(
                    egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + row_height),
                    None,
                );
            }
            rows[visible].iter().for_each(|row| show_row(ui, row, state, shown));
        });
    });
    if rows.is_empty() && !state.clip_list.search.is_empty() {
        ui.weak("No clip matches");
    }
    // The header may have asked for other rows.
    state.clip_list.rows = state.clip_list.rows.take().map(|_| rows);
}

fn header(ui: &mut Ui, rows: &[Row], state: &mut State, shown: Option<&Shown>) {
    ui.horizontal(|ui| {
        ui.strong("Clips");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            widgets::button(ui, state, shown, "Open…", Command::Open);
            if rows.len() > 1 {
                widgets::button(ui, state, shown, "Export all…", Command::ExportAll);
            }
        });
    });
    if rows.len() < 2 && state.clip_list.search.is_empty() && state.clip_list.only.is_none() {
        return;
    }
    ui.horizontal(|ui| {
        let list = &mut state.clip_list;
        let field = TextEdit::singleline(&mut list.search)
            .hint_text("Search")
            .desired_width(ui.available_width() - 84.0);
        let searched = ui.add(field).accessible_name("Search clips").changed();
        let sorted = ui
            .toggle_value(&mut list.by_slide, "Worst first")
            .on_hover_text("Put what needs you first, and then sort by sole slide");
        if searched || sorted.changed() {
            list.refresh();
        }
    });
    standings(ui, state, shown);
    let count = |is: fn(&Row) -> bool| rows.iter().filter(|row| is(row)).count();
    let summary = match count(|row| row.sliding.is_none()) {
        0 => format!(
            "Slide in cm/s, before › after, {} exported",
            count(|row| matches!(row.exported, Some((_, true))))
        ),
        waiting => format!("Measuring {waiting}"),
    };
    ui.add(Label::new(RichText::new(summary).small().weak()).truncate());
}

/// How many clips there are of each standing. A click lists only those.
fn standings(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 1.0);
        let list = &mut state.clip_list;
        for (standing, count) in std::iter::zip(Standing::ALL, list.counts) {
            let is_chosen = list.only == Some(standing);
            let text = format!("{}: {count}", standing.label());
            if count > 0 || is_chosen {
                let button =
                    Button::selectable(is_chosen, (standing.sign(), RichText::new(&text).size(12.0)));
                if ui.add(button).accessible_name(text).on_hover_text("List only these").clicked() {
                    list.only = Some(standing).filter(|_| !is_chosen);
                    list.refresh();
                }
            }
        }
        if list.counts[..2] != [0, 0] {
            widgets::button(ui, state, shown, "Next", Command::NextFlaw);
        }
    });
}

/// The pieces of text at the right of a row, and what they mean.
fn status(row: &Row) -> (Vec<(String, Color32)>, String) {
    let sliding = match &row.sliding {
        None => return (vec![("…".to_owned(), theme::FAINT)], "Not measured yet".to_owned()),
        Some(Err(error)) => return (vec![("⚠".to_owned(), theme::BAD)], error.clone()),
        Some(Ok(sliding)) => sliding,
    };
    let (mut pieces, mut note) = match sliding.figures {
        Err(why) => (vec![("–".to_owned(), theme::FAINT)], format!("Not measured: {why}")),
        Ok((slide, slip)) => (
            vec![(format!("{slide:.1}"), theme::slide_color(slide))],
            format!(
                "Before any fix it is {}: its soles slide at {slide:.1} cm/s, and slip by up to {slip:.1} cm",
                sliding.verdict.name()
            ),
        ),
    };
    if let Some((slide, verdict)) = sliding.fixed {
        pieces.extend([(" › ".to_owned(), theme::FAINT), (format!("{slide:.1}"), theme::slide_color(slide))]);
        note += &format!("\nOnce fixed it is {}, at {slide:.1} cm/s", verdict.name());
        note.extend(
            sliding.pose_change.map(|moved| format!(", with no joint moved by more than {moved:.0} cm")),
        );
    }
    if let Some((path, is_current)) = &row.exported {
        let (sign, color, since) = if *is_current {
            (" ✔", theme::TEXT, "")
        } else {
            (" *", theme::WARNING, ", and changed since")
        };
        pieces.push((sign.to_owned(), color));
        note += &format!("\nExported to {}{since}", path.display());
    }
    (pieces, note)
}

fn show_row(ui: &mut Ui, row: &Row, state: &mut State, shown: Option<&Shown>) {
    let ((pieces, note), mut figure) = (status(row), LayoutJob::default());
    for (text, color) in pieces {
        figure.append(&text, 0.0, egui::TextFormat::simple(FontId::proportional(13.0), color));
    }
    let is_open = row.is(&state.project.open);
    // Dark enough for the verdicts' colours to be read on it.
    ui.visuals_mut().selection.bg_fill = theme::PLAYHEAD.gamma_multiply(0.45);
    let sign = row.standing().map_or(RichText::new(" ").monospace(), Standing::sign);
    let button = Button::selectable(is_open, (sign, row.title.as_str())).right_text(figure).truncate();
    let response = ui.add(button.min_size([ui.available_width(), 0.0].into())).accessible_name(&row.title);
    if response.clicked() {
        state.project.open = row.path.clone();
    }
    response.context_menu(|ui| {
        if ui
            .add_enabled(shown.is_some() && !is_open, Button::new("Use its contacts on the open clip"))
            .clicked()
        {
            state.actions.push(Action::BorrowContacts(row.path.clone()));
        }
        if ui.add_enabled(state.project.files.len() > 1, Button::new("Remove file from list")).clicked() {
            state.project.files.retain(|file| *file != row.path.file);
            if state.project.open.file == row.path.file {
                state.project.open = ClipPath { file: state.project.files[0].clone(), clip: None };
            }
        }
    });
    let standing = row.standing().map_or("not measured".to_owned(), |it| it.label().to_lowercase());
    response.on_hover_ui(|ui| {
        _ = ui.label(format!("{}: {standing}\n{}\n{note}", row.title, row.path.file.display()))
    });
}
