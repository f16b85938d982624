//! Legs of any number and shape.

use std::f32::consts::TAU;
use std::sync::Arc;

use footlock::anim::{Asset, Clip, Part, Skeleton};
use footlock::bake::Bake;
use footlock::glam::{Quat, Vec3};
use footlock::internals::drive::{Drive, Gait, Steering};
use footlock::measure::{Figure, Verdict};
use footlock::repair::FaultKind;
use footlock::{Options, Pipeline, formats};

use crate::commands::Folder;
use crate::support::biped::{add, standing};
use crate::support::gltf::Glb;
use crate::support::{assert_near, corpus, edited, guess, place};

const PAWS: [&str; 4] = ["LeftHindPawEnd", "RightHindPawEnd", "LeftForePawEnd", "RightForePawEnd"];

fn dog(clip: &str) -> Asset {
    let mut dog = Asset::clone(&formats::open("assets/demo_dog.glb").unwrap().asset);
    dog.clips.retain(|it| it.name == clip);
    dog
}

fn fixed(asset: &Asset, settings: &[(&str, &str)]) -> Bake {
    let mut options = Options::default();
    settings.iter().for_each(|(key, value)| _ = options.set(key, value).unwrap());
    options.apply(Glb::of(asset).load()).unwrap().fix().unwrap().bakes()[0].clone()
}

fn joint(bake: &Bake, name: &str) -> usize {
    bake.take.character.skeleton().find(name).expect(name)
}

/// What the fix has added to a joint's turn on each frame, in the joint's own space.
fn added(bake: &Bake, name: &str) -> Vec<Vec3> {
    let [was, now] = [&bake.source.clip, &bake.clip].map(|clip| &clip.joints[joint(bake, name)].rotation);
    let turns = (0..bake.clip.frame_count).map(|frame| was.at(frame).conjugate() * now.at(frame));
    turns.map(|turn| (turn * turn.w.signum()).to_scaled_axis()).collect()
}

fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

/// In cm/s: how fast the paws go in `bake` on the frames on which the `clean` clip has them still.
fn paw_slide(bake: &Bake, clean: &Asset) -> f32 {
    let mut speeds = Vec::new();
    for (paw, frame) in
        PAWS.into_iter().flat_map(|paw| (1..bake.clip.frame_count - 2).map(move |frame| (paw, frame)))
    {
        if place(clean, paw, frame - 1).distance(place(clean, paw, frame + 2)) < 1e-5 {
            let at = |frame: usize| bake.world_pose(frame as f64)[joint(bake, paw)].translation;
            speeds.push(6000.0 * at(frame).distance(at(frame + 1)));
        }
    }
    assert!(speeds.len() > 20);
    speeds.iter().sum::<f32>() / speeds.len() as f32
}

/// A body low on legs that sprawl, one toward each of these `degrees` from straight ahead. No name says anything.
fn sprawler(degrees: &[f32]) -> Skeleton {
    let mut skeleton = Skeleton::default();
    add(&mut skeleton, "a", "", [0.0, 0.15, 0.0]);
    for (index, degrees) in degrees.iter().enumerate() {
        let (turn, mut parent) = (Quat::from_rotation_y(degrees.to_radians()), "a".to_owned());
        for (bone, [up, out]) in
            [[0.0, 0.06], [0.2, 0.25], [-0.08, 0.3], [-0.27, 0.1]].into_iter().enumerate()
        {
            let name = format!("j{index}{bone}");
            add(&mut skeleton, &name, &parent, (turn * Vec3::new(0.0, up, out)).into());
            parent = name;
        }
    }
    skeleton
}

