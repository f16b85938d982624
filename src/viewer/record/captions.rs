//! Text and the contact strip, painted over a recording's panes with egui.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, pos2, vec2};
use glam::UVec2;

use super::Options;
use crate::bake::Bake;
use crate::math::smoothstep;
use crate::measure::{Figure, FlawKind};
use crate::viewer::render::{Gpu, Viewport};
use crate::viewer::scene::Color;

const PLATE: Color32 = Color32::from_rgb(32, 35, 42);
const QUIET_TEXT: Color32 = Color32::from_rgb(196, 202, 212);
const MARGIN: f32 = 10.0;
/// Of a leg: a bar for its heel over one for its toe.
const LANE_HEIGHT: f32 = 15.0;
const BAR_HEIGHT: f32 = 5.5;

/// What is said of one pane.
pub(super) struct Caption<'a> {
    pub label: &'a str,
    pub bake: &'a Bake,
    /// In pixels.
    pub corners: [UVec2; 2],
    pub frame: f64,
    pub range: [f64; 2],
}

pub(super) struct Captions {
    gpu: Gpu,
    context: egui::Context,
    renderer: egui_wgpu::Renderer,
    options: Options,
    pixels_per_point: f32,
}

impl Captions {
    pub fn new(gpu: &Gpu, options: &Options, pixels_per_point: f32) -> Self {
        let context = egui::Context::default();
        context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
        let renderer = egui_wgpu::Renderer::new(
            &gpu.device,
            wgpu::TextureFormat::Rgba8Unorm,
            egui_wgpu::RendererOptions::PREDICTABLE,
        );
        Self { gpu: gpu.clone(), context, renderer, options: *options, pixels_per_point }
    }

    pub fn paint(&mut self, canvas: &Viewport, captions: &[Caption]) {
        let point = |pixel: UVec2| pos2(pixel.x as f32, pixel.y as f32) / self.pixels_per_point;
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), point(canvas.size()))),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(self.pixels_per_point);
        let output = self.context.run_ui(input, |ui| {
            for caption in captions {
                let pane = Rect::from_min_max(point(caption.corners[0]), point(caption.corners[1]));
                let painter = ui.painter().with_clip_rect(pane);
                if self.options.captions {
                    heading(&painter, pane, caption);
                }
                if self.options.contact_strip {
                    contact_strip(&painter, pane, caption);
                }
                if pane.left() > 0.0 {
                    painter.vline(pane.left(), pane.y_range(), Stroke::new(4.0, PLATE));
                }
                if pane.top() > 0.0 {
                    painter.hline(pane.x_range(), pane.top(), Stroke::new(4.0, PLATE));
                }
            }
        });
        self.submit(canvas, output);
    }

    fn submit(&mut self, canvas: &Viewport, mut output: egui::FullOutput) {
        let Gpu { device, queue } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                self.renderer.update_texture(device, queue, id, &delta);
            }
        }
        let pixels_per_point = output.pixels_per_point;
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: canvas.size().into(), pixels_per_point };
        let meshes = self.context.tessellate(output.shapes, pixels_per_point);
        let mut commands = device.create_command_encoder(&Default::default());
        self.renderer.update_buffers(device, queue, &mut commands, &meshes, &screen);
        self.renderer.render(&mut canvas.paint_over(&mut commands), &meshes, &screen);
        queue.submit([commands.finish()]);
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}

