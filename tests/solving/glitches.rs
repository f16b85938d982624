//! The jumps of a tracker that has lost its way, put into the demo's clips.

use crate::repairs::repairs;
use footlock::glam::{Affine3A, Quat, Vec3};

use crate::rough::{clean_clips, comes_back, shifted};
use crate::subject::Subject;

fn with_legs_swapped(clean: Subject, frames: std::ops::Range<usize>) -> Subject {
    let [left, right] =
        [0, 1].map(|leg| clean.rig.legs[leg].clone()).map(|leg| [leg.hip, leg.knee, leg.ankle]);
    let pairs = left.into_iter().zip(right).chain(right.into_iter().zip(left));
    pairs.fold(clean.clone(), |subject, (joint, other)| {
        subject.edit(joint, |frame, local| {
            if frames.contains(&frame) {
                local.rotation = clean.clip().joints[other].rotation.at(frame);
            }
        })
    })
}

#[test]
fn spikes_in_the_root_are_bridged_and_listed() {
    let spike = |frame: usize| Vec3::new(0.2, 0.1, 0.2) * f32::from([20, 60, 100].contains(&frame));
    for fixed in comes_back("spikes in the root, at frames 20, 60, 100", 2.0, |clean| shifted(clean, spike)) {
        assert_eq!(repairs(&fixed.source)[0].frames[..2], [[20, 20], [60, 60]]);
    }
}

#[test]
fn swapped_legs_are_bridged_and_listed() {
    comes_back("a swap of the legs, at frame 34", 2.0, |clean| with_legs_swapped(clean, 34..36));
}

#[test]
fn a_flipped_joint_is_bridged_and_listed() {
    comes_back("flips, at frame 50", 2.0, |clean| {
        let flip = |frame: usize| Quat::from_rotation_y(3.0 * f32::from((50..53).contains(&frame)));
        let ankle = clean.rig.legs[1].ankle;
        clean.edit(ankle, |frame, local| local.rotation *= flip(frame))
    });
}

#[test]
fn legs_that_stay_swapped_are_changed_back() {
    comes_back("a swap of the legs, at frame 34, that lasted 17 frames", 2.0, |clean| {
        with_legs_swapped(clean, 34..51)
    });
}

#[test]
fn a_body_that_faces_backward_for_a_moment_is_turned_round() {
    comes_back("flips, at frame 50", 2.0, |clean| {
        clean.moved(|frame, pelvis| {
            let turn = Quat::from_rotation_y(std::f32::consts::PI * f32::from((50..53).contains(&frame)));
            Affine3A::from_rotation_translation(turn, pelvis - turn * pelvis)
        })
    });
}

#[test]
fn a_body_that_jumps_and_stays_is_brought_back_unless_the_root_is_kept() {
    let jump = |frame: usize| Vec3::new(0.3, 0.15, 0.0) * f32::from(frame >= 45);
    comes_back("a jump of the whole body, at frame 45. That moved it by up to 34 cm", 2.0, |clean| {
        shifted(clean, jump)
    });
    let [walk, _] = clean_clips();
    let kept = shifted(walk, jump).set("repair.root", 1.0).take();
    assert!(repairs(&kept).iter().all(|repair| !repair.words.contains("whole body")));
}

#[test]
fn a_spike_on_the_first_frame_moves_no_other() {
    let [walk, _] = clean_clips();
    let spiked = shifted(walk.clone(), |frame| Vec3::X * 0.3 * f32::from(frame == 0));
    let (clean, fixed) = (walk.take(), spiked.bake(footlock::settings::Method::Offline));
    for frame in [0, 60] {
        crate::assert_under!(fixed.tracks.pelvis[frame].distance(clean.tracks.pelvis[frame]), 0.02, frame);
    }
}

#[test]
fn frozen_frames_are_bridged_but_animation_on_twos_is_not() {
    comes_back("frozen frames, at frame 41", 2.0, |clean| {
        let frames = 0..clean.clip().frame_count;
        clean.cut(frames.map(|frame| if (41..44).contains(&frame) { 40 } else { frame }))
    });
    let [walk, _] = clean_clips();
    let on_twos = walk.cut((0..120).map(|frame| frame / 2 * 2)).take();
    assert!(repairs(&on_twos).iter().all(|repair| !repair.words.contains("frozen")));
}