#[test]
fn every_leg_is_found_whatever_its_name_and_tails_and_wings_are_none() {
    for degrees in [
        &[90.0, -90.0, 0.0][..],
        &[40.0, -40.0, 90.0, -90.0, 140.0, -140.0],
        &[30.0, 70.0, 110.0, 150.0, -30.0, -70.0, -110.0, -150.0],
    ] {
        let mut skeleton = sprawler(degrees);
        // A tail that drags on the floor, and wings that are as long as legs.
        let mut chain = |name: &str, offsets: &[[f32; 3]]| {
            for (bone, &offset) in offsets.iter().enumerate() {
                let parent = if bone == 0 { "a".to_owned() } else { format!("{name}{}", bone - 1) };
                add(&mut skeleton, &format!("{name}{bone}"), &parent, offset);
            }
        };
        chain("t", &[[0.0, 0.0, -0.1], [0.0, 0.1, -0.4], [0.0, -0.05, -0.45], [0.0, -0.2, -0.1]]);
        for (name, x) in [("v", 1.0), ("w", -1.0)] {
            chain(
                name,
                &[[0.05 * x, 0.05, 0.0], [0.2 * x, 0.2, 0.0], [0.25 * x, 0.05, -0.1], [0.2 * x, 0.1, 0.0]],
            );
        }
        let asset = standing(skeleton);
        let legs = guess(&asset).rig.legs;
        let mut ends =
            Vec::from_iter(legs.iter().map(|leg| asset.skeleton.joints[leg.toe.unwrap()].name.clone()));
        ends.sort();
        assert_eq!(ends, Vec::from_iter((0..degrees.len()).map(|leg| format!("j{leg}3"))));
    }
}

#[test]
fn a_dog_stands_on_its_paws_with_no_heel_and_its_clean_clips_come_back_as_they_are() {
    for clip in ["Walk", "Trot", "Idle"] {
        let bake = fixed(&dog(clip), &[]);
        let (legs, contacts) = (&bake.take.character.rig().legs, &bake.take.footing.contacts);
        assert_eq!(Vec::from_iter(legs.iter().map(|leg| leg.toe)), PAWS.map(|paw| Some(joint(&bake, paw))));
        assert_eq!(legs[2].hip, joint(&bake, "LeftScapula"));
        assert!(
            contacts[Part::Heel].count() == 0 && contacts[Part::Toe].legs.iter().all(|leg| !leg.is_empty())
        );
        assert_eq!((bake.report.verdict, &bake.clip.joints), (Verdict::Good, &bake.source.clip.joints));
    }
}

#[test]
fn both_methods_plant_a_dog_with_every_joint_of_its_legs_and_keep_its_hinges_on_their_axes() {
    for (method, clip, limit) in [
        ("offline", "Walk", 0.3),
        ("offline", "Trot", 0.3),
        ("runtime", "Walk", 1.0),
        ("runtime", "Trot", 3.0),
    ] {
        // Too fast and off course, so that the legs must also reach sideways.
        let sliding = edited(dog(clip), |_, pose| {
            pose[0].translation += Vec3::new(0.08, 0.0, 0.17) * (pose[0].translation.z + 0.24)
        });
        let bake = fixed(&sliding, &[("method", method), ("repair.root", "keep")]);
        let [before, after] =
            [&fixed(&sliding, &[("method", "none")]), &bake].map(|it| paw_slide(it, &dog(clip)));
        assert!(before > 10.0 && after < limit, "{method} {clip}: {before} {after}");
        for hinge in ["LeftShin", "LeftHock", "RightUpperArm", "RightForearm", "RightWrist"] {
            let turns = added(&bake, hinge);
            assert!(most(turns.iter().map(|it| it.x.abs())) > 0.005, "{method} {clip} {hinge}");
            assert!(most(turns.iter().map(|it| it.with_x(0.0).length())) < 1e-3, "{method} {clip} {hinge}");
        }
    }
}

#[test]
fn a_joint_that_never_turns_while_its_leg_does_stays_rigid() {
    let wrist = dog("Walk").skeleton.find("LeftForePaw").unwrap();
    let bake = fixed(
        &edited(dog("Walk"), |_, pose| pose[wrist].rotation = Quat::IDENTITY),
        &[("root_scale", "1.2")],
    );
    assert_eq!(most(added(&bake, "LeftForePaw").iter().map(|it| it.length())), 0.0);
    assert!(bake.report.get(Figure::SoleSlide).unwrap() < 1.0);
}

