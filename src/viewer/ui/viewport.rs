//! The picture: one or two panes on one clock and camera.

use egui::emath::GuiRounding;
use egui::{PointerButton, Rect, Response, RichText, Sense, Stroke, Ui, UiBuilder, vec2};
use glam::UVec2;

use super::canvas::Picture;
use super::command::SHOW_ORIGINAL;
use super::shown::position_in;
use super::widgets::to_glam;
use super::{Canvas, Command, Shown, State, chains, drive, figures, handles, theme, widgets};
use crate::project::Arrangement;
use crate::settings::Method;
use crate::viewer::scene::Frame;

const CAPTION_HEIGHT: f32 = 48.0;

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown, canvas: &mut Canvas) {
    drive::advance(ui.ctx(), state, shown);
    canvas.set_quality(state.layout.quality);
    let whole = ui.max_rect();
    let (bar, whole) = whole.split_top_bottom_at_y(whole.top() + CAPTION_HEIGHT);
    let whole = whole.round_to_pixels(ui.pixels_per_point());
    if whole.size().min_elem() < 8.0 {
        return;
    }
    let arrangement = state.project.view.arrangement;
    let half = ((whole.width() - 2.0) / 2.0).round_to_pixels(ui.pixels_per_point());
    let halves = |it: Rect| vec![(0, it.with_max_x(it.left() + half)), (1, it.with_min_x(it.right() - half))];
    let panes = if arrangement == Arrangement::Split { halves(whole) } else { vec![(1, whole)] };
    let captions = if arrangement == Arrangement::Single { vec![(1, bar)] } else { halves(bar) };
    state.aspect = panes[0].1.aspect_ratio();
    let shows_original = !ui.text_edit_focused() && ui.input(|input| input.key_down(SHOW_ORIGINAL));
    let solid = |pane| Some(pane).filter(|_| !(shows_original && pane == 1));

    // Both panes take their input before either is drawn, since they share the camera.
    state.handles.begin_frame(&state.clock, shown);
    for &(pane, rect) in &panes {
        let response =
            widgets::region(ui, rect, ["Left picture", "Right picture"][pane], Sense::click_and_drag());
        let takers = [chains::handles::take_input, handles::take_input];
        if state.is_driving() || !takers.iter().any(|take| take(&response, pane, state, shown)) {
            move_camera(&response, state);
        }
    }
    for (pane, rect) in panes {
        paint_pane(ui, rect, (pane, solid(pane)), state, shown, canvas);
    }
    for (pane, rect) in captions {
        match &state.drive.session {
            Some(drive) => drive::caption(ui, rect, solid(pane).unwrap_or(0), drive),
            None => caption(ui, rect, solid(pane), state, shown),
        }
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.painter().rect_stroke(whole, 0, Stroke::new(4.0, theme::PLAYHEAD), egui::StrokeKind::Inside);
    }
}

/// `solid` is the pane whose result is drawn there, or with none the original.
fn paint_pane(
    ui: &Ui,
    rect: Rect,
    (pane, solid): (usize, Option<usize>),
    state: &State,
    shown: &Shown,
    canvas: &mut Canvas,
) {
    let picture = Picture {
        size: (to_glam(rect.size()) * ui.pixels_per_point()).round().as_uvec2().max(UVec2::ONE),
        revision: shown.revision,
        pane: solid,
        with_ghost: state.project.view.arrangement == Arrangement::Ghost && solid.is_some(),
        position: drive::position(state).unwrap_or(state.clock.unwrapped()),
        camera: match state.is_driving() {
            true => state.camera,
            false => shown.camera_of(
                solid.map_or(&shown.original, |it| &shown.panes[it]),
                state.camera,
                state.still_at,
            ),
        },
        overlays: state.overlays,
        hidden_meshes: state.project.view.hidden_meshes.clone(),
        tried_toe: state.handles.tried_toe(pane).filter(|_| solid.is_some()),
    };
    let painting = canvas.paint(pane, rect, &picture, || Frame {
        pixels_per_point: ui.pixels_per_point(),
        ..state
            .drive
            .session
            .as_ref()
            .map_or_else(|| frame(&picture, shown), |drive| drive::frame(drive, &picture, shown))
    });
    ui.painter().add(painting);
    if !state.is_driving() {
        handles::draw(&ui.painter_at(rect), pane, state, shown);
        chains::handles::draw(&ui.painter_at(rect), pane, state, shown);
        if state.overlays.targets && pane == 1 {
            super::legend::targets(&ui.painter_at(rect), rect);
        }
    }
}

