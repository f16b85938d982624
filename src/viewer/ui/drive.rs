//! Drive mode: its tab, its keys and its picture.

use egui::{Color32, ComboBox, Context, Grid, Key, Rect, RichText, Ui};

use super::canvas::Picture;
use super::state::DriveMode;
use super::{Command, Shown, State, Tone, theme, widgets};
use crate::lab::drive::{Drive, Gait, STEP, Steering};
use crate::math::{horizontal, smoothstep};
use crate::pipeline::source::Source;
use crate::project::{HOLD, ROOT_SCALE};
use crate::settings::Settings;
use crate::viewer::scene::{Color, Frame, Overlays, Pen};

pub(super) const TAB: &str = "Drive";
/// Each gait's title, and words that its clip may be named by.
const GAITS: [(&str, &[&str]); 3] =
    [("Idle", &["idle", "stand"]), ("Walk", &["walk"]), ("Run", &["run", "jog", "trot"])];
/// A longer clip is a take and not a cycle.
const LONGEST_CYCLE_SECONDS: f64 = 30.0;

impl DriveMode {
    fn clip_for(&self, gait: usize, source: &Source) -> Option<usize> {
        let cycles = source
            .clips
            .iter()
            .enumerate()
            .filter(|(_, (_, clip))| (0.3..LONGEST_CYCLE_SECONDS).contains(&clip.duration()));
        let named = cycles
            .filter(|(_, (name, _))| GAITS[gait].1.iter().any(|word| name.to_lowercase().contains(word)));
        // Of those that move at all, the plainest name is the plainest motion.
        let is_qualified =
            |name: &str| !GAITS[gait].1.iter().any(|word| name.to_lowercase().starts_with(word));
        let guess = named
            .min_by_key(|(_, (name, clip))| (clip.showing_order(), is_qualified(name), name.len()))
            .map(|(index, _)| index);
        self.chosen[gait].as_deref().and_then(|name| source.find_clip(name)).or(guess)
    }
}

fn settings(state: &State, shown: &Shown) -> Settings {
    state.tuning(shown).settings(shown.character().leg_length)
}

fn start(state: &State, shown: &Shown) -> Result<Drive, String> {
    // A gait is a cycle on the flat; the drive itself meets the ground.
    let mut pipeline = shown.solved.pipeline.under(&state.project.work);
    let (pipeline, source) = (&*pipeline.set_ground(Default::default()), shown.source());
    let clips: Vec<_> = (0..GAITS.len()).map_while(|gait| state.drive.clip_for(gait, source)).collect();
    if clips.len() < 2 {
        return Err("To drive, choose a looping idle and walk from this file.".to_owned());
    }
    let gaits = clips.iter().map(|&clip| Gait::new(pipeline, clip)).collect::<Result<_, _>>()?;
    Drive::new(source.character.clone(), gaits, &settings(state, shown))
}

pub(super) fn toggle(state: &mut State, shown: &Shown) {
    state.tab = TAB;
    if state.drive.session.take().is_some() {
        return state.frame_character(shown);
    }
    match start(state, shown) {
        Ok(drive) => {
            state.perform(Command::Deselect, Some(shown));
            state.clock.pause();
            state.frame_character(shown);
            state.camera.zoom(0.8);
            state.drive.session = Some(drive);
        }
        Err(error) => state.tell(Tone::Warning, error),
    }
}

pub(super) fn tab(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.label("Steer the character as in a game, with the runtime lock live in the right pane.");
    let source = shown.source();
    ui.add_enabled_ui(state.drive.session.is_none(), |ui| {
        Grid::new("gaits").show(ui, |ui| {
            for (gait, (title, _)) in GAITS.into_iter().enumerate() {
                ui.label(title);
                let current = state.drive.clip_for(gait, source).map_or("None", |clip| &source.clips[clip].0);
                let menu = ComboBox::from_id_salt(title)
                    .width(170.0)
                    .truncate()
                    .selected_text(current)
                    .show_ui(ui, |ui| {
                        for (name, _) in
                            source.clips.iter().filter(|(_, clip)| clip.duration() < LONGEST_CYCLE_SECONDS)
                        {
                            ui.selectable_value(&mut state.drive.chosen[gait], Some(name.clone()), name);
                        }
                    });
                menu.response.accessible_name(format!("{title} clip"));
                ui.end_row();
            }
        });
    });
    ui.horizontal(|ui| {
        let label = if state.drive.session.is_some() { "Stop driving" } else { "Start driving" };
        widgets::button(ui, state, Some(shown), label, Command::ToggleDrive);
        widgets::button(ui, state, Some(shown), Command::KeepDrive.label(), Command::KeepDrive);
    });
    let Some(drive) = &mut state.drive.session else { return };
    ui.weak("W or Up goes, Shift runs, A and D or Left and Right turn.");
    ui.checkbox(&mut drive.is_locking, "Lock the feet (L)");
    ui.separator();
    for parameter in
        shown.parameters.iter().filter(|it| [ROOT_SCALE, HOLD].contains(&it.key) || it.group() == "runtime")
    {
        super::setting_rows::row(ui, parameter, state, shown);
    }
}

