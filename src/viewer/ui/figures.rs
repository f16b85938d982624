//! The figures, and the contacts ranked by slip.

use egui::{Align2, Button, FontId, Grid, Label, RichText, ScrollArea, Ui};

use super::lane::ContactRow;
use super::shown::ShownPane;
use super::{Shown, State, theme, widgets, words};
use crate::measure::Figure;
use crate::pipeline::words::counted;

fn number(figure: Figure, value: f32) -> String {
    if matches!(figure, Figure::LocksRefused | Figure::LocksBroken | Figure::Jerk) {
        format!("{value:.0}")
    } else {
        format!("{value:.2}")
    }
}

/// Every figure of both panes. Clicking one goes to its worst frame.
pub(super) fn table(ui: &mut Ui, state: &mut State, shown: &Shown) {
    Grid::new("figures").min_col_width(44.0).show(ui, |ui| {
        ui.label("");
        for pane in &shown.panes {
            widgets::left_aligned(ui, 66.0, Label::new(RichText::new(&pane.label).small().weak()).truncate());
        }
        ui.end_row();
        ui.label("Verdict");
        for pane in &shown.panes {
            ui.colored_label(
                theme::verdict_color(pane.bake.report.verdict),
                format!("  {}", pane.bake.report.verdict.name()),
            );
        }
        ui.end_row();
        for &figure in Figure::ALL {
            figure_row(ui, figure, state, shown);
        }
    });
}

/// Nothing, if neither pane has the figure.
fn figure_row(ui: &mut Ui, figure: Figure, state: &mut State, shown: &Shown) {
    let readings =
        shown.panes.each_ref().map(|pane| pane.bake.report.readings.iter().find(|it| it.figure == figure));
    if readings.iter().all(Option::is_none) {
        return;
    }
    let title = [figure.label(), figure.unit()].join(", ");
    widgets::left_aligned(ui, 128.0, Label::new(title.trim_end_matches(", ")).truncate())
        .on_hover_text(figure.help());
    for reading in readings {
        let Some(reading) = reading else {
            ui.weak("  –");
            continue;
        };
        let button = ui.add(Button::new(number(figure, reading.value)).frame_when_inactive(false));
        if button.on_hover_text(format!("Go to its worst frame, {}", reading.worst_frame)).clicked() {
            state.clock.pause();
            state.clock.seek(reading.worst_frame);
        }
    }
    ui.end_row();
}

/// What a pane's figures and flaws add up to.
pub(super) fn verdict(ui: &mut Ui, pane: &ShownPane) {
    const ROOM_FOR_FLAWS: f32 = 105.0;
    let bake = &pane.bake;
    let flaws = match bake.report.flaws.len() {
        _ if ui.available_width() < ROOM_FOR_FLAWS => String::new(),
        0 => String::new(),
        count => format!(", {}", counted(count, "flaw")),
    };
    let text = RichText::new(format!("{}{flaws}", bake.report.verdict.name()))
        .color(theme::verdict_color(bake.report.verdict));
    ui.add(Label::new(text).truncate()).on_hover_ui(|ui| {
        ui.label("A result is good only if its soles hardly slide, and it has no flaw and no open question.");
        bake.report.flaws.iter().take(5).for_each(|flaw| _ = ui.weak(bake.describe_flaw(flaw)));
    });
}

/// The figure that a pane leads with, in its own colour; then, as far as there is room, the
/// rest of its sliding and the damage done to remove it.
pub(super) fn headline(ui: &mut Ui, pane: &ShownPane) {
    let bake = &pane.bake;
    let Some(slide) = bake.report.get(Figure::SoleSlide) else {
        let why = RichText::new(format!("Not measured: {}", bake.why_unmeasured()));
        ui.add(Label::new(why.color(theme::WARNING)).truncate());
        return;
    };
    lead_with(ui, slide);
    for figure in [Figure::PoseChange, Figure::SoleSlip, Figure::KneeChange, Figure::PelvisShift] {
        let Some(value) = bake.report.get(figure) else { continue };
        let text = format!("{} {value:.1} {}", figure.label().to_lowercase(), figure.unit());
        let color =
            if matches!(figure, Figure::PoseChange | Figure::SoleSlip) { theme::TEXT } else { theme::FAINT };
        let text = ui.painter().layout_no_wrap(text.replace(" °", "°"), FontId::proportional(11.5), color);
        if text.size().x > ui.available_width() {
            return;
        }
        ui.label(text).on_hover_text(figure.help());
    }
}

