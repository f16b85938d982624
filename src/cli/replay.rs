//! `footlock trace -o F.json`: everything that goes into the runtime lock and comes out of it, unrounded.

use serde_json::{Value, json};

use super::Result;
use crate::bake::Staged;
use crate::lock::{FeetInput, FootLock, FootReport, PartInput, SoleInput};
use crate::math::Transform;
use crate::rig::{Character, Foot, Leg};
use crate::settings::Settings;

const VERSION: u32 = 1;

/// Plays `take` once through a new lock, so that a port can start from nothing too.
pub(super) fn record(take: &Staged, settings: &Settings) -> Result<Value> {
    let (character, legs) = (&take.character, 0..take.tracks.legs.len());
    let mut lock = FootLock::new(character, settings.runtime);
    (lock.ground_settings, lock.shin_gap) = (settings.ground, settings.hold.shin_gap);
    let curves: Vec<_> = legs.map(|leg| take.sole_inputs(leg)).collect();
    let mut frames = Vec::new();
    for frame in take.tracks.first_frame..take.clip.frame_count {
        let soles: Vec<_> = curves.iter().map(|soles| soles[frame % soles.len()]).collect();
        let input = take.frame_input(frame, FeetInput::Soles(&soles));

        let (animated, mut pose, mut rays) = (take.clip.pose(frame), take.clip.pose(frame), Vec::new());
        let reports = lock.update_frame(&mut pose, &input, |ray| {
            let hit = ray.cast(take.ground()?);
            let answer = hit.map(|hit| json!({"height": hit.height, "normal": hit.normal}));
            rays.push(json!({"from": ray.from, "length": ray.length, "hit": answer}));
            hit
        })?;
        let reports: Vec<Value> = reports.iter().map(report).collect();
        let contacts: Vec<Value> = soles.iter().map(sole).collect();
        frames.push(json!({
            "frame": frame, "dt": input.dt, "world_from_model": input.world_from_model, "plane_height": input.plane_height,
            "withheld_travel": input.withheld_travel, "contacts": contacts,
            "pose": Vec::from_iter(animated.iter().map(transform)), "rays": rays,
            "solved_pose": Vec::from_iter(pose.iter().map(transform)), "reports": reports,
            "pelvis_offset": lock.pelvis_offset(), "stride": lock.stride(),
        }));
    }
    Ok(json!({
        "version": VERSION, "holds": if take.footing.holds_soles() { "sole" } else { "toe" }, "rig": rig(character),
        "settings": {"runtime": settings.runtime, "ground": settings.ground, "shin_gap": settings.hold.shin_gap},
        "frames": frames,
    }))
}

fn transform(local: &Transform) -> Value {
    json!([local.translation, local.rotation, local.scale])
}

fn rig(character: &Character) -> Value {
    let joints = character.skeleton().joints.iter().map(|joint| {
        json!({"name": joint.name, "parent": joint.parent, "rest": transform(&joint.rest), "can_translate": joint.can_translate, "is_bone": joint.is_bone})
    });
    let leg = |(leg, foot): (&Leg, &Foot)| {
        json!({
            "name": leg.name, "hip": leg.hip, "knee": leg.knee, "heel": leg.ankle, "toe": leg.toe,
            "up_in_ankle": foot.up_in_ankle, "forward_in_ankle": foot.forward_in_ankle,
            "ball_in_ankle": foot.ball_in_ankle, "tip_in_toe": foot.tip_in_toe, "ankle_height": foot.ankle_height,
            "toe_height": foot.toe_height, "toe_end_height": foot.toe_end_height,
            "heel_overhang": foot.heel_overhang, "knee_axis_in_knee": foot.knee_axis_in_knee,
        })
    };
    json!({
        "joints": Vec::from_iter(joints), "pelvis": character.rig().pelvis,
        "legs": Vec::from_iter(character.rig().legs.iter().zip(&character.feet).map(leg)),
        "leg_length": character.leg_length, "world_from_model": character.world_from_model,
        "has_mesh": !character.asset.model.meshes.is_empty(),
    })
}

fn part(part: &PartInput) -> Value {
    json!({
        "in_contact": part.in_contact, "time_to_contact": part.time_to_contact,
        "above_rest": part.above_rest, "above_least": part.above_least,
    })
}

fn sole(sole: &SoleInput) -> Value {
    json!({
        "heel": part(&sole.heel), "toe": part(&sole.toe), "tip_above_least": sole.tip_above_least,
        "landing_offset": sole.landing_offset,
    "never_steps": sole.never_steps,
    })
}

fn report(report: &FootReport) -> Value {
    json!({
        "state": report.state.name(), "heel_state": report.heel_state.name(),
        "reason": report.reason.map(|reason| reason.name()), "weight": report.weight, "stepped": report.stepped,
        "anchor": report.anchor, "heel_anchor": report.heel_anchor,
        "toe_target": report.targets.toe, "ankle_target": report.targets.ankle,
    })
}
