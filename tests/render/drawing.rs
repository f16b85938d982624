use std::sync::Arc;

use footlock::anim::{Influences, MorphTarget, SkinJoint, Texture};
use footlock::glam::{Affine3A, UVec2, Vec3, Vec4};
use footlock::ground::GroundMesh;
use footlock::internals::render::{Quality, Renderer, Viewport};
use footlock::internals::scene::{Color, Frame, Pen};

use crate::block::{GPU, Picture, block, frame_of};

const FACE: Vec3 = Vec3::new(0.0, 0.6, 0.2);
const QUALITIES: [Quality; 3] = [Quality::Low, Quality::Medium, Quality::High];

/// The light on `point` with the figures of `frame`, as a share of the light without them.
fn light_left(name: &str, frame: &Frame, quality: Quality) -> impl Fn(Vec3) -> f32 + use<> {
    let with = Picture::take(name, frame, quality);
    let without =
        Picture::take(&format!("{name}-bare"), &Frame { figures: Vec::new(), ..frame.clone() }, quality);
    move |point| with.at(point).x / without.at(point).x
}

#[test]
fn a_figure_casts_a_shadow_and_darkens_the_floor_that_it_touches() {
    let (in_shadow, by_the_base) = (Vec3::new(-0.55, 0.0, -0.3), Vec3::new(0.05, 0.0, 0.215));
    for quality in QUALITIES {
        let standing = light_left("standing", &frame_of(block(), &[Vec3::ZERO]), quality);
        assert!(standing(in_shadow) < 0.75, "{quality:?}: {}", standing(in_shadow));
        assert!(standing(by_the_base) < 0.88, "{quality:?}: {}", standing(by_the_base));
        assert!(standing(Vec3::new(0.9, 0.0, 0.6)) > 0.99, "{quality:?}");
    }
    let floating = light_left("floating", &frame_of(block(), &[Vec3::Y * 0.3]), Quality::Low);
    assert!(floating(by_the_base) > 0.95, "{}", floating(by_the_base));
}

#[test]
fn all_eight_influences_move_a_vertex() {
    let mut model = block();
    let mesh = &mut model.meshes[0];
    mesh.skin = (0..300).map(|joint| SkinJoint { joint, joint_from_mesh: Affine3A::IDENTITY }).collect();
    mesh.influences.fill(Influences::from_pairs((292..300).map(|joint| (joint, 1.0))));
    let mut places = [Vec3::ZERO; 300];
    places[299] = Vec3::X * 8.0;
    let picture = Picture::take("influences", &frame_of(model, &places), Quality::Low);
    assert!(picture.redness(FACE + Vec3::X) > 0.3 && picture.redness(FACE) < 0.05);
}

#[test]
fn morph_weights_move_vertices() {
    let mut model = block();
    let positions = vec![Vec3::X * 2.0; model.meshes[0].positions.len()];
    model.meshes[0].morph_targets.push(MorphTarget { positions, normals: Vec::new(), rest_weight: -0.5 });
    let mut frame = frame_of(model, &[Vec3::ZERO]);
    assert!(Picture::take("morph-rest", &frame, Quality::Low).redness(FACE - Vec3::X) > 0.3);
    frame.figures[0].morph_weights.push((0, vec![0.5]));
    assert!(Picture::take("morph", &frame, Quality::Low).redness(FACE + Vec3::X) > 0.3);
}

#[test]
fn a_texture_colours_a_mesh_and_cuts_holes_in_it() {
    let mut model = block();
    let rows = [[0, 0, 255, 255], [0, 0, 255, 255], [255, 0, 0, 0], [255, 0, 0, 0]];
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(1, 4, rows.concat())
        .unwrap()
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    model.textures.push(Texture { file: png.into_inner().into() });
    let material = &mut model.materials[0];
    (material.base_color, material.texture, material.alpha_cutoff) = (Vec4::ONE, Some(0), Some(0.5));
    let picture = Picture::take("texture", &frame_of(model, &[Vec3::ZERO]), Quality::Low);
    assert!(picture.redness(FACE.with_y(0.9)) < -0.3, "the top is blue");
    assert!(picture.redness(FACE.with_y(0.3)).abs() < 0.1, "the floor shows through the bottom");
}

