use std::f32::consts::FRAC_PI_2;

use crate::support::biped::{FRAMES, PLAIN, Style, bvh, walker};
use crate::support::{
    assert_near, assert_refused, assert_warns, guess, load, place, posed, world_from_model,
};
use footlock::anim::Asset;
use footlock::glam::{Quat, Vec3};
use footlock::math::UpAxis;

const SMALL: &str = "HIERARCHY\nROOT a\n{\nOFFSET 5 5 5\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
    End Site\n{\nOFFSET 0 0 1\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.04\n1 2 3 90 90 0\n1 2 3 0 90 90\n";

fn assert_is_the_walker(asset: &Asset) {
    let (truth, world_from_model) = (walker(), world_from_model(asset));
    for frame in 0..FRAMES {
        for (found, wanted) in posed(asset, frame).iter().zip(posed(&truth, frame)) {
            assert_near((world_from_model * *found).translation.into(), wanted.translation, 1e-4);
        }
    }
}

#[test]
fn the_first_listed_rotation_is_the_outermost() {
    let asset = load("a.bvh", SMALL).asset;
    // X takes +Z to -Y, then Z takes that to +X. Y takes +Z to +X, which X leaves alone.
    assert_near(place(&asset, "a_End", 0), [2.0, 2.0, 3.0], 1e-5);
    assert_near(place(&asset, "a_End", 1), [2.0, 2.0, 3.0], 1e-5);
    assert_eq!((asset.clips[0].frame_time, asset.clips[0].name.as_str()), (0.04, "a"));
}

#[test]
fn six_rotation_orders_and_mixed_channels_give_the_right_poses() {
    assert_is_the_walker(&load("w.bvh", bvh(&walker(), PLAIN)).asset);
    assert_is_the_walker(&load("w.bvh", bvh(&walker(), Style { mixed_channels: true, ..PLAIN })).asset);
}

#[test]
fn position_channels_replace_offsets_and_give_the_bone_lengths() {
    let asset = load("w.bvh", bvh(&walker(), Style { mixed_channels: true, ..PLAIN })).asset;
    let rest = |name| &asset.skeleton.joints[asset.skeleton.find(name).unwrap()];
    // Their OFFSETs are 2 2 2 and 0 0 0.
    assert_near(rest("LeftLeg").rest.translation, [0.0, -42.0, 0.0], 1e-4);
    assert_near(rest("LeftToe").rest.translation, [0.0, -6.0, 13.0], 1e-4);
    assert!(rest("LeftLeg").can_translate && !rest("LeftFoot").can_translate);
}

#[test]
fn one_walk_reads_the_same_in_any_unit_and_up_axis() {
    for (units_per_metre, unit) in [(1.0, 1.0), (100.0, 0.01), (1000.0, 0.001), (1.0 / 0.0254, 0.0254)] {
        // The rest pose stays along Y, so in the Z-up files it lies flat.
        for (turn, up) in [(Quat::IDENTITY, UpAxis::Y), (Quat::from_rotation_x(FRAC_PI_2), UpAxis::Z)] {
            let asset = load("w.bvh", bvh(&walker(), Style { turn, units_per_metre, ..PLAIN })).asset;
            assert_eq!((guess(&asset).unit, guess(&asset).up), (unit, up));
            assert_is_the_walker(&asset);
        }
    }
}

#[test]
fn someone_lying_on_the_floor_along_z_is_still_y_up() {
    let mut asset = walker();
    let mut pose = asset.skeleton.rest_pose();
    (pose[0].translation, pose[0].rotation) = (Vec3::Y * 0.15, Quat::from_rotation_x(FRAC_PI_2));
    asset.clips[0] = footlock::anim::Clip::from_poses("lie", &[pose], 0.1);
    assert_eq!(guess(&load("w.bvh", bvh(&asset, PLAIN)).asset).up, UpAxis::Y);
}

#[test]
fn files_as_people_save_them_equal_the_clean_one() {
    let clean = bvh(&walker(), PLAIN);
    let keywords = [
        "HIERARCHY",
        "ROOT",
        "JOINT",
        "OFFSET",
        "CHANNELS",
        "MOTION",
        "Frames",
        "Frame Time",
        "Xrotation",
        "Zposition",
    ];
    let utf16 = [0xFF, 0xFE].into_iter().chain(clean.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let spellings: [Vec<u8>; 11] = [
        format!("\u{feff}{clean}").into(),
        utf16,
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\t").into(),
        clean.replace('\n', " \n\n  ").into(),
        clean.replace("\n{", " {").replace("Frames: ", "Frames :").into(),
        keywords.iter().fold(clean.clone(), |text, word| text.replace(word, &word.to_lowercase())).into(),
        format!("# exported on a Tuesday\n{clean}\u{1a}").into(),
        clean.replace(" 0.00000", " +0e-3").into(),
        clean.trim_end().into(),
    ];
    let wanted = load("w.bvh", clean).asset;
    for (index, spelling) in spellings.into_iter().enumerate() {
        let found = load("w.BVH", spelling).asset;
        assert!(
            found.skeleton == wanted.skeleton && found.clips == wanted.clips && found.warnings.is_empty(),
            "spelling {index}"
        );
    }
}

#[test]
fn names_keep_their_spaces_and_accents() {
    let asset = load(
        "w.bvh",
        bvh(&walker(), PLAIN).replace("LeftFoot", "pied gauche é").replace("Chest", "rig:Chest 1"),
    )
    .asset;
    assert_eq!(
        (asset.skeleton.find("pied gauche é"), asset.skeleton.find("rig:Chest 1")),
        (Some(3), Some(9))
    );
    assert_eq!(guess(&asset).rig.legs[0].ankle, 3);
}

#[test]
fn whole_rows_load_whatever_the_header_says() {
    let clean = bvh(&walker(), PLAIN);
    for declared in [0, 7, 500] {
        let asset = load("w.bvh", clean.replace("Frames: 31", &format!("Frames: {declared}"))).asset;
        assert_eq!(asset.clips[0].frame_count, FRAMES);
        assert_warns(&asset, &format!("says {declared} frames, but the file has 31"));
    }
    let asset = load("w.bvh", &clean[..clean.len() - 100]).asset;
    assert_eq!(asset.clips[0].frame_count, FRAMES - 1);
    assert_warns(&asset, "cut off in mid-row");
}

#[test]
fn a_bad_file_names_the_cause_and_the_line() {
    for (from, to, cause) in [
        ("HIERARCHY", "<html>", "line 1: expected HIERARCHY"),
        ("OFFSET 5 5 5", "OFFSET 5 5", "line 5: expected a finite number, found \"CHANNELS\""),
        ("Zrotation", "Wrotation", "line 5: expected another channel"),
        ("Zrotation", "Xrotation", "line 5: expected another channel"),
        ("}\n}\n", "}\n", "line 10: \"a\" has no closing brace"),
        ("}\n}\n", "}\n}\n}\n", "line 11: expected ROOT or MOTION"),
        ("Frames: 2", "Frames: -2", "line 12: expected a count"),
        ("0.04", "0", "line 13: the frame time is 0"),
        ("0.04", "0,04", "line 13: expected a finite number, found \"0,04\" (BVH has decimal points"),
        ("90 90 0", "90 NaN 0", "line 14: expected a finite number"),
        ("90 90 0", "90 1e99 0", "line 14: expected a finite number"),
        ("1 2 3 0", "1 1e20 3 0", "line 15: \"1e20\" is too large"),
        ("OFFSET 0 0 1", "OFFSET 0 -1e12 1", "line 8: \"-1e12\" is too large"),
        ("90 90 0", "90 90", "line 14: the row has 5 values, but the joints have 6 channels"),
        ("0 90 90", "0 90 90 7", "line 15: the row has 7 values"),
        ("1 2 3 90 90 0\n1 2 3 0 90 90\n", "", "line 13: no whole frame"),
        ("Frames: 2", "Frames: 99999999999", "too large: 99999999999 frames"),
    ] {
        assert_refused("a.bvh", SMALL.replace(from, to), cause);
        assert_refused("a.bvh", SMALL.replace(from, to).replace('\n', "\r\n"), cause);
    }
    assert_refused("a.bvh", &SMALL[..30], "the file ends before");
    assert_refused("a.bvh", "", "empty");
    assert_refused("a.bvh", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_refused("a.footlock", SMALL, "a project is for the window");
    assert_refused("a.txt", SMALL, "reads files that end in .bvh");
}

#[test]
fn limits_are_met_exactly() {
    let chain = |depth: usize| {
        let joints = "JOINT j\n{\n".repeat(depth - 1);
        format!(
            "HIERARCHY\nROOT r\n{{\nCHANNELS 1 Xposition\n{joints}{}MOTION\nFrames: 1\nFrame Time: 1\n0\n",
            "}\n".repeat(depth)
        )
    };
    assert_eq!(load("a.bvh", chain(1024)).asset.skeleton.joints.len(), 1024);
    assert_refused("a.bvh", chain(1025), "levels of nested joints");
    let wide = |joints: usize, frames: usize| {
        let (roots, row) = ("ROOT r\n{\nCHANNELS 1 Xposition\n}\n".repeat(joints), "0 ".repeat(joints));
        format!("HIERARCHY\n{roots}MOTION\nFrames: {frames}\nFrame Time: 1\n{row}\n")
    };
    assert_refused("a.bvh", wide(20_001, 1), "20001 joints");
    assert_refused("a.bvh", wide(200, 432_000), "joints × frames");
    assert_warns(&load("a.bvh", wide(100, 432_000)).asset, "says 432000 frames");
}

#[test]
fn a_rate_or_milliseconds_in_place_of_the_frame_time_is_pointed_out() {
    for (written, rate) in [("30", "30"), ("29.97", "29.97"), ("33.333", "30"), ("8.33", "120")] {
        let asset = load("a.bvh", SMALL.replace("0.04", written)).asset;
        assert_warns(&asset, &format!("where {rate} frames a second was probably meant"));
    }
    assert_refused("a.bvh", SMALL.replace("0.04", "120"), "120 frames a second was probably meant");
    assert!(load("a.bvh", SMALL.replace("0.04", "0.5")).asset.warnings.is_empty());
}

#[test]
fn a_letter_that_holds_the_byte_of_a_brace_stays_in_its_name() {
    for (encoding, name) in
        [(encoding_rs::SHIFT_JIS, "ボーン"), (encoding_rs::SHIFT_JIS, "本"), (encoding_rs::GBK, "調")]
    {
        assert!(encoding.encode(name).0.contains(&b'{'));
        let text = bvh(&walker(), PLAIN).replace("Chest", name);
        for text in [text.replace("\n{", " {"), text] {
            let asset = load("w.bvh", encoding.encode(&text).0).asset;
            assert_is_the_walker(&asset);
            assert_warns(&asset, "not UTF-8");
        }
    }
    assert_eq!(load("a.bvh", SMALL.replace("a\n{", "é{")).asset.skeleton.joints[0].name, "é");
}
