//! Putting the demo's motion on bodies that are built otherwise.

use std::sync::Arc;

use crate::assert_under;
use crate::people::{MIXAMO, add, person, skinned};
use crate::subject::Subject;
use footlock::anim::{Asset, Clip, JointTracks, Skeleton};
use footlock::glam::{Affine3A, EulerRot, Quat, Vec3};
use footlock::internals::math::angle_between;
use footlock::internals::retarget::retarget;
use footlock::math::Transform;
use footlock::retarget::Person;
use footlock::rig::Character;
use footlock::settings::{Limb, RetargetSettings, RigChoices, Role};

/// A clip with the person that it is on.
struct Act(Person, Clip);

impl Act {
    fn of(asset: Asset) -> Self {
        let clip =
            asset.clips.first().cloned().unwrap_or_else(|| Clip::at_rest("rest", &asset.skeleton, 3, 0.1));
        let character = Character::new(Arc::new(asset), &RigChoices::default()).unwrap();
        Self(Person::guess(Arc::new(character)).unwrap(), clip)
    }

    fn demo(clip: &str) -> Self {
        Self::of(Subject::demo(clip).asset)
    }

    fn on(&self, target: Asset, settings: RetargetSettings) -> Self {
        let target = Self::of(target).0;
        let clip = retarget(&self.0, &self.1, 0.0, &target, &settings);
        Self(target, clip)
    }

    fn onto(&self, skeleton: Skeleton) -> Self {
        self.on(bare(skeleton), RetargetSettings::default())
    }

    fn world(&self, frame: usize, joint: usize) -> Affine3A {
        let character = self.0.character();
        character.skeleton().world_pose(&self.1.pose(frame), character.world_from_model)[joint]
    }

    fn named(&self, frame: usize, name: &str) -> Affine3A {
        self.world(frame, self.0.character().skeleton().find(name).unwrap())
    }

    fn place(&self, frame: usize, role: Role) -> Vec3 {
        self.world(frame, self.0.humanoid().joint(role).unwrap()).translation.into()
    }

    fn worst(&self, measure: impl Fn(usize) -> f32) -> f32 {
        (0..self.1.frame_count).map(measure).fold(0.0, f32::max)
    }

    /// The furthest apart that any joint with a role is, in metres.
    fn distance_to(&self, other: &Self) -> f32 {
        let roles = || Role::all().filter(|&role| self.0.humanoid().joint(role).is_some());
        self.worst(|frame| {
            roles().map(|role| self.place(frame, role).distance(other.place(frame, role))).fold(0.0, f32::max)
        })
    }
}

fn bare(skeleton: Skeleton) -> Asset {
    Asset { skeleton, ..Asset::default() }
}

fn rest_of<'a>(skeleton: &'a mut Skeleton, name: &str) -> &'a mut Transform {
    let joint = skeleton.find(name).unwrap();
    &mut skeleton.joints[joint].rest
}

/// The same joints in the same places, each with other axes and every third one mirrored.
fn with_other_axes(skeleton: &Skeleton) -> Skeleton {
    let axes = |joint: usize| {
        let turn = Quat::from_euler(EulerRot::XYZ, joint as f32, 2.3 * joint as f32, 0.7);
        let scale = if joint % 3 == 1 { Vec3::new(2.0, -2.0, 2.0) } else { Vec3::ONE };
        Affine3A::from_scale_rotation_translation(scale, turn, Vec3::ZERO)
    };
    let mut changed = skeleton.clone();
    for (index, joint) in changed.joints.iter_mut().enumerate() {
        let local =
            joint.parent.map_or(Affine3A::IDENTITY, axes).inverse() * joint.rest.to_affine() * axes(index);
        let (scale, rotation, translation) = local.to_scale_rotation_translation();
        joint.rest = Transform { translation, rotation: rotation.normalize(), scale };
    }
    changed
}

