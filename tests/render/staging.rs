//! Bakes as the window and recordings show them.

use crate::block::{Picture, SIZE};
use crate::demo::bake;
use footlock::anim::Part;
use footlock::glam::{Vec2, Vec3};
use footlock::internals::render::Quality;
use footlock::internals::scene::{Overlays, Stage, View};
use footlock::settings::Method;
use image::RgbaImage;

pub fn red_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] > 190 && pixel[1] < 100 && pixel[2] > 30).count()
}

#[test]
fn sliding_shows_red_and_a_fix_does_not() {
    let red = |method: Method| {
        let stage = Stage::new(bake("Walk", 1.25, method));
        let frame = stage.frame(104.0, &stage.close_up(0, 100.0), &Overlays::default());
        red_pixels(&Picture::take(method.name(), &frame, Quality::Low).pixels)
    };
    assert!(red(Method::None) > 300, "{}", red(Method::None));
    assert_eq!(red(Method::Offline), 0);
}

#[test]
fn every_switch_changes_the_picture() {
    let stage = Stage::new(crate::terrain::bake_on("Carry", "stairs", Method::Runtime));
    let camera = stage.camera(View::Side, 30.0, 4.0 / 3.0);
    let picture = |name, overlays: &Overlays| {
        Picture::take(name, &stage.frame(50.0, &camera, overlays), Quality::Low).pixels
    };
    let usual = picture("overlays", &Overlays::default());
    for (index, key) in Overlays::KEYS.iter().enumerate() {
        let mut overlays = Overlays::default();
        *overlays.switches()[index].1 ^= true;
        assert!(picture(key, &overlays) != usual, "{key}");
    }
}

#[test]
fn a_following_camera_keeps_the_body_in_view_and_does_not_sway() {
    for clip in ["Walk", "Run", "TurnAndStop"] {
        let stage = Stage::new(bake(clip, 1.0, Method::None));
        for view in [View::ThreeQuarter, View::Side, View::Front, View::Top] {
            let camera = stage.camera(view, 0.0, 4.0 / 3.0);
            for frame in (0..700).step_by(13).map(f64::from) {
                let joints = std::iter::zip(
                    stage.bake().world_pose(frame),
                    &stage.bake().take.character.skeleton().joints,
                );
                for (joint, _) in joints.filter(|(_, joint)| joint.is_bone) {
                    let seen = camera
                        .placed(stage.subject(frame))
                        .project(joint.translation.into(), SIZE.as_vec2())
                        .unwrap();
                    assert!(
                        seen.cmpgt(Vec2::ZERO).all() && seen.cmplt(SIZE.as_vec2()).all(),
                        "{clip}, {view:?}, {frame}"
                    );
                }
            }
        }
    }
    let stage = Stage::new(bake("Walk", 1.0, Method::None));
    for frame in 200..330 {
        let step = stage.subject(f64::from(frame + 1)) - stage.subject(f64::from(frame));
        assert!(step.distance(Vec3::Z * 1.2 / 60.0) < 0.0005, "{frame}: {step}");
    }
}

#[test]
fn footprints_lie_under_the_toes_in_later_passes_of_a_loop() {
    let stage = Stage::new(bake("Walk", 1.0, Method::None));
    let frame = 3.0 * 264.0 + 20.0;
    let toe = stage.bake().lock_at(0, frame).animated_toe.with_y(0.0);
    let footprints = stage.footprints(frame);
    assert!(footprints.len() >= 7, "{}", footprints.len());
    assert_eq!(footprints.iter().filter(|footprint| footprint.ball.distance(toe) < 0.002).count(), 1);
}

#[test]
fn a_dragged_target_takes_the_toe_with_it() {
    let stage = Stage::new(bake("Idle", 1.0, Method::None));
    let target = stage.bake().lock_at(0, 0.0).animated_toe + Vec3::new(0.05, 0.2, 0.15);
    let frame = stage.dragged_frame(0.0, (0, target), &stage.close_up(0, 0.0), &Overlays::default());
    let toe = stage.bake().take.character.rig().legs[0].toe.unwrap();
    assert!(target.distance(frame.figures[0].world_from_joint[toe].translation.into()) < 0.001);
}

#[test]
fn footprints_show_which_part_is_down() {
    let mut walk = footlock::Pipeline::from_document(footlock::demo::open()).unwrap();
    let fixed = walk.choose_clip("Walk").unwrap().set_method(Method::None).fix().unwrap();
    let stage = Stage::new(fixed.bakes()[0].clone().into());
    let [heel, toe] = Part::SOLE.map(|part| stage.bake().take.footing.contacts[part].legs[0][1]);
    let down = |frame: usize| -> Vec<_> {
        let prints = stage.footprints(frame as f64).into_iter();
        prints.filter(|print| print.is_down && print.contact.leg == 0).collect()
    };
    let parts = |frame: usize| down(frame).iter().map(|print| print.contact.part).collect::<Vec<_>>();
    assert_eq!(
        [heel.start, toe.start, toe.end, toe.end + 1].map(parts),
        [&[Part::Heel][..], &Part::SOLE, &[Part::Toe], &[]]
    );
    let flat = down(toe.start);
    assert!((0.13..0.2).contains(&(flat[1].ball.z - flat[0].ball.z)), "{flat:?}");
}

#[test]
fn a_level_view_has_a_floor_line_and_from_the_top_the_feet_show_through_the_body() {
    let stage = Stage::new(bake("Idle", 1.0, Method::None));
    let mut plain = Overlays::default();
    plain.switches().into_iter().for_each(|(_, is_on)| *is_on = false);
    let picture = |name: &str, view: View, overlays: Overlays| {
        let mut camera = stage.camera(view, 0.0, 1.3);
        camera.square_on(view, Vec3::Z);
        Picture::take(name, &stage.frame(0.0, &camera, &Overlays { body: true, ..overlays }), Quality::High)
    };
    let side = picture("square-side", View::Side, plain);
    let darkest = |height: f32| {
        (-2..=2).map(|by| side.at(Vec3::new(0.0, height + 0.004 * by as f32, 0.65)).y).fold(1.0, f32::min)
    };
    assert!(darkest(0.0) < 0.6 && darkest(0.1) > 0.85, "{} and {}", darkest(0.0), darkest(0.1));

    let foot = stage.bake().tracks.legs[0][0];
    for dark in [false, true] {
        let top = picture(
            if dark { "square-top-dark" } else { "square-top" },
            View::Top,
            Overlays { dark, ..plain },
        );
        let (shoe, floor) = (top.at(foot.toe.lerp(foot.ankle, 0.4)), top.at(Vec3::new(0.1, 0.0, 0.6)));
        assert!(shoe.x - shoe.z > 0.25 && shoe.distance(floor) > 0.35, "{shoe} on {floor}");
        assert_eq!(floor.y < 0.4, dark, "{floor}");
    }
}