/// Takes as many fixed steps as the time since the last frame holds.
pub(super) fn advance(ctx: &Context, state: &mut State, shown: &Shown) {
    if state.drive.session.is_none() || state.dialog.is_some() {
        return;
    }
    let (settings, has_keys) = (settings(state, shown), !ctx.text_edit_focused());
    let terrain = state.terrain(shown).clone();
    let DriveMode { session: Some(drive), owed, steps, .. } = &mut state.drive else { return };
    let steering = ctx.input(|input| {
        let is_down = |keys: [Key; 2]| {
            has_keys && !input.modifiers.command && keys.into_iter().any(|key| input.key_down(key))
        };
        *owed += input.stable_dt.min(0.25);
        drive.is_locking ^= has_keys && input.key_pressed(Key::L);
        let turn =
            f32::from(is_down([Key::A, Key::ArrowLeft])) - f32::from(is_down([Key::D, Key::ArrowRight]));
        Steering { goes: is_down([Key::W, Key::ArrowUp]), runs: input.modifiers.shift, turn }
    });
    drive.stand_on(&terrain, shown.take());
    while *owed >= STEP {
        drive.step(steering, &settings);
        (0..drive.reports.len())
            .filter(|&leg| drive.reports[leg].stepped)
            .for_each(|leg| state.footsteps.step(leg));
        (*owed, *steps) = (*owed - STEP, steps.wrapping_add(1));
    }
    ctx.request_repaint();
}

/// What stands for the playhead while driving: no position of a clip is negative.
pub(super) fn position(state: &State) -> Option<f64> {
    state.drive.session.as_ref().map(|_| -1.0 - f64::from(state.drive.steps))
}

pub(super) fn frame(drive: &Drive, picture: &Picture, shown: &Shown) -> Frame {
    let mut plain = picture.overlays;
    plain.switches().into_iter().for_each(|(_, is_on)| *is_on = false);
    let (pane, character) = (picture.pane.unwrap_or(0), shown.character());
    let mut frame = shown.original.stage.hiding(&picture.hidden_meshes).frame(
        0.0,
        &picture.camera.placed(drive.place()),
        &Overlays { body: true, props: picture.overlays.props, ..plain },
    );
    let pose = |outcome: usize| {
        character.skeleton().world_pose(&drive.outcomes[outcome].pose, drive.world_from_model())
    };
    frame.figures[0].world_from_joint = pose(pane);
    if let Some(mesh) = drive.ground.as_ref().and_then(|ground| ground.mesh()) {
        frame.floor.height = mesh.positions.iter().fold(frame.floor.height, |lowest, it| lowest.min(it.y));
        frame.terrain = Some(mesh);
    }
    if picture.with_ghost {
        frame.figures.push(
            crate::viewer::scene::Figure { world_from_joint: pose(0), ..frame.figures[0].clone() }.ghost(),
        );
    }
    for (leg, [_, trail]) in
        drive.outcomes[pane].trails.iter().enumerate().filter(|_| picture.overlays.trails)
    {
        for (index, (from, to)) in trail.iter().zip(trail.iter().skip(1)).enumerate() {
            let speed = horizontal(to.0 - from.0).length() / (STEP * character.scale());
            let age = 1.0 - index as f32 / trail.len() as f32;
            let sliding = f32::from(from.1 && to.1) * smoothstep(0.03, 0.15, speed);
            let color =
                Color::of_leg(leg).mix(Color::SLIDING, sliding).faded(1.0 - smoothstep(0.5, 1.0, age));
            frame.overlay.line(from.0, to.0, Pen::new(color, 1.5 + 2.0 * sliding));
        }
    }
    for (report, [heel, _]) in
        drive.reports.iter().zip(&drive.outcomes[1].trails).filter(|_| pane == 1 && picture.overlays.locks)
    {
        frame.overlay.lock(report.anchor.unwrap_or(report.targets.toe), report.state);
        if let Some(&(heel, _)) = heel.back().filter(|_| drive.holds_soles) {
            frame.overlay.lock(report.heel_anchor.unwrap_or(heel), report.heel_state);
        }
    }
    frame
}

pub(super) fn caption(ui: &mut Ui, rect: Rect, pane: usize, drive: &Drive) {
    let mut ui = ui
        .new_child(egui::UiBuilder::new().id_salt(("drive", pane)).max_rect(rect.shrink2([8.0, 4.0].into())));
    ui.label(
        RichText::new(if pane == 1 && drive.is_locking { "Runtime lock" } else { "No lock" })
            .color(Color32::WHITE),
    );
    if let Some(slide) = drive.outcomes[pane].slide() {
        let parts = if drive.knows_heels() { "sole" } else { "toe" };
        ui.colored_label(
            theme::slip_color(slide / 3.0),
            format!("{parts} slide {slide:.1} cm/s over the last 3 s"),
        );
    }
}