#[test]
fn limbs_point_as_the_source_s_do_and_the_travel_scales_with_the_legs() {
    let source = Act::demo("TurnAndStop");
    let mut short = person(MIXAMO, 5);
    for name in ["LeftLeg", "LeftFoot", "RightLeg", "RightFoot"] {
        rest_of(&mut short, name).translation *= 0.7;
    }
    rest_of(&mut short, "Hips").translation.y -= 0.3 * 0.83;
    let result = source.onto(short);
    assert_eq!((result.1.frame_count, &result.1.name), (source.1.frame_count, &source.1.name));
    for side in 0..2 {
        for (from, to) in [
            (Limb::Shoulder, Limb::Elbow),
            (Limb::Elbow, Limb::Wrist),
            (Limb::Hip, Limb::Knee),
            (Limb::Knee, Limb::Ankle),
        ] {
            let bone = |act: &Act, frame| {
                act.place(frame, Role::on(side, to)) - act.place(frame, Role::on(side, from))
            };
            // A leg gives a little, to keep its sole at the source's height.
            let limit = if matches!(from, Limb::Hip | Limb::Knee) { 0.03 } else { 1e-3 };
            assert_under!(
                result.worst(|frame| angle_between(bone(&source, frame), bone(&result, frame))),
                limit
            );
        }
    }
    let legs = |act: &Act| act.0.character().leg_length;
    let travel =
        |act: &Act| (act.place(act.1.frame_count - 1, Role::Pelvis) - act.place(0, Role::Pelvis)).length();
    assert_under!((travel(&result) / legs(&result) / (travel(&source) / legs(&source)) - 1.0).abs(), 0.02);
    let lower_toe = |frame| {
        result.place(frame, Role::Left(Limb::Toe)).y.min(result.place(frame, Role::Right(Limb::Toe)).y)
    };
    assert_under!((lower_toe(0) - result.0.character().feet[0].toe_height).abs(), 0.005);
}

#[test]
fn axes_mirroring_units_and_an_a_pose_change_nothing() {
    let (source, plain) = (Act::demo("Carry"), person(MIXAMO, 3));
    let wanted = source.onto(plain.clone());
    assert_under!(source.onto(with_other_axes(&plain)).distance_to(&wanted), 1e-3);

    let mut a_pose = plain.clone();
    for (name, droop) in
        [("LeftShoulder", -0.09), ("LeftArm", -0.81), ("RightShoulder", 0.09), ("RightArm", 0.81)]
    {
        rest_of(&mut a_pose, name).rotation = Quat::from_rotation_z(droop);
    }
    assert_under!(source.onto(a_pose).distance_to(&wanted), 1e-3);

    let mut z_up_centimetres = plain;
    let (turn, top) =
        (Quat::from_rotation_x(std::f32::consts::FRAC_PI_2), &mut z_up_centimetres.joints[0].rest);
    *top =
        Transform { translation: turn * top.translation * 100.0, rotation: turn, scale: Vec3::splat(100.0) };
    assert_under!(source.onto(z_up_centimetres).distance_to(&wanted), 1e-3);
}

#[test]
fn a_source_whose_rest_pose_is_folded_up_is_measured_on_its_motion() {
    let source = Act::demo("Walk").onto(person(MIXAMO, 3));
    let mut folded = Asset { clips: vec![source.1.clone()], ..bare(person(MIXAMO, 3)) };
    folded.skeleton.joints.iter_mut().for_each(|joint| joint.rest.rotation = Quat::from_rotation_z(1.0));
    let result = Act::of(folded).onto(person(MIXAMO, 3));
    for role in [Role::Head, Role::Left(Limb::Wrist), Role::Right(Limb::Ankle)] {
        assert_under!(
            result.worst(|frame| result.place(frame, role).distance(source.place(frame, role))),
            0.04,
            role
        );
    }
}

#[test]
fn a_character_that_was_saved_in_a_pose_takes_motion_from_its_bind_pose() {
    let (source, bound) = (Act::demo("Walk"), skinned(person(MIXAMO, 3)));
    let mut posed = bound.clone();
    for name in ["Spine2", "Neck", "LeftShoulder", "RightHand"] {
        rest_of(&mut posed.skeleton, name).rotation = Quat::from_rotation_x(0.5) * Quat::from_rotation_y(0.4);
    }
    let settings = RetargetSettings::default();
    assert_under!(source.on(posed, settings).distance_to(&source.on(bound, settings)), 1e-3);
}

