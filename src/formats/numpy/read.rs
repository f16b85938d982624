//! Arrays as a skeleton and its clips.

use glam::{Quat, Vec3};

use super::array::Array;
use super::bodies::{Body, SMPL_BODY_JOINTS};
use super::bundle::Bundle;
use super::field::{Field, Holds};
use super::fit::{self, Fitter};
use super::layout::{Layout, find};
use super::source::Source;
use crate::anim::{Asset, Clip, Joint, JointTracks, Skeleton, Track};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;
use crate::math::Transform;
use crate::warning::{Warning, WarningKind};

const RATE_KEYS: [&str; 5] = ["fps", "mocap_framerate", "mocap_frame_rate", "frame_rate", "framerate"];
/// HumanML3D's rate, which the models that learnt from it keep.
const HUMANML3D_RATE: f64 = 20.0;
const USUAL_RATE: f64 = 30.0;
/// Finding parents compares every joint with every other.
const MOST_JOINTS_WITHOUT_PARENTS: usize = 256;
/// Offsets that differ by less than this share of the largest coordinate differ only by rounding.
const ROUNDING: f32 = 4e-6;
/// A refusal lists no more arrays than this.
const MOST_LISTED: usize = 24;

pub(in crate::formats) fn read(bytes: Vec<u8>, name: &str) -> Result<(Asset, Source)> {
    let bundle = Bundle::open(bytes)?;
    let (arrays, unread) = bundle.arrays()?;
    let members = &bundle.members;
    let refuse = |why: &str| {
        let found: Vec<String> =
            arrays.iter().map(Array::to_string).chain(unread.clone()).take(MOST_LISTED).collect();
        Problem::Unsupported(format!("{why}. It holds: {}", found.join("; ")))
    };
    let layout = Layout::recognise(&arrays, members).ok_or_else(|| {
        refuse("no motion was recognised: footlock reads joint positions (frames, joints, 3), with or without global_rot_mats, and SMPL's poses and trans, as f4 or f8")
    })?;
    limits::JOINTS.check(layout.joints)?;
    layout.takes.iter().try_for_each(|fields| limits::FRAMES.check(fields[0].frames()))?;
    limits::JOINT_FRAMES
        .check(layout.joints * layout.takes.iter().map(|fields| fields[0].frames()).sum::<usize>())?;

    let reader = Reader { arrays: &arrays, members, joints: layout.joints };
    let (first, mut warnings) = (&layout.takes[0], Vec::new());
    let is_smpl = field(first, Holds::WorldPositions).is_none();
    let body = match is_smpl {
        true => reader.smpl_body(&mut warnings)?,
        false => reader.body(first)?.ok_or_else(|| {
            refuse("its joints are not those of HumanML3D, SMPL, SOMA or the G1, in their order: save each joint's parent beside them, as `parents` in an .npz")
        })?,
    };
    let rate = reader.rate();
    let usual = if layout.joints == SMPL_BODY_JOINTS && first.len() == 1 && !is_smpl {
        HUMANML3D_RATE
    } else {
        USUAL_RATE
    };
    if rate.is_none() {
        warnings.push(
            WarningKind::FrameRate(None)
                .warn(format!("it gives no frame rate, so {usual} frames a second is assumed")),
        );
    }
    let frame_time = 1.0 / rate.as_ref().map_or(usual, |(_, rate)| *rate);
    let mut clips = Vec::new();
    let reference = if is_smpl { Vec::new() } else { reader.places(first, 0)? };
    for (index, fields) in layout.takes.iter().enumerate() {
        let joints = if is_smpl {
            reader.smpl_tracks(fields, &body)?
        } else {
            reader.placed_tracks(fields, &body, &reference)?
        };
        let name = if layout.takes.len() == 1 { name.to_owned() } else { format!("{name}_{index}") };
        clips.push(Clip {
            name,
            frame_time,
            frame_count: fields[0].frames(),
            joints,
            morphs: Vec::new(),
            marks: None,
        });
    }
    let joint = |index: usize| {
        let parent = body.parents[index];
        let has_place = !is_smpl || (parent.is_none() && field(first, Holds::RootShift).is_some());
        let offset =
            if is_smpl { rest_offset(&body, index) } else { usual_offset(&clips[0].joints[index], parent) };
        Joint {
            can_translate: has_place,
            ..Joint::new(&body.names[index], parent, Transform::from_translation(offset))
        }
    };
    let skeleton = Skeleton { joints: (0..layout.joints).map(joint).collect() };
    let asset = Asset {
        skeleton,
        clips,
        declared_unit: is_smpl.then_some(1.0),
        declared_rig: body.rig,
        warnings,
        ..Asset::default()
    };
    Ok((asset, Source { bundle, arrays, layout, rate }))
}

