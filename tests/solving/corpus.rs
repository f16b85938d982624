//! Real captures and game cycles.

use crate::assert_under;
use crate::subject::{OURS, Subject, figure};
use footlock::anim::{ContactMark, Part};
use footlock::measure::Figure;
use footlock::settings::Method;

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_generated_walk_comes_out_planted() {
    let subject = Subject::corpus("bvh/style_transfer_raw.bvh", "");
    let (fixed, dt) = (subject.bake(Method::Offline), subject.clip().frame_time);
    let stances = [("left", 21, 37), ("left", 61, 79), ("right", 0, 17), ("right", 42, 57)];
    let marks = stances.map(|(foot, start, end)| ContactMark {
        foot: foot.into(),
        start: f64::from(start) * dt,
        end: f64::from(end) * dt,
        intended: false,
        part: Part::Toe,
        ..Default::default()
    });
    let judged = subject.with_clip(fixed.export_clip()).given(marks.to_vec()).bake(Method::None);
    assert_under!(figure(&judged, Figure::Slide) / judged.take.character.scale(), 2.0);
    assert_under!(figure(&judged, Figure::Slip95) / judged.take.character.scale(), 1.2);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_run_at_30_hz_has_its_five_contacts() {
    let take = Subject::corpus("bvh/accad_run.bvh", "").take();
    assert_eq!(take.footing.contacts[Part::Toe].count(), 5);
    assert!(
        [(0, 2), (0, 21), (0, 41), (1, 12), (1, 31)]
            .iter()
            .all(|&(leg, frame)| take.footing.planted[Part::Toe][leg][frame])
    );
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn keyed_cycles_are_given_travel_and_contacts_on_every_foot() {
    for (file, clip) in [
        ("gltf/cesium_man.glb", ""),
        ("gltf/kaykit_mage.glb", "Running_A"),
        ("gltf/kaykit_mage.glb", "Running_Strafe_Left"),
        ("gltf/kaykit_mage.glb", "Walking_Backwards"),
        ("gltf/mannequiny.glb", "run"),
        ("gltf/mesh2motion_ue_rig.glb", "Run Anime"),
        ("gltf/quaternius_def_rig.glb", "Sprint_Loop"),
        ("gltf/quaternius_def_rig.glb", "Walk_Loop"),
        ("gltf/robot_expressive.glb", "Running"),
        ("gltf/fox/fox.gltf", "Walk"),
        ("fbx/kenney_character.fbx", ""),
    ] {
        let bake = Subject::corpus(file, clip).set("motion.root_scale", 1.25).bake(Method::Offline);
        assert!(bake.take.in_place() && bake.take.loops(), "{file} {clip}");
        assert!(
            bake.take.footing.contacts[Part::Toe].legs.iter().all(|contacts| !contacts.is_empty()),
            "{file} {clip}"
        );
        assert_under!(figure(&bake, Figure::Slip95) / bake.take.character.scale(), 0.5, (file, clip));
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn rungs_are_contacts_at_their_own_heights() {
    let bake = Subject::corpus("bvh/cmu_01_03_climb.bvh", "").bake(Method::Offline);
    assert!(bake.report.contacts.iter().filter(|contact| contact.landing.y > 0.3).count() >= 4);
    assert_under!(figure(&bake, Figure::OffFloor), 0.1);
    assert_under!(figure(&bake, Figure::PelvisPop), 0.3);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn no_fix_pushes_a_foot_further_into_the_floor() {
    for (file, clip) in [
        ("bvh/cmu_12_01_walk.bvh", ""),
        ("bvh/accad_run_to_walk.bvh", ""),
        ("bvh/cmu_05_20_dance.bvh", ""),
        ("bvh/style_transfer_raw.bvh", ""),
        ("bvh/cmu_daz_02_02_walk.bvh", ""),
        // Squashed bones, feet upside down, and feet on their sides.
        ("gltf/mannequiny.glb", "run"),
        ("gltf/mesh2motion_ue_rig.glb", "Crawl RM"),
        ("gltf/kaykit_mage.glb", "Lie_StandUp"),
    ] {
        for (scale, method) in
            [0.75, 1.25].into_iter().flat_map(|scale| Method::ALL.map(|method| (scale, method)))
        {
            let subject = Subject::corpus(file, clip).set("article_offline.iterations", 300.0);
            let subject = subject.set("motion.root_scale", scale);
            // A sole that is held is put on the floor, which may lower an ankle that stood too high.
            if OURS.contains(&method) {
                let [before, after] =
                    [Method::None, method].map(|method| figure(&subject.bake(method), Figure::SoleSink));
                assert_under!(after, before + 0.5, (file, method));
            }
            let bake = subject.set("hold.part", 1.0).bake(method);
            for (leg, foot) in bake.take.character.feet.iter().enumerate() {
                for (frame, (before, after)) in
                    bake.take.tracks.legs[leg].iter().zip(&bake.tracks.legs[leg]).enumerate()
                {
                    let depth = |point: footlock::glam::Vec3, height: f32| {
                        (bake.take.footing.floor.height_at(before.toe) + height - point.y).max(0.0)
                    };
                    assert_under!(
                        depth(after.ankle, foot.ankle_height),
                        depth(before.ankle, foot.ankle_height) + 0.001,
                        (file, method, frame)
                    );
                    assert_under!(
                        depth(after.toe_end, foot.toe_end_height),
                        depth(before.toe_end, foot.toe_end_height) + 0.001,
                        (file, method, frame)
                    );
                }
            }
        }
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn kicks_lunges_and_glides_are_not_nailed_down() {
    for (file, clip) in [
        ("quaternius_def_rig", "Swim_Idle_Loop"),
        ("quaternius_def_rig", "Sword_Attack"),
        ("mannequiny", "dash"),
    ] {
        let subject = Subject::corpus(&format!("gltf/{file}.glb"), clip);
        assert_under!(
            crate::subject::furthest_apart(&subject.bake(Method::None), &subject.bake(Method::Offline)),
            0.2,
            clip
        );
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn runtime_adds_no_slip_to_quick_steps_and_dead_stops() {
    for (file, clip) in [
        ("gltf/quaternius_def_rig.glb", "Sword_Attack"),
        ("gltf/quaternius_def_rig.glb", "Sword_Attack_RM"),
        ("gltf/mannequiny.glb", "fight_kick"),
        ("gltf/mannequiny.glb", "fight_punch"),
        ("gltf/kaykit_mage.glb", "Hit_B"),
        ("fbx/pab_locomotions.fbx", "run"),
    ] {
        assert_under!(figure(&Subject::corpus(file, clip).bake(Method::Runtime), Figure::Slip95), 2.0, clip);
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn the_lift_off_of_a_cleanly_keyed_toe_is_no_part_of_its_contact() {
    let planted = &Subject::corpus("fbx/pab_walk.fbx", "").take().footing.planted[Part::Toe][1];
    assert!(planted[12..=24].iter().all(|&planted| planted) && !planted[28..=33].contains(&true));
}