#[test]
fn a_twist_bone_takes_its_share_of_the_hand_s_roll() {
    let mut source = Act::of(bare(person(MIXAMO, 3)));
    let hand = source.0.character().skeleton().find("LeftHand").unwrap();
    source.1.joints[hand] = JointTracks::constant(Transform {
        rotation: Quat::from_rotation_x(1.2),
        ..source.1.joints[hand].at(0)
    });
    let roll = |act: &Act, name| angle_between(act.named(0, name).transform_vector3(Vec3::Y), Vec3::Y);

    let plain = source.onto(person(MIXAMO, 3));
    let mut twisting = person(MIXAMO, 3);
    add(&mut twisting, "LeftForeArmTwist", "LeftForeArm", [0.75 * 0.25, 0.0, 0.0]);
    let twisting = source.onto(twisting);
    let rolls = [
        (&plain, "LeftForeArm", 0.6),
        (&plain, "LeftHand", 1.2),
        (&twisting, "LeftForeArm", 0.0),
        (&twisting, "LeftForeArmTwist", 0.9),
        (&twisting, "LeftHand", 1.2),
    ];
    for (act, name, wanted) in rolls {
        assert_under!((roll(act, name) - wanted).abs(), 1e-3, name);
    }
}

#[test]
fn feet_and_skin_that_hang_from_the_root_stay_on_the_body_and_the_root_takes_the_path() {
    let mut skeleton = Skeleton::default();
    add(&mut skeleton, "Root", "", [0.0; 3]);
    let plain = person(MIXAMO, 3);
    let rest = plain.world_pose(&plain.rest_pose(), Affine3A::IDENTITY);
    for (joint, world) in plain.joints.iter().zip(rest) {
        match joint.parent.filter(|_| !joint.name.ends_with("Foot")) {
            Some(parent) => {
                add(&mut skeleton, &joint.name, &plain.joints[parent].name, joint.rest.translation.into())
            }
            None => add(&mut skeleton, &joint.name, "Root", world.translation.into()),
        }
    }
    add(&mut skeleton, "Hat", "Root", [0.0, 1.7, 0.0]);
    let (source, settings) = (Act::demo("TurnAndStop"), RetargetSettings::default());
    let result = source.on(skinned(skeleton), settings);
    assert_under!(result.distance_to(&source.on(skinned(plain), settings)), 1e-3);
    let gap = |frame, a, b| result.named(frame, a).translation - result.named(frame, b).translation;
    assert_under!(result.worst(|frame| (gap(frame, "Hat", "Head").length() - 0.12).abs()), 1e-3);
    assert_under!(result.worst(|frame| gap(frame, "Root", "Hips").with_y(0.0).length()), 0.12);
    assert_under!(result.worst(|frame| result.named(frame, "Root").translation.y.abs()), 1e-5);
}

#[test]
fn each_slider_moves_what_it_names() {
    let (source, target) = (Act::demo("Idle"), || bare(person(MIXAMO, 3)));
    let with = |change: fn(&mut RetargetSettings)| {
        let mut settings = RetargetSettings::default();
        change(&mut settings);
        source.on(target(), settings)
    };
    let apart = |act: &Act, limb| act.place(0, Role::Left(limb)).distance(act.place(0, Role::Right(limb)));
    let plain = with(|_| ());
    assert_under!(apart(&plain, Limb::Wrist) + 0.25, apart(&with(|it| it.arm_spread = 20.0), Limb::Wrist));
    let wide = with(|it| it.stance_width = 0.2);
    assert_under!((apart(&wide, Limb::Ankle) - apart(&plain, Limb::Ankle) - 0.2).abs(), 0.01);
    let low = with(|it| it.hip_height = -0.1);
    assert_under!((plain.place(0, Role::Pelvis).y - low.place(0, Role::Pelvis).y - 0.1).abs(), 1e-3);
    let ankle = |act: &Act| act.place(0, Role::Left(Limb::Ankle));
    assert_under!(ankle(&low).distance(ankle(&plain)).max((ankle(&wide).y - ankle(&plain).y).abs()), 2e-3);
}