fn frame(picture: &Picture, shown: &Shown) -> Frame {
    let pane = picture.pane.map_or(&shown.original, |pane| &shown.panes[pane]);
    let at = position_in(pane, picture.position, shown);
    let (camera, stage) = (picture.camera, pane.stage.hiding(&picture.hidden_meshes));
    let mut frame = match picture.tried_toe {
        Some(toe) => stage.dragged_frame(at, toe, &camera, &picture.overlays),
        None => stage.frame(at, &camera, &picture.overlays),
    };
    if picture.with_ghost {
        let ghost = &shown.panes[0];
        frame.figures.push(
            ghost
                .stage
                .hiding(&picture.hidden_meshes)
                .figure(position_in(ghost, picture.position, shown))
                .ghost(),
        );
    }
    frame
}

/// Blender's, Maya's and Rerun's controls together.
fn move_camera(response: &Response, state: &mut State) {
    let (drag, camera) = (to_glam(response.drag_delta()), &mut state.camera);
    let (modifiers, scroll, pinch) =
        response.ctx.input(|it| (it.modifiers, it.smooth_scroll_delta(), it.zoom_delta()));
    let (middle, right) =
        (response.dragged_by(PointerButton::Middle), response.dragged_by(PointerButton::Secondary));
    if right && modifiers.alt {
        camera.zoom(((drag.x + drag.y) / 200.0).exp());
    } else if right || modifiers.shift || middle && modifiers.alt {
        camera.pan(drag, to_glam(response.rect.size()));
    } else {
        camera.orbit(drag);
    }
    if response.hovered() {
        camera.zoom(pinch * (scroll.y / 300.0).exp());
    }
}

/// The name of what a pane shows, which is also the menu that changes it, and its figures.
fn caption(ui: &mut Ui, rect: Rect, pane: Option<usize>, state: &mut State, shown: &Shown) {
    let inside = rect.shrink2(vec2(8.0, 4.0));
    let mut ui = ui.new_child(UiBuilder::new().id_salt(("caption", pane)).max_rect(inside));
    ui.shrink_clip_rect(rect);
    ui.spacing_mut().item_spacing = vec2(9.0, 2.0);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let showing = pane.map_or(&shown.original, |pane| &shown.panes[pane]);
    let is_source = pane.is_some_and(|pane| shown.solved.panes[pane].is_source);
    ui.horizontal(|ui| {
        let is_ghost = pane == Some(0) && state.project.view.arrangement == Arrangement::Ghost;
        let title = format!("{}{}  ⏷", showing.label, if is_ghost { ", ghost" } else { "" });
        let pane = pane.unwrap_or(1);
        let menu = ui.menu_button(RichText::new(title).strong(), |ui| pane_menu(ui, pane, state, shown));
        menu.response.accessible_name(["Left pane", "Right pane"][pane]);
        if state.is_stale {
            ui.add(egui::Label::new(RichText::new("with earlier settings").color(theme::WARNING)).truncate());
        } else {
            figures::verdict(ui, if is_source { &shown.original } else { showing });
        }
    });
    ui.horizontal(|ui| match is_source {
        true => figures::headline_of_source(ui, showing, &shown.original),
        false => figures::headline(ui, showing),
    });
}

fn pane_menu(ui: &mut Ui, pane: usize, state: &mut State, shown: &Shown) {
    for method in Method::ALL {
        ui.selectable_value(&mut state.project.view.panes[pane], method.into(), method.label());
    }
    ui.separator();
    for command in [Command::PinSettings, Command::CompareWithFile] {
        super::menu::items(ui, state, Some(shown), &[command]);
    }
}
