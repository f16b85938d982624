//! The figures, and the contacts ranked by slip.

use egui::{Align2, Button, FontId, Grid, Label, RichText, ScrollArea, Sense, Ui};

use super::lane::ContactRow;
use super::shown::ShownPane;
use super::{Shown, State, theme, widgets, words};
use crate::measure::Figure;
use crate::pipeline::words::counted;

fn number(figure: Figure, value: f32) -> String {
    if figure.unit().is_empty() { format!("{value:.0}") } else { format!("{value:.2}") }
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
                theme::verdict_color(pane.bake.verdict),
                format!("  {}", pane.bake.verdict.name()),
            );
        }
        ui.end_row();
        for &figure in Figure::ALL {
            let readings = shown
                .panes
                .each_ref()
                .map(|pane| pane.bake.metrics.readings.iter().find(|it| it.figure == figure));
            if readings.iter().all(Option::is_none) {
                continue;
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
    });
}

/// The figure that a pane leads with, in the colour of its verdict.
pub(super) fn headline(ui: &mut Ui, pane: &ShownPane) {
    let (bake, color) = (&pane.bake, theme::verdict_color(pane.bake.verdict));
    let Some(slide) = bake.metrics.get(Figure::SoleSlide) else {
        ui.colored_label(theme::WARNING, format!("Not measured: {}", bake.why_unmeasured()));
        return;
    };
    ui.label(RichText::new(format!("sole slide {slide:.1} cm/s")).size(17.0).color(color))
        .on_hover_text(Figure::SoleSlide.help());
    let flaws = if bake.flaws.is_empty() {
        String::new()
    } else {
        format!(", {}", counted(bake.flaws.len(), "flaw"))
    };
    ui.colored_label(color, format!("{}{flaws}", bake.verdict.name())).on_hover_ui(|ui| {
        ui.label("A result is good only if its soles hardly slide, and it has no flaw.");
        bake.flaws.iter().take(5).for_each(|flaw| _ = ui.weak(bake.describe_flaw(flaw)));
    });
}

/// The rest of a pane's sliding, and beside it the damage done to remove it.
pub(super) fn byline(ui: &mut Ui, pane: &ShownPane) {
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal(|ui| {
        for figure in [Figure::SoleSlip, Figure::KneeChange, Figure::PelvisShift] {
            if let Some(value) = pane.bake.metrics.get(figure) {
                let text = format!("{} {value:.1} {}", figure.label().to_lowercase(), figure.unit());
                let color = if figure == Figure::SoleSlip { theme::TEXT } else { theme::FAINT };
                ui.label(RichText::new(text.replace(" °", "°")).size(12.0).color(color))
                    .on_hover_text(figure.help());
            }
        }
    });
}

/// Distances of the two columns of slips from the right edge.
const COLUMNS: [f32; 2] = [40.0, 4.0];

pub(super) fn ranked_contacts(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.strong("Worst contacts");
    if shown.ranked.is_empty() {
        ui.weak("No contacts found");
        return;
    }
    let (header, _) = ui.allocate_exact_size([ui.available_width(), 14.0].into(), Sense::hover());
    let small = FontId::proportional(11.0);
    ui.painter().text(
        header.left_center() + egui::vec2(6.0, 0.0),
        Align2::LEFT_CENTER,
        "Frames",
        small.clone(),
        theme::FAINT,
    );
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
    area.show_rows(ui, ui.spacing().interact_size.y, shown.ranked.len(), |ui, rows| {
        shown.ranked[rows].iter().for_each(|row| ranked_row(ui, row, state, shown));
    });
}

fn ranked_row(ui: &mut Ui, row: &ContactRow, state: &mut State, shown: &Shown) {
    let (foot, contact) = (&shown.feet[row.lane.leg], row.contact);
    let is_selected = state.selected(shown).is_some_and(|selected| selected.place() == row.place());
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
