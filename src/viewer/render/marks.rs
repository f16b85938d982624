//! Turns an overlay into triangles on screen, and draws them.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use wgpu::CompareFunction::{GreaterEqual, Less};

use super::gpu::Gpu;
use super::pipeline::{Depth, Layouts, Paint, Pipeline, shader, vertex_layout};
use crate::viewer::scene::{Frame, Stroke};

/// Marks are brought this much nearer, so that one lying on the ground is not lost in it.
const DEPTH_LEAD: f32 = 1.004;

/// See `Mark` in `shaders/overlay.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    position: Vec3,
    offset: Vec2,
    shape: [f32; 4],
    color: [u8; 4],
}

const VERTICES: [Option<wgpu::VertexBufferLayout>; 1] = [vertex_layout::<Vertex>(
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x4, 3 => Unorm8x4],
)];

pub(super) struct Marks {
    hidden: wgpu::RenderPipeline,
    in_view: wgpu::RenderPipeline,
}

impl Marks {
    pub fn new(gpu: &Gpu, layouts: &Layouts, samples: u32) -> Self {
        let in_view = Pipeline {
            shader: &shader!(gpu, "overlay"),
            groups: &[&layouts.globals],
            constants: &[],
            buffers: &VERTICES,
            vertex: "mark_vertex",
            fragment: Some(("in_view", Paint::Blend)),
            depth: Depth::Test(GreaterEqual),
            cull: None,
            samples,
        };
        let hidden =
            Pipeline { fragment: Some(("hidden", Paint::Blend)), depth: Depth::Test(Less), ..in_view };
        Self { hidden: hidden.build(gpu), in_view: in_view.build(gpu) }
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, frame: &Frame, size: Vec2) {
        let clip_from_world = frame.camera.clip_from_world(size.x / size.y);
        let mut vertices = fill_vertices(frame, clip_from_world);
        let first_stroke = vertices.len() as u32;
        let quads = frame
            .overlay
            .strokes
            .iter()
            .filter_map(|stroke| stroke_quad(stroke, clip_from_world, size, frame.pixels_per_point));
        vertices.extend(quads.flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad[corner])));
        if vertices.is_empty() {
            return;
        }
        pass.set_vertex_buffer(0, gpu.buffer(&vertices, wgpu::BufferUsages::VERTEX).slice(..));
        for (pipeline, first) in [(&self.in_view, 0), (&self.hidden, first_stroke)] {
            pass.set_pipeline(pipeline);
            pass.draw(first..vertices.len() as u32, 0..1);
        }
    }
}

fn on_screen(clip: Vec4) -> Vec3 {
    (clip.xy() / clip.w).extend((clip.z / clip.w * DEPTH_LEAD).min(1.0))
}

fn fill_vertices(frame: &Frame, clip_from_world: Mat4) -> Vec<Vertex> {
    let triangles = frame.overlay.fills.iter().filter_map(|(corners, color)| {
        let clips = corners.map(|corner| clip_from_world * corner.extend(1.0));
        // Every pixel counts as the middle of a dot, and so is covered.
        let shape = [0.0, 1.0, -1.0, 0.0];
        let vertex = |clip| Vertex { position: on_screen(clip), offset: Vec2::ZERO, shape, color: color.0 };
        clips.iter().all(|clip| clip.w > clip.z).then(|| clips.map(vertex))
    });
    triangles.flatten().collect()
}

/// The corners of a rectangle that holds `stroke` on screen, unless it is out of sight.
fn stroke_quad(
    stroke: &Stroke,
    clip_from_world: Mat4,
    size: Vec2,
    pixels_per_point: f32,
) -> Option<[Vertex; 4]> {
    let [from, to] = in_front(stroke.ends.map(|end| clip_from_world * end.extend(1.0)))?.map(on_screen);
    let (radius, pixels_per_unit) = (stroke.pen.width * pixels_per_point / 2.0, size / 2.0);
    let padded = radius + 1.0;
    let edge = 1.0 + padded / pixels_per_unit;
    if from.min(to).truncate().cmpgt(edge).any() || from.max(to).truncate().cmplt(-edge).any() {
        return None;
    }
    let span = (to - from).truncate() * pixels_per_unit;
    let (along, half_length) = (span.normalize_or(Vec2::X), span.length() / 2.0);
    let hole = if stroke.hole > 0.0 { stroke.hole * pixels_per_point / 2.0 } else { -1.0 };
    Some([(from, -1.0, -1.0), (from, -1.0, 1.0), (to, 1.0, -1.0), (to, 1.0, 1.0)].map(|(end, way, side)| {
        Vertex {
            position: end + ((along * way + along.perp() * side) * padded / pixels_per_unit).extend(0.0),
            offset: Vec2::new(way * (half_length + padded), side * padded),
            shape: [half_length, radius, hole, stroke.pen.hidden_opacity],
            color: stroke.pen.color.0,
        }
    }))
}

/// The part of a line in clip space that is beyond the near plane.
fn in_front([from, to]: [Vec4; 2]) -> Option<[Vec4; 2]> {
    let (from_room, to_room) = (from.w - from.z, to.w - to.z);
    let cut = || from.lerp(to, from_room / (from_room - to_room));
    match (from_room >= 0.0, to_room >= 0.0) {
        (true, true) => Some([from, to]),
        (true, false) => Some([from, cut()]),
        (false, true) => Some([cut(), to]),
        (false, false) => None,
    }
}
