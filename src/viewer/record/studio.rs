//! Lays out the panes of a recording, aims its camera and draws its pictures.

use glam::{UVec2, Vec2, Vec3};
use image::RgbaImage;

use super::captions::{Caption, Captions};
use super::schedule::Schedule;
use super::{Film, Options, Shot};
use crate::math::horizontal;
use crate::viewer::render::{Gpu, Quality, RenderError, Renderer, Viewport};
use crate::viewer::scene::{Bounds, Camera, Overlays, Stage, View};

/// Gizmos and captions keep the size that they have in a pane this many pixels across its diagonal.
const REFERENCE_DIAGONAL: f32 = 760.0;
/// Pixels that a caption takes from the top of a small pane.
const CAPTION_HEIGHT: f32 = 46.0;

struct Pane {
    label: String,
    stage: Stage,
    origin: UVec2,
    viewport: Viewport,
}

enum Aim {
    Fixed(Camera),
    /// A still camera, which is aimed at the last pane.
    AsInWindow(Camera),
    AtFoot(usize),
}

pub(super) struct Studio {
    renderer: Renderer,
    canvas: Viewport,
    captions: Captions,
    panes: Vec<Pane>,
    ghost: Option<Stage>,
    aim: Aim,
    overlays: Overlays,
    range: [f64; 2],
    pixels_per_point: f32,
}

impl Studio {
    pub fn new(
        film: &Film,
        options: &Options,
        size: UVec2,
        schedule: &Schedule,
    ) -> Result<Self, RenderError> {
        let gpu = Gpu::headless()?;
        let usual_quality = match Quality::for_adapter(&gpu.device.adapter_info()) {
            Quality::Low => Quality::Medium,
            quality => quality,
        };
        let first = Stage::new(film.panes[0].1.clone());
        let grid = grid(film.panes.len() as u32, size, options.shot);
        let pane = |(index, (label, bake)): (u32, &(String, _))| {
            let cell = UVec2::new(index % grid.x, index / grid.x);
            let (origin, end) = (size * cell / grid, size * (cell + 1) / grid);
            Pane {
                label: label.clone(),
                stage: first.with_bake(Clone::clone(bake)).hiding(&film.hidden_meshes),
                origin,
                viewport: Viewport::new(&gpu, end - origin),
            }
        };
        let pane_size = size.as_vec2() / grid.as_vec2();
        let pixels_per_point = (pane_size.length() / REFERENCE_DIAGONAL).max(0.7);
        Ok(Self {
            renderer: Renderer::new(&gpu, options.quality.unwrap_or(usual_quality)),
            canvas: Viewport::new(&gpu, size),
            captions: Captions::new(&gpu, options, pixels_per_point),
            panes: std::iter::zip(0.., &film.panes).map(pane).collect(),
            ghost: film.ghost.clone().map(|bake| first.with_bake(bake).hiding(&film.hidden_meshes)),
            aim: aim(&first, film, options, schedule, pane_size),
            overlays: film.overlays,
            range: schedule.range,
            pixels_per_point,
        })
    }

    /// The picture at a playback position of the first pane.
    pub fn picture(&mut self, frame: f64) -> Result<RgbaImage, RenderError> {
        let frame_time = self.panes[0].stage.bake().clip.frame_time;
        let own = |stage: &Stage, frame: f64| frame * (frame_time / stage.bake().clip.frame_time);
        let result = self.panes[self.panes.len() - 1].stage.clone();
        for pane in &mut self.panes {
            // A rebuilt root may be metres from the original's, so a close view is aimed at each pane's own feet.
            let camera = match self.aim {
                Aim::Fixed(camera) => camera,
                Aim::AsInWindow(camera) => {
                    let start = |stage: &Stage| stage.subject(own(stage, self.range[0]));
                    Camera { target: camera.target + start(&pane.stage) - start(&result), ..camera }
                }
                Aim::AtFoot(leg) => pane.stage.close_up_in_flight(leg, own(&pane.stage, frame)),
            };
            let mut scene = pane.stage.frame(own(&pane.stage, frame), &camera, &self.overlays);
            scene.figures.extend(self.ghost.iter().map(|ghost| ghost.figure(own(ghost, frame)).ghost()));
            scene.pixels_per_point = self.pixels_per_point;
            self.renderer.draw(&scene, &mut pane.viewport);
            self.canvas.paste(&pane.viewport, pane.origin);
        }
        let captions = self.panes.iter().map(|pane| Caption {
            label: &pane.label,
            bake: pane.stage.bake(),
            corners: [pane.origin, pane.origin + pane.viewport.size()],
            frame: own(&pane.stage, frame),
            range: self.range.map(|frame| own(&pane.stage, frame)),
        });
        self.captions.paint(&self.canvas, &captions.collect::<Vec<_>>());
        self.canvas.read()
    }
}