#[test]
fn each_end_of_a_long_back_follows_its_own_legs() {
    // The front half sags, and takes its legs into the floor.
    let (ribs, clean) = (dog("Walk").skeleton.find("Ribs").unwrap(), dog("Walk"));
    let sagging = edited(clean.clone(), |frame, pose| {
        pose[ribs].rotation *= Quat::from_rotation_x(0.03 + 0.03 * (TAU * frame as f32 / 48.0).sin())
    });
    let bake = fixed(&sagging, &[("root_scale", "1.25")]);
    let bend = most(["Spine", "Ribs"].iter().flat_map(|name| added(&bake, name)).map(|turn| turn.length()));
    assert!(
        (0.004..0.1).contains(&bend) && paw_slide(&bake, &clean) < 0.5,
        "{bend} {}",
        paw_slide(&bake, &clean)
    );
    let head = joint(&bake, "Head");
    for frame in 0..48 {
        let was = sagging.skeleton.world_pose(&sagging.clips[0].pose(frame), Default::default())
            [sagging.skeleton.find("Head").unwrap()];
        assert!(bake.world_pose(frame as f64)[head].matrix3.abs_diff_eq(was.matrix3, 0.01));
    }
}

#[test]
fn a_turn_in_place_is_named_and_not_bent_into_a_straight_walk() {
    // The front legs step forward and the hind legs back, as the two sides of a turn do.
    let walk = dog("Walk");
    let hind = Vec::from_iter(
        (0..walk.skeleton.joints.len())
            .filter(|&it| walk.skeleton.is_under(it, walk.skeleton.find("LeftThigh").unwrap())),
    );
    let turning = edited(walk.clone(), |frame, pose| {
        hind.iter().for_each(|&joint| pose[joint] = walk.clips[0].joints[joint].at(48 - frame));
        pose[0].translation.z = 0.0;
    });
    let bake = fixed(&turning, &[]);
    assert!(
        bake.source.faults.iter().any(|fault| fault.kind == FaultKind::TurnsInPlace),
        "{:?}",
        bake.source.faults
    );
    assert!(bake.report.verdict != Verdict::Good && bake.report.get(Figure::PoseChange).unwrap_or(0.0) < 2.0);
}

#[test]
fn a_dog_takes_a_speed_gives_a_cycle_and_is_driven() {
    let folder = Folder::with(&[("dog.glb", std::fs::read("assets/demo_dog.glb").unwrap())]);
    folder.run("fix dog.glb --clip Walk --cycle best --speed 0.75 --root-bone root --split -o out", 0);
    let checked = Pipeline::open(folder.at("out/Walk.glb")).unwrap().check().unwrap().remove(0);
    assert!(
        checked.take().loops()
            && (checked.take().speed - 0.75).abs() < 0.01
            && checked.sole_slide().unwrap() < 0.5
    );

    let pipeline = Pipeline::open(folder.at("dog.glb")).unwrap();
    let gaits =
        ["Idle", "Walk", "Trot"].map(|name| Gait::new(&pipeline, pipeline.find_clip(name).unwrap()).unwrap());
    let settings = pipeline.settings();
    let mut drive = Drive::new(pipeline.character().clone(), gaits.into(), &settings).unwrap();
    (0..400).for_each(|_| drive.step(Steering { goes: true, runs: false, turn: 0.3 }, &settings));
    let [animated, locked] = drive.outcomes.each_ref().map(|it| it.slide().unwrap());
    assert!(animated > 5.0 && locked < 0.25 * animated, "{animated} {locked}");
}