fn heading(painter: &Painter, pane: Rect, caption: &Caption) {
    const ROOM_FOR_SLIP: f32 = 490.0;
    let bake = caption.bake;
    let figures = match bake.report.get(Figure::SoleSlide).zip(bake.report.get(Figure::SoleSlip)) {
        Some((slide, slip)) => {
            let change = bake.report.get(Figure::PoseChange).map(|it| format!("pose change {it:.0} cm   "));
            // A narrow pane keeps the gain and the harm.
            let slip = if pane.width() > ROOM_FOR_SLIP {
                format!("sole slip {slip:.1} cm   ")
            } else {
                String::new()
            };
            format!("sole slide {slide:.1} cm/s   {slip}{}", change.unwrap_or_default())
        }
        None => format!("{}: ", bake.why_unmeasured()),
    };
    let provoked = match bake.settings.motion.root_scale {
        1.0 => String::new(),
        scale => format!(", root × {scale:.2}"),
    };
    let title = painter.layout_no_wrap(
        format!("{}{provoked}", caption.label),
        FontId::proportional(19.0),
        Color32::WHITE,
    );
    let mut line = egui::text::LayoutJob::default();
    for (text, color) in
        [(&*figures, QUIET_TEXT), (bake.report.verdict.name(), Color::of_verdict(bake.report.verdict).into())]
    {
        line.append(text, 0.0, egui::TextFormat::simple(FontId::proportional(15.0), color));
    }
    let figures = painter.layout_job(line);
    // A wide pane has no height to spare.
    let is_one_line = pane.aspect_ratio() > 2.0;
    let offset = if is_one_line { vec2(title.size().x + 12.0, 3.0) } else { vec2(0.0, title.size().y + 1.0) };
    let padding = vec2(10.0, if is_one_line { 3.0 } else { 6.0 });
    let inset = if is_one_line { 0.5 * MARGIN } else { MARGIN };
    let plate = Rect::from_min_size(
        pane.min + vec2(inset, inset),
        title.size().max(offset + figures.size()) + 2.0 * padding,
    );
    painter.rect_filled(plate, 6.0, PLATE);
    painter.galley(plate.min + padding + offset, figures, QUIET_TEXT);
    painter.galley(plate.min + padding, title, Color32::WHITE);
}

/// A lane for each leg, with bars in its own hue while its heel and its toe bear weight, underlined red where they slip.
fn contact_strip(painter: &Painter, pane: Rect, caption: &Caption) {
    let (bake, legs) = (caption.bake, &caption.bake.take.character.rig().legs);
    if legs.is_empty() {
        return;
    }
    // A still of one frame shows a second either side of it.
    let pad = if caption.range[0] == caption.range[1] { bake.clip.fps() } else { 0.0 };
    let (from, to) = (caption.range[0] - pad, caption.range[1] + pad);
    let plate = pane.with_min_y(pane.bottom() - LANE_HEIGHT * legs.len() as f32 - 8.0);
    painter.rect_filled(plate, 0.0, PLATE);
    let lanes = plate.shrink2(vec2(MARGIN, 4.0)).with_min_x(plate.left() + 28.0);
    let x = |frame: f64| lanes.left() + lanes.width() * ((frame - from) / (to - from)).clamp(0.0, 1.0) as f32;
    let middle = |leg: usize| lanes.top() + LANE_HEIGHT * (leg as f32 + 0.5);
    for (leg, joints) in legs.iter().enumerate() {
        let initials: String =
            joints.name.split(['_', ' ', '-']).filter_map(|word| word.chars().next()).collect();
        let place = pos2(plate.left() + 15.0, middle(leg));
        painter.text(
            place,
            Align2::CENTER_CENTER,
            initials.to_uppercase(),
            FontId::proportional(11.0),
            QUIET_TEXT,
        );
    }
    let period = bake.tracks.cycle.map_or(0.0, |cycle| cycle.period as f64);
    let passes = if period > 0.0 { (from / period).floor() as i64 - 1..=(to / period) as i64 } else { 0..=0 };
    for offset in passes.take(pane.width() as usize).map(|pass| pass as f64 * period) {
        for contact in &bake.report.sole_slips {
            let (left, right) =
                (x(contact.start as f64 + offset - 0.5), x(contact.end as f64 + offset + 0.5));
            let top = middle(contact.leg) + if contact.part.is_toe() { 0.5 } else { -0.5 - BAR_HEIGHT };
            let bar = Rect::from_x_y_ranges(left..=right, top..=top + BAR_HEIGHT);
            if left < right {
                let slipping =
                    smoothstep(0.5, 1.0, contact.slip / FlawKind::Slip.limit(bake.take.character.scale()));
                painter.rect_filled(bar, 0.0, Color::of_leg(contact.leg));
                painter.rect_filled(bar.with_min_y(bar.center().y), 0.0, Color::SLIDING.faded(slipping));
            }
        }
    }
    painter.vline(x(caption.frame), plate.y_range(), Stroke::new(2.0, Color32::WHITE));
}