#[test]
fn a_mesh_looks_the_same_inside_out_or_mirrored() {
    let plain = Picture::take("plain", &frame_of(block(), &[Vec3::ZERO]), Quality::Medium);
    let mut inverted = block();
    inverted.meshes[0].indices.reverse();
    inverted.meshes[0].normals.iter_mut().for_each(|normal| *normal = -*normal);
    let mut mirrored = frame_of(block(), &[Vec3::ZERO]);
    mirrored.figures[0].world_from_joint[0] = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    for (name, frame) in [("inverted", frame_of(inverted, &[Vec3::ZERO])), ("mirrored", mirrored)] {
        let picture = Picture::take(name, &frame, Quality::Medium);
        for point in [FACE, Vec3::Y * 1.2] {
            assert!(picture.at(point).distance(plain.at(point)) < 0.02, "{name} at {point}");
        }
    }
}

#[test]
fn a_ghost_is_grey_and_casts_no_shadow() {
    let mut frame = frame_of(block(), &[Vec3::ZERO]);
    frame.figures[0].is_ghost = true;
    let light = light_left("ghost", &frame, Quality::Low);
    assert!((0.6..0.95).contains(&light(FACE)), "{}", light(FACE));
    assert!(light(Vec3::new(-0.55, 0.0, -0.3)) > 0.99);
}

#[test]
fn gizmos_show_through_a_mesh_as_far_as_their_pens_say() {
    let green = Pen::new(Color::rgb(0, 255, 0), 6.0);
    let mut frame = frame_of(block(), &[Vec3::ZERO]);
    frame.overlay.dot(Vec3::Y * 0.9, green);
    frame.overlay.line(Vec3::new(-1.0, 0.5, 0.0), Vec3::new(1.0, 0.5, 0.0), green.behind_meshes(0.0));
    // This one passes behind the camera.
    frame.overlay.line(Vec3::new(0.7, 0.0, 0.0), Vec3::new(0.7, 0.0, 50.0), green);
    for quality in QUALITIES {
        let picture = Picture::take("gizmos", &frame, quality);
        assert_eq!(picture.at(Vec3::Y * 0.9), Vec3::Y);
        assert_eq!(picture.at(Vec3::new(0.8, 0.5, 0.0)), Vec3::Y);
        assert_eq!(picture.at(Vec3::new(0.7, 0.0, 0.8)), Vec3::Y);
        assert!(picture.redness(Vec3::Y * 0.5) > 0.3);
    }
}

#[test]
fn slanted_edges_are_smoothed_at_every_quality() {
    let mut frame = frame_of(block(), &[Vec3::ZERO]);
    frame.figures[0].world_from_joint[0] = Affine3A::from_rotation_z(-0.3);
    for quality in QUALITIES {
        let picture = Picture::take("edges", &frame, quality);
        // The block's green is under 60 and the floor's over 130, in shadow too.
        let is_between = |pixel: &&image::Rgba<u8>| (80..160).contains(&pixel[1]) && pixel[0] > pixel[1] + 20;
        let mixed = picture.pixels.pixels().filter(is_between).count();
        assert!(mixed > 100, "{quality:?}: {mixed}");
    }
}

#[test]
fn terrain_hides_the_floor_and_takes_the_shadow() {
    let corners = [(-1.5, -1.5), (1.5, -1.5), (1.5, 0.7), (-1.5, 0.7)];
    let positions = corners.into_iter().map(|(x, z)| Vec3::new(x, 0.5, z)).collect();
    let mut frame = frame_of(block(), &[Vec3::Y * 0.5]);
    frame.terrain = Some(Arc::new(GroundMesh { positions, triangles: vec![[0, 1, 2], [0, 2, 3]] }));
    let light = light_left("terrain", &frame, Quality::Medium);
    assert!(light(Vec3::new(-0.55, 0.5, -0.3)) < 0.75);
    assert!(light(Vec3::new(0.05, 0.5, 0.215)) < 0.88);
}

#[test]
fn a_broken_pose_or_an_empty_viewport_draws_without_a_panic() {
    let mut renderer = Renderer::new(&GPU, Quality::Low);
    for (size, place) in [(UVec2::ZERO, Vec3::ZERO), (UVec2::new(65, 3), Vec3::NAN)] {
        let mut viewport = Viewport::new(&GPU, size);
        renderer.draw(&frame_of(block(), &[place]), &mut viewport);
        assert_eq!(UVec2::from(viewport.read().unwrap().dimensions()), size.max(UVec2::ONE));
    }
}
