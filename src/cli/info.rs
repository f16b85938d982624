//! `footlock info`.

use std::io::Write;
use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::console::{one_line, rounded, write_line};
use super::{Options, Outcome, Result};
use crate::anim::Part;
use crate::bake::Take;
use crate::pipeline::Pipeline;
use crate::rig::{Actor, Character, Leg};

#[derive(clap::Args)]
pub(super) struct Info {
    #[arg(value_name = "FILE|PROJECT")]
    file: PathBuf,
    /// Print JSON in place of text.
    #[arg(long)]
    json: bool,
    /// Also list every joint, indented under its parent.
    #[arg(long)]
    joints: bool,
    #[command(flatten)]
    options: Options,
}

/// What the feet say about a clip.
struct Gait {
    in_place: bool,
    loops: bool,
    speed: f32,
    floor: f32,
    contacts: usize,
}

impl Gait {
    fn of(take: &Take) -> Self {
        Self {
            in_place: take.in_place(),
            loops: take.loops(),
            speed: take.speed,
            floor: take.footing.floor.height,
            contacts: take.footing.planted[Part::Toe]
                .iter()
                .map(|planted| take.tracks.timeline().runs(planted).len())
                .sum(),
        }
    }
}

impl Info {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        let pipeline = self.options.open_aloud(&self.file)?;
        let has_legs = !pipeline.character().feet.is_empty();
        let gait =
            |&clip: &usize| has_legs.then(|| pipeline.take(clip).map(|take| Gait::of(&take))).transpose();
        let gaits: Vec<Option<Gait>> = pipeline.clips().par_iter().map(gait).collect::<Result<_, _>>()?;
        if self.json {
            writeln!(out, "{:#}", self.to_json(&pipeline, &gaits))?;
        } else {
            write_rig(&pipeline, out)?;
            write_clips(&pipeline, &gaits, out)?;
            if self.joints {
                write_joints(pipeline.character(), out)?;
            }
        }
        Ok(Outcome::Success)
    }

    fn to_json(&self, pipeline: &Pipeline, gaits: &[Option<Gait>]) -> Value {
        let (character, asset) = (pipeline.character(), &pipeline.document().asset);
        let detected = &character.detected;
        let leg = |leg: &Leg| -> Value {
            let joints = leg_joints(leg).map(|(part, joint)| (part, own_name(character, joint)));
            [("name", Some(leg.name.as_str()))].into_iter().chain(joints).collect()
        };
        let clip = |(&index, gait): (&usize, &Option<Gait>)| {
            let (clip, gait) = (&pipeline.source.clips[index].1, gait.as_ref());
            json!({
                "name": clip.name,
                "frames": clip.frame_count,
                "fps": (clip.fps() * 100.0).round() / 100.0,
                "in_place": gait.is_some_and(|gait| gait.in_place),
                "loops": gait.is_some_and(|gait| gait.loops),
                "speed": rounded(gait.map_or(0.0, |gait| gait.speed)),
                "floor": gait.map(|gait| rounded(gait.floor)),
                "contacts": gait.map_or(0, |gait| gait.contacts),
            })
        };
        let mut info = json!({
            "version": 1,
            // By way of text, so that 0.01 is not printed as 0.009999999776.
            "unit": detected.unit.to_string().parse::<f64>().ok(),
            "up": character.detected.up,
            "actors": pipeline.actors().iter().map(Actor::name).collect::<Value>(),
            "actor": pipeline.actor().map(Actor::name),
            "pelvis": own_name(character, detected.rig.pelvis),
            "legs": detected.rig.legs.iter().map(leg).collect::<Value>(),
            "leg_length": (!character.feet.is_empty()).then(|| rounded(character.leg_length)),
            "basis": {"unit": detected.unit_basis, "up": detected.up_basis, "pelvis": detected.pelvis_basis, "legs": detected.legs_basis},
            "clips": pipeline.clips().iter().zip(gaits).map(clip).collect::<Value>(),
            "meshes": asset.model.meshes.len(),
            "warnings": Vec::from_iter(pipeline.warnings().iter().map(super::options::with_flags)),
        });
        if self.joints {
            let joints = asset.skeleton.joints.iter();
            info["joints"] =
                joints.map(|joint| json!({"name": joint.name, "parent": joint.parent})).collect();
        }
        info
    }
}