#[test]
fn a_bare_dog_in_centimetres_keeps_its_size_and_gets_a_body_of_its_own_shape() {
    let folder =
        Folder::with(&[("dog.glb", Glb::of(&Asset { model: Arc::default(), ..dog("Walk") }).bytes())]);
    folder.run("fix dog.glb -o dog.bvh", 0);
    let character = Pipeline::open(folder.at("dog.bvh")).unwrap().character().clone();
    assert!(
        character.feet.len() == 4 && (character.leg_length - 0.49).abs() < 0.02,
        "{}",
        character.leg_length
    );
    let pose = character.skeleton().world_pose(&character.asset.clips[0].pose(0), character.world_from_model);
    let mesh = footlock::internals::mannequin::build(&character).meshes.remove(0);
    let skin = Vec::from_iter((0..mesh.positions.len()).map(|vertex| mesh.skinned_position(vertex, &pose)));
    let size =
        skin.iter().copied().reduce(Vec3::max).unwrap() - skin.iter().copied().reduce(Vec3::min).unwrap();
    assert_near(size, Vec3::new(0.24, 0.78, 1.07), 0.1);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_creature_s_clip_is_fixed_alike_alone_and_in_its_pack_on_the_floor_of_its_bind_pose() {
    for (file, legs) in [("horse", 4), ("spider", 8), ("kaiju", 2)] {
        let pack = formats::open(corpus().join(format!("creatures/{file}.glb"))).unwrap().asset;
        let only =
            |name: &str| Vec::<Clip>::from_iter(pack.clips.iter().filter(|it| it.name == name).cloned());
        let alone = fixed(&Asset { clips: only("Walk"), ..Asset::clone(&pack) }, &[]);
        let among = fixed(&pack, &[("clip", "Walk")]);
        assert_eq!(
            (alone.tracks.legs.len(), &alone.take.footing.contacts),
            (legs, &among.take.footing.contacts)
        );
        assert!(alone.take.footing.contacts[Part::Toe].legs.iter().all(|leg| !leg.is_empty()));
        for (a, b) in alone.world_pose(9.0).iter().zip(among.world_pose(9.0)) {
            assert_near(a.translation.into(), b.translation, 1e-4);
        }
        assert!(fixed(&pack, &[("clip", "Death")]).take.footing.floor.height.abs() < 0.05, "{file}");
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_robot_is_planted_on_its_real_hinges_within_their_ranges() {
    for method in ["offline", "runtime"] {
        let mut options = Options::default();
        [("fps", "30"), ("root_scale", "1.2"), ("method", method)]
            .into_iter()
            .for_each(|(key, value)| _ = options.set(key, value).unwrap());
        let bake = options.open(corpus().join("arrays/kimodo_g1_jog.npz")).unwrap().fix().unwrap().bakes()[0]
            .clone();
        let hinges = &bake.take.character.asset.declared_hinges;
        assert!(
            hinges.len() == 12
                && bake.report.get(Figure::SoleSlide).unwrap() < if method == "offline" { 1.0 } else { 3.0 }
        );
        for (hinge, frame) in hinges.iter().flat_map(|hinge| (1..180).map(move |frame| (hinge, frame))) {
            let turn = |clip: &Clip| {
                let turn = hinge.zero.conjugate() * clip.joints[hinge.joint].rotation.at(frame);
                (turn * turn.w.signum()).to_scaled_axis()
            };
            let (angle, was) = (turn(&bake.clip).dot(hinge.axis), turn(&bake.source.clip).dot(hinge.axis));
            assert!(turn(&bake.clip).reject_from(hinge.axis).length() < 1e-3, "{method} {hinge:?} {frame}");
            assert!((hinge.range[0].min(was) - 1e-3..hinge.range[1].max(was) + 1e-3).contains(&angle));
        }
        assert!(most(added(&bake, "LeftToe").iter().map(|it| it.length())) < 1e-4);
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_keyed_horse_trots_at_another_speed_as_a_cycle_and_its_straight_forelegs_fold_one_way_on_a_slope() {
    let horse = formats::open(corpus().join("creatures/horse.glb")).unwrap().asset;
    let trot = fixed(&horse, &[("clip", "Trot"), ("cycle", "best"), ("speed", "2.4")]);
    assert_eq!(trot.report.verdict, Verdict::Good);
    let uphill = fixed(&horse, &[("clip", "Walk"), ("ground", "slope,angle=5")]);
    assert!(uphill.report.flaws.iter().all(|flaw| flaw.size < 10.0), "{:?}", uphill.report.flaws);
}