/// A retarget's `source` leads with the figure that the list and the timeline start from, which is that of the
/// character with its feet `unfixed`.
pub(super) fn headline_of_source(ui: &mut Ui, source: &ShownPane, unfixed: &ShownPane) {
    let [Some(own), Some(slide)] = [source, unfixed].map(|it| it.bake.report.get(Figure::SoleSlide)) else {
        return headline(ui, source);
    };
    lead_with(ui, slide);
    let note = RichText::new(format!("on the character, unfixed; {own:.1} on this body"));
    ui.add(Label::new(note.size(11.5).color(theme::TEXT)).truncate());
}

fn lead_with(ui: &mut Ui, slide: f32) {
    let text =
        RichText::new(format!("sole slide {slide:.1} cm/s")).size(16.0).color(theme::slide_color(slide));
    ui.label(text).on_hover_text(Figure::SoleSlide.help());
}

/// Distances of the two columns of slips from the right edge.
const COLUMNS: [f32; 2] = [40.0, 4.0];

pub(super) fn ranked_contacts(ui: &mut Ui, state: &mut State, shown: &Shown) {
    if ui.available_height() < 40.0 {
        return;
    }
    if shown.ranked.is_empty() {
        ui.weak("No contacts found");
        return;
    }
    // Beside flaws, contacts that no longer slip are only counted.
    let is_fixed = |row: &&ContactRow| row.after.is_some_and(|slip| theme::slip_color(slip) == theme::TEXT);
    let (fixed, lists_fixed) =
        (shown.ranked.iter().filter(is_fixed).count(), &mut state.clip_list.lists_fixed_contacts);
    let is_crowded = fixed > 0 && !shown.panes[1].bake.report.flaws.is_empty();
    if is_crowded {
        ui.checkbox(lists_fixed, format!("List {} already fixed", counted(fixed, "contact")));
    }
    let listed =
        Vec::from_iter(shown.ranked.iter().filter(|row| !is_crowded || *lists_fixed || !is_fixed(row)));
    if listed.is_empty() {
        return;
    }
    let header =
        ui.horizontal(|ui| ui.strong("Worst contacts")).response.rect.with_max_x(ui.max_rect().right() - 8.0);
    let small = FontId::proportional(11.0);
    for (inset, title) in COLUMNS.into_iter().zip(["Slip, cm", "Fixed"]) {
        ui.painter().text(
            header.right_center() - egui::vec2(inset, 0.0),
            Align2::RIGHT_CENTER,
            title,
            small.clone(),
            theme::FAINT,
        );
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    let area = ScrollArea::vertical().id_salt("ranked").auto_shrink(false).min_scrolled_height(0.0);
    area.show_rows(ui, ui.spacing().interact_size.y, listed.len(), |ui, rows| {
        listed[rows].iter().for_each(|row| ranked_row(ui, row, state, shown));
    });
}

fn ranked_row(ui: &mut Ui, row: &ContactRow, state: &mut State, shown: &Shown) {
    let (foot, contact) = (&shown.feet[row.lane.leg], row.contact);
    let is_selected = state.selection.has(row);
    let frames = format!("{}–{}{}", contact.start, contact.end, if contact.edited { " *" } else { "" });
    let (part, initials) = (row.lane.part.name(), words::initials(&foot.title));
    let button = Button::selectable(
        is_selected,
        (
            RichText::new(format!("{initials} {part}")).color(if is_selected {
                theme::TEXT
            } else {
                foot.color
            }),
            frames.as_str(),
        ),
    );
    let response = ui.add(button.right_text("").min_size([ui.available_width(), 0.0].into()));
    for (inset, slip) in COLUMNS.into_iter().zip([row.before, row.after]) {
        let (text, color) = slip
            .map_or(("–".to_owned(), theme::FAINT), |slip| (format!("{slip:.1}"), theme::slip_color(slip)));
        let place = response.rect.right_center() - egui::vec2(inset, 0.0);
        ui.painter().text(
            place,
            Align2::RIGHT_CENTER,
            text,
            FontId::proportional(13.0),
            if is_selected { theme::TEXT } else { color },
        );
    }
    let response = response.accessible_name(format!("{} {part} contact {frames}", foot.title));
    if response
        .on_hover_ui(|ui| _ = ui.label(format!("{}\nClick to loop it close up", shown.describe(row))))
        .clicked()
    {
        state.inspect(shown, row);
    }
}