fn field(fields: &[Field], holds: Holds) -> Option<&Field> {
    fields.iter().find(|field| field.holds == holds)
}

fn rest_offset(body: &Body, joint: usize) -> Vec3 {
    body.rest[joint] - body.parents[joint].map_or(Vec3::ZERO, |parent| body.rest[parent])
}

/// A bone's mean offset, or a root's first place.
fn usual_offset(tracks: &JointTracks, parent: Option<usize>) -> Vec3 {
    let places = tracks.translation.values();
    parent.map_or(places[0], |_| {
        (places.iter().map(|place| place.as_dvec3()).sum::<glam::DVec3>() / places.len() as f64).as_vec3()
    })
}

struct Reader<'a> {
    arrays: &'a [Array],
    members: &'a [Vec<u8>],
    joints: usize,
}

impl Reader<'_> {
    fn rate(&self) -> Option<(Array, f64)> {
        let stated = |array: &Array| match array.numbers(self.members)?[..] {
            [rate] if limits::FRAME_RATES.contains(&rate) => Some((array.clone(), rate)),
            _ => None,
        };
        RATE_KEYS.iter().find_map(|key| stated(find(self.arrays, key)?))
    }

    fn smpl_body(&self, warnings: &mut Vec<Warning>) -> Result<Body> {
        let body = Body::smpl(self.joints);
        let Some(given) = find(self.arrays, "rest_joints") else {
            warnings.push(WarningKind::Joints.warn("SMPL's own body is not built in, so the proportions are approximate; save the true joints of the rest pose in the file, as `rest_joints`"));
            return Ok(body);
        };
        // Each row is one joint, so it reads as that many frames of one.
        let rows = Field::new(Holds::WorldPositions, given.clone(), 0)
            .filter(|rows| rows.frames() >= self.joints && rows.joints().len() == 1);
        let rows = rows.ok_or_else(|| {
            Problem::Invalid(format!("{given} should be (joints, 3), with at least {} joints", self.joints))
        })?;
        Ok(Body {
            rest: (0..self.joints).map(|row| rows.vector(self.members, row, 0)).collect::<Result<_>>()?,
            ..body
        })
    }

    /// The file's own hierarchy, or a known one, or the one that its rotations show.
    fn body(&self, fields: &[Field]) -> Result<Option<Body>> {
        let frames = fit::sample_frames(fields[0].frames());
        let places: Vec<_> = frames.clone().map(|frame| self.places(fields, frame)).collect::<Result<_>>()?;
        let known = Body::known(self.joints).filter(|body| fit::bones_hold(body, &places));
        let mut body = match (find(self.arrays, "parents"), known, field(fields, Holds::WorldRotations)) {
            (Some(parents), known, _) => {
                let parents = self.parents(parents)?;
                known.filter(|body| body.parents == parents).unwrap_or_else(|| Body::unnamed(parents))
            }
            (None, Some(known), _) => known,
            (None, None, Some(turns)) if self.joints <= MOST_JOINTS_WITHOUT_PARENTS => {
                let rotations: Vec<_> =
                    frames.map(|frame| self.rotations(turns, frame)).collect::<Result<_>>()?;
                Body::unnamed(fit::parents(&places, &rotations))
            }
            _ => return Ok(None),
        };
        let names = find(self.arrays, "joint_names").and_then(|names| names.texts(self.members));
        if let Some(names) =
            names.filter(|names| names.len() == self.joints && names.iter().all(|name| !name.is_empty()))
        {
            (body.names, body.rig) = (names, None);
        }
        Ok(Some(body))
    }

    fn parents(&self, array: &Array) -> Result<Vec<Option<usize>>> {
        let numbers =
            array.numbers(self.members).filter(|numbers| numbers.len() == self.joints).unwrap_or_default();
        // A root's parent is written as -1, or as that in an unsigned type.
        let parent =
            |number: &f64| Some(*number as usize).filter(|&parent| *number >= 0.0 && parent < self.joints);
        let parents: Vec<Option<usize>> = numbers.iter().map(parent).collect();
        if parents.is_empty() || parents.iter().enumerate().any(|(joint, &parent)| parent >= Some(joint)) {
            return Err(Problem::Invalid(format!(
                "{array} should give each of the {} joints an earlier one, or -1",
                self.joints
            )));
        }
        let mut depths = Vec::new();
        parents.iter().for_each(|parent| depths.push(parent.map_or(1, |parent| depths[parent] + 1)));
        limits::NESTING.check(depths.into_iter().max().unwrap_or(0))?;
        Ok(parents)
    }

    fn places(&self, fields: &[Field], frame: usize) -> Result<Vec<Vec3>> {
        (0..self.joints).map(|joint| fields[0].vector(self.members, frame, joint)).collect()
    }

    fn rotations(&self, field: &Field, frame: usize) -> Result<Vec<Quat>> {
        (0..self.joints).map(|joint| field.rotation(self.members, frame, joint)).collect()
    }

    fn smpl_tracks(&self, fields: &[Field], body: &Body) -> Result<Vec<JointTracks>> {
        let tracks = |joint: usize| {
            let mut tracks = JointTracks::constant(Transform::from_translation(rest_offset(body, joint)));
            // Backwards, so that the first field to give a value is the one that stays.
            for field in fields.iter().rev().filter(|field| field.joints().contains(&joint)) {
                let frames = 0..field.frames();
                if field.holds == Holds::RootShift {
                    let place = |frame| Ok(body.rest[joint] + field.vector(self.members, frame, joint)?);
                    tracks.translation = Track::new(frames.map(place).collect::<Result<_>>()?);
                } else {
                    tracks.rotation = Track::new(
                        frames
                            .map(|frame| field.rotation(self.members, frame, joint))
                            .collect::<Result<_>>()?,
                    );
                }
            }
            Ok(tracks)
        };
        (0..self.joints).map(tracks).collect()
    }

    /// Every joint is exactly where the file has it, so a bone that stretches there stretches here.
    fn placed_tracks(&self, fields: &[Field], body: &Body, reference: &[Vec3]) -> Result<Vec<JointTracks>> {
        let (fitter, turns) = (Fitter::new(body, reference), field(fields, Holds::WorldRotations));
        let (mut locals, mut largest) = (vec![Vec::new(); self.joints], 0.0_f32);
        for frame in 0..fields[0].frames() {
            let places = self.places(fields, frame)?;
            let rotations =
                turns.map_or_else(|| Ok(fitter.rotations(&places)), |turns| self.rotations(turns, frame))?;
            for (joint, parent) in body.parents.iter().enumerate() {
                let (back, origin) = parent.map_or((Quat::IDENTITY, Vec3::ZERO), |parent| {
                    (rotations[parent].inverse(), places[parent])
                });
                let (translation, rotation) =
                    (back * (places[joint] - origin), (back * rotations[joint]).normalize());
                locals[joint].push(Transform { translation, rotation, scale: Vec3::ONE });
                largest = largest.max(places[joint].abs().max_element());
            }
        }
        let tracks = |(locals, &parent): (Vec<Transform>, &Option<usize>)| {
            let tracks = JointTracks::from_transforms(&locals);
            let offset = usual_offset(&tracks, parent);
            let is_rigid =
                locals.iter().all(|local| local.translation.distance(offset) <= ROUNDING * largest);
            if is_rigid { JointTracks { translation: Track::constant(offset), ..tracks } } else { tracks }
        };
        Ok(locals.into_iter().zip(&body.parents).map(tracks).collect())
    }
}