/// The columns and rows that show `count` panes largest, and leave no cell empty.
fn grid(count: u32, size: UVec2, shot: Shot) -> UVec2 {
    let subject = Vec2::new(if shot == Shot::Still { 2.5 } else { 0.8 }, 1.0);
    let fit = |grid: &UVec2| (size.as_vec2() / grid.as_vec2() / subject).min_element();
    let grids = (1..=count)
        .filter(|&columns| count.is_multiple_of(columns))
        .map(|columns| UVec2::new(columns, count / columns));
    grids.max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or(UVec2::ONE)
}

fn aim(stage: &Stage, film: &Film, options: &Options, schedule: &Schedule, pane_size: Vec2) -> Aim {
    let (start, aspect) = (schedule.frame(0), pane_size.x / pane_size.y);
    let following = |view| {
        let mut camera = stage.camera(view, start, aspect);
        camera.set_view(view, course(stage, [start, schedule.frame(schedule.count - 1)]));
        // A caption keeps its size in a small pane, where it would otherwise cover the head.
        let covered = if options.captions { (CAPTION_HEIGHT / pane_size.y).min(0.25) } else { 0.0 };
        let height = camera.visible_height();
        camera.target += Vec3::Y * 0.35 * covered * height;
        camera.zoom(1.0 - covered - if options.contact_strip { 0.04 } else { 0.0 });
        camera
    };
    Aim::Fixed(match options.shot {
        Shot::Window => match film.camera {
            Some(camera) if !camera.follows => return Aim::AsInWindow(camera),
            camera => camera.unwrap_or_else(|| following(View::ThreeQuarter)),
        },
        Shot::Follow => following(View::ThreeQuarter),
        Shot::Side => following(View::Side),
        Shot::Front => following(View::Front),
        Shot::Top => following(View::Top),
        Shot::Foot => return Aim::AtFoot(stage.bake().report.contacts.first().map_or(0, |worst| worst.leg)),
        Shot::Still => whole_range(stage, schedule.range, aspect, options),
    })
}

/// The way that the character travels over `range`, or else the way that it faces.
fn course(stage: &Stage, [from, to]: [f64; 2]) -> Vec3 {
    let (travel, facing) =
        (horizontal(stage.subject(to) - stage.subject(from)), stage.facing(from.midpoint(to)));
    let goes_forward = travel.dot(facing) > stage.bake().take.character.leg_length;
    if goes_forward { travel } else { stage.facing(from) }
}

fn whole_range(stage: &Stage, [from, to]: [f64; 2], aspect: f32, options: &Options) -> Camera {
    const SAMPLES: u32 = 32;
    let mut camera = Camera::default();
    camera.set_view(View::Side, course(stage, [from, to]));
    // Fitted in the camera's own level axes, as a box around a diagonal walk is mostly empty.
    let turn = glam::Quat::from_rotation_y(std::mem::take(&mut camera.yaw));
    let frames = (0..=SAMPLES).map(|sample| from + (to - from) * f64::from(sample) / f64::from(SAMPLES));
    let corners =
        frames.flat_map(|frame| stage.bounds(frame).corners()).map(|corner| turn.inverse() * corner);
    camera.pitch = 0.33;
    let mut bounds = Bounds::around(corners).unwrap_or(stage.bounds(from));
    let height = bounds.size().y;
    let room = |is_shown: bool| if is_shown { 0.16 * height } else { 0.0 };
    (bounds.max.y, bounds.min.y) =
        (bounds.max.y + room(options.captions), bounds.min.y - room(options.contact_strip));
    camera.fit(bounds, aspect);
    camera.zoom(0.98);
    Camera { target: turn * camera.target, yaw: turn.to_euler(glam::EulerRot::YXZ).0, ..camera }
}