#[test]
fn the_travel_can_be_kept() {
    let (source, mut tall) = (Act::demo("Walk"), person(MIXAMO, 3));
    tall.joints.iter_mut().for_each(|joint| joint.rest.translation *= 1.25);
    let mut settings = RetargetSettings::default();
    settings.keep_travel = true;
    let result = source.on(bare(tall), settings);
    let toe = Role::Left(Limb::Toe);
    assert_under!(result.worst(|frame| (result.place(frame, toe) - source.place(frame, toe)).z.abs()), 0.04);
}

#[test]
fn a_tip_that_points_anywhere_does_not_tilt_the_head() {
    let mut skeleton = person(MIXAMO, 3);
    add(&mut skeleton, "Head_End", "Head", [0.2, 0.0, 0.0]);
    let source = Act::demo("Walk").onto(skeleton.clone());
    skeleton.joints.iter_mut().for_each(|joint| joint.rest.rotation = Quat::from_rotation_z(1.0));
    let result = Act::of(Asset { clips: vec![source.1], ..bare(skeleton) }).onto(person(MIXAMO, 3));
    assert_under!(
        result.worst(|frame| angle_between(result.named(frame, "Head").transform_vector3(Vec3::Y), Vec3::Y)),
        0.2
    );
}

#[test]
fn a_captured_head_that_always_looks_up_is_levelled_and_a_bowed_one_is_not() {
    for (pitch, wanted) in [(-0.3, 0.0), (0.3, 0.3)] {
        let skeleton = person(MIXAMO, 3);
        let (mut clip, head) = (Clip::at_rest("stand", &skeleton, 9, 0.1), skeleton.find("Head").unwrap());
        clip.joints[head] = JointTracks::constant(Transform {
            rotation: Quat::from_rotation_x(pitch),
            ..clip.joints[head].at(0)
        });
        let result = Act::of(Asset { clips: vec![clip], ..bare(skeleton) }).onto(person(MIXAMO, 3));
        assert_under!(
            result
                .named(4, "Head")
                .transform_vector3(Vec3::Z)
                .distance(Quat::from_rotation_x(wanted) * Vec3::Z),
            1e-3
        );
    }
}

#[test]
fn long_toes_bend_to_stay_out_of_the_floor_and_are_left_alone_in_the_air() {
    let with_toes = |length: f32| {
        let mut skeleton = person(MIXAMO, 3);
        for side in ["Left", "Right"] {
            add(&mut skeleton, &format!("{side}Toe_End"), &format!("{side}Toe"), [0.0, 0.0, length]);
        }
        skeleton
    };
    // Stiff toes, as a capture often has: they point into the floor as the heel lifts.
    let mut source = Act::demo("Walk").onto(with_toes(0.02));
    for name in ["LeftToe", "RightToe"] {
        let skeleton = source.0.character().skeleton();
        let toe = skeleton.find(name).unwrap();
        source.1.joints[toe] = JointTracks::constant(skeleton.joints[toe].rest);
    }
    for skeleton in [with_toes(0.2), with_other_axes(&with_toes(0.2))] {
        let result = source.onto(skeleton);
        let height = |frame, name| result.named(frame, name).translation.y;
        let lowest = |name| -result.worst(|frame| 1.0 - height(frame, name));
        assert_under!(lowest("LeftToe") - lowest("LeftToe_End"), 0.01);
        let toes = |act: &Act, frame| {
            act.named(frame, "LeftToe_End").translation - act.named(frame, "LeftToe").translation
        };
        let pointing_up = (0..result.1.frame_count)
            .max_by(|&a, &b| toes(&source, a).y.total_cmp(&toes(&source, b).y))
            .unwrap();
        assert_under!(
            angle_between(toes(&source, pointing_up).into(), toes(&result, pointing_up).into()),
            0.02
        );
    }
}
