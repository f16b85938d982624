//! A block on the floor, and ways to look at pictures of it.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use footlock::anim::{Influences, Material, Mesh, Model, SkinJoint};
use footlock::glam::{Affine3A, UVec2, Vec2, Vec3, Vec4};
use footlock::internals::render::{Gpu, Quality, Renderer, Viewport};
use footlock::internals::scene::{Camera, Figure, Frame};
use image::RgbaImage;

pub const SIZE: UVec2 = UVec2::new(480, 360);
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// A red block, 0.4 m square and 1.2 m tall, standing on its joint.
pub fn block() -> Model {
    let mut mesh = Mesh { material: Some(0), node: Some(0), ..Mesh::default() };
    mesh.skin.push(SkinJoint { joint: 0, joint_from_mesh: Affine3A::IDENTITY });
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (across, along) = normal.any_orthonormal_pair();
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| mesh.positions.len() as u32 + corner));
        for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
            let position = (normal + across * u + along * v + Vec3::Y) * Vec3::new(0.2, 0.6, 0.2);
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.uvs.push(Vec2::new(0.5, 1.0 - position.y / 1.2));
            mesh.influences.push(Influences::from_pairs([]));
        }
    }
    let base_color = Vec4::new(0.8, 0.02, 0.02, 1.0);
    let material = Material {
        name: "red".into(),
        base_color,
        texture: None,
        alpha_cutoff: None,
        wrap: Default::default(),
    };
    Model { meshes: vec![mesh], materials: vec![material], textures: Vec::new() }
}

/// `model` with one joint at each of `places`, seen from +Z.
pub fn frame_of(model: Model, places: &[Vec3]) -> Frame {
    let mut frame = Frame::new(Camera {
        target: Vec3::Y * 0.5,
        yaw: 0.0,
        pitch: 0.5,
        distance: 5.0,
        follows: false,
        is_orthographic: false,
    });
    let pose = places.iter().copied().map(Affine3A::from_translation).collect();
    frame.figures.push(Figure::new(Arc::new(model), pose));
    frame
}

pub struct Picture {
    pub pixels: RgbaImage,
    camera: Camera,
}

impl Picture {
    pub fn take(name: &str, frame: &Frame, quality: Quality) -> Self {
        let mut viewport = Viewport::new(&GPU, SIZE);
        Renderer::new(&GPU, quality).draw(frame, &mut viewport);
        let pixels = viewport.read().unwrap();
        pixels.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{quality:?}.png"))).unwrap();
        Self { pixels, camera: frame.camera }
    }

    /// The colour, from 0 to 1, where `point` appears.
    pub fn at(&self, point: Vec3) -> Vec3 {
        let pixel = self.camera.project(point, SIZE.as_vec2()).unwrap().as_uvec2();
        Vec4::from_array(self.pixels[(pixel.x, pixel.y)].0.map(f32::from)).truncate() / 255.0
    }

    /// How far the colour at `point` is toward pure red.
    pub fn redness(&self, point: Vec3) -> f32 {
        let color = self.at(point);
        color.x - color.y.max(color.z)
    }
}