fn leg_joints(leg: &Leg) -> [(&'static str, Option<usize>); 5] {
    [
        ("hip", Some(leg.hip)),
        ("knee", Some(leg.knee)),
        ("heel", Some(leg.ankle)),
        ("toe", leg.toe),
        ("toe_end", leg.toe_end),
    ]
}

/// A BVH End Site has no name in its file.
fn own_name(character: &Character, joint: Option<usize>) -> Option<&str> {
    let joint = &character.skeleton().joints[joint?];
    joint.is_named.then_some(&joint.name)
}

fn write_rig(pipeline: &Pipeline, out: &mut dyn Write) -> std::io::Result<()> {
    let (character, model) = (pipeline.character(), &pipeline.document().asset.model);
    let detected = &character.detected;
    let bones = character.skeleton().joints.iter().filter(|joint| joint.is_bone && joint.is_named).count();
    let triangles: usize = model.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum();
    write_line!(out, "{}", pipeline.document().path.display())?;
    writeln!(out, "  contents  bones: {bones}, triangles: {triangles}, textures: {}", model.textures.len())?;
    for (index, actor) in pipeline.actors().iter().enumerate() {
        let note = if Some(actor) == pipeline.actor() { " (shown below)" } else { "" };
        write_line!(out, "  {:10}{index}: {}{note}", if index == 0 { "actors" } else { "" }, actor.name())?;
    }
    writeln!(out, "  unit      {} m ({})", detected.unit, detected.unit_basis)?;
    writeln!(out, "  up        {} ({})", character.detected.up, detected.up_basis)?;
    let Some(pelvis) = own_name(character, detected.rig.pelvis).filter(|_| !character.feet.is_empty()) else {
        return writeln!(
            out,
            "  legs      none found; --joints lists the joints, to name them in a --preset"
        );
    };
    write_line!(out, "  pelvis    {pelvis} ({})", detected.pelvis_basis)?;
    writeln!(
        out,
        "  legs      {:.3} m long ({}): hip, knee, ankle, toe, toe end",
        character.leg_length, detected.legs_basis
    )?;
    for leg in &detected.rig.legs {
        let names = leg_joints(leg)
            .map(|(_, joint)| own_name(character, joint).or(joint.map(|_| "End Site")).unwrap_or("none"));
        write_line!(out, "    {}: {}", leg.name, names.join(", "))?;
    }
    Ok(())
}

fn write_clips(pipeline: &Pipeline, gaits: &[Option<Gait>], out: &mut dyn Write) -> std::io::Result<()> {
    let clips =
        Vec::from_iter(pipeline.source.clips.iter().take(pipeline.source.clip_count()).map(|(_, clip)| clip));
    if clips.is_empty() {
        return writeln!(out, "  clips     none");
    }
    let width = clips.iter().map(|clip| one_line(&clip.name).chars().count()).fold(4, usize::max);
    writeln!(out, "\n  {:>3}  {:width$}  frames     fps    m/s  floor m  contacts", "", "clip")?;
    for (&index, gait) in pipeline.clips().iter().zip(gaits) {
        let clip = &clips[index];
        write!(
            out,
            "  {index:>3}  {:width$}  {:>6}  {:>6.2}",
            one_line(&clip.name),
            clip.frame_count,
            clip.fps()
        )?;
        if let Some(Gait { in_place, loops, speed, floor, contacts }) = gait {
            let notes = [(in_place, "  in place"), (loops, "  loops")]
                .map(|(&holds, note)| if holds { note } else { "" });
            write!(out, "  {speed:>5.2}  {floor:>7.3}  {contacts:>8}{}", notes.concat())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_joints(character: &Character, out: &mut dyn Write) -> std::io::Result<()> {
    let skeleton = character.skeleton();
    let roots = (0..skeleton.joints.len()).filter(|&joint| skeleton.joints[joint].parent.is_none());
    let mut waiting: Vec<(usize, usize)> = roots.rev().map(|root| (root, 1)).collect();
    writeln!(out)?;
    while let Some((joint, depth)) = waiting.pop() {
        write_line!(out, "{}{}", "  ".repeat(depth), skeleton.joints[joint].name)?;
        let children: Vec<usize> = skeleton.children(joint).collect();
        waiting.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
    }
    Ok(())
}
