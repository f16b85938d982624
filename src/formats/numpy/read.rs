//! Works out what a file's arrays are, or says why they cannot be read.

use std::sync::Arc;

use glam::Vec3;

use super::array::{Array, find, find_any};
use super::bodies::{Body, KIT_JOINTS, SMPL_BODY_JOINTS};
use super::bundle::Bundle;
use super::field::{Cut, Field, Holds};
use super::hierarchy::{self, Hierarchy};
use super::layout::{Kind, Layout, Take};
use super::source::Source;
use super::tracks::Reader;
use super::{features, fit, gaps, recognise, size};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;
use crate::warning::WarningKind;

const RATE_KEYS: [&str; 6] =
    ["fps", "mocap_framerate", "mocap_frame_rate", "frame_rate", "framerate", "frameRate"];
/// Finding parents compares every joint with every other.
const MOST_JOINTS_WITHOUT_PARENTS: usize = 256;
/// A message lists no more arrays or gaps than this.
const MOST_LISTED: usize = 24;
const CONVERSION: &str = "Any motion can be saved as the world positions of its joints, (frames, joints, 3), with each \
    joint's parent: numpy.savez(\"new.npz\", joints=positions, parents=parents, fps=fps)";

pub(in crate::formats) fn read(bytes: Vec<u8>, name: &str) -> Result<Source> {
    let mut bundle = Bundle::open(bytes)?;
    let (arrays, unread) = bundle.arrays()?;
    let refuse = |why: &str| {
        let found =
            Vec::from_iter(arrays.iter().map(Array::to_string).chain(unread.clone()).take(MOST_LISTED));
        Problem::Unsupported(format!("{why}. It holds: {}. {CONVERSION}", found.join("; ")))
    };
    let own = Hierarchy::read(&arrays, &bundle.members)?;
    let layout = recognise::layout(&arrays, &bundle.members, own.as_ref())
        .and_then(|layout| layout.ok_or("no motion was recognised".to_owned()))
        .map_err(|why| refuse(&why))?;
    let first = &layout.fields[0];
    limits::JOINTS.check(layout.joints)?;
    limits::FRAMES.check(first.frames())?;
    limits::JOINT_FRAMES.check(layout.joints * first.takes() * first.frames())?;
    if let Some(count) = own
        .as_ref()
        .map(|own| own.order.len())
        .filter(|&it| layout.kind == Kind::Positions && it != layout.joints)
    {
        return Err(Problem::Invalid(format!(
            "it gives the parents of {count} joints, and {} has {}",
            first.array, layout.joints
        )));
    }

    let (rate, usual, mut warnings) =
        (stated_rate(&arrays, &bundle.members), usual_rate(&layout), Vec::new());
    if rate.is_none() {
        let assumed = format!("it gives no frame rate, so {usual} frames a second is assumed");
        warnings.push(WarningKind::FrameRate(None).warn(assumed));
    }
    let frame_time = 1.0 / rate.as_ref().map_or(usual, |(_, rate)| *rate);
    let (takes, bridged) = whole_takes(&layout, &arrays, frame_time, &mut bundle.members)
        .map_err(|problem| problem.unwrap_or_else(|| refuse("no frame of it is whole")))?;
    if !bridged.is_empty() {
        let listed = bridged[..bridged.len().min(MOST_LISTED)].join(", ");
        let more = if bridged.len() > MOST_LISTED {
            format!(" and {} more", bridged.len() - MOST_LISTED)
        } else {
            String::new()
        };
        warnings
            .push(WarningKind::Irregular.warn(format!("gaps of NaN or zeros are bridged: {listed}{more}")));
    }
    let numbered = find(&arrays, "frame_ids").and_then(|it| it.numbers(&bundle.members)).unwrap_or_default();
    if let Some(frame) = numbered.windows(2).position(|pair| pair[1] - pair[0] > 1.0) {
        warnings.push(
            WarningKind::Irregular.warn(format!(
                "its frame_ids skip some after frame {frame}, and it is read as if they did not"
            )),
        );
    }
    let reader = Reader { members: &bundle.members, joints: layout.joints };
    let mut body = match layout.kind {
        Kind::Smpl { is_x: true } => Body::smpl(layout.joints).lowered(),
        Kind::Smpl { .. } => Body::smpl(layout.joints),
        Kind::Rotations => Body::unnamed(own.as_ref().map(|own| own.parents.clone()).unwrap_or_default()),
        Kind::Positions => placed_body(&reader, &takes[0], own.as_ref())?.ok_or_else(|| {
            refuse("its joints are not those of HumanML3D, KIT, the SMPL family, SOMA or the G1, in their order: save each joint's parent beside them")
        })?,
        Kind::Features => placed_body(&reader, &takes[0], None)?.ok_or_else(|| {
            refuse("as features it gives no human body, so it is probably normalised: save features * Std + Mean, with the data set's Std.npy and Mean.npy")
        })?,
    };
    if let Some(names) = hierarchy::names(&arrays, &bundle.members, layout.joints)
        .filter(|_| !matches!(layout.kind, Kind::Smpl { .. }))
    {
        let name = |joint: usize| {
            names[own.as_ref().and_then(|own| own.order.get(joint).copied()).unwrap_or(joint)].clone()
        };
        (body.names, body.rig, body.hinges) = ((0..layout.joints).map(name).collect(), None, Vec::new());
    }
    if unread.iter().any(|note| hierarchy::NAME_KEYS.iter().any(|key| note.starts_with(&format!("{key} ("))))
    {
        warnings.push(WarningKind::LeftOut.warn(
            "its joints' names are pickled, and so are not read: save them as numpy.array(names, dtype=str)",
        ));
    }
    let rests =
        match given_rest(&arrays, &reader, &body, own.as_ref().filter(|_| layout.kind == Kind::Rotations))? {
            _ if matches!(layout.kind, Kind::Positions | Kind::Features) => Vec::new(),
            Some(rest) => vec![rest; takes.len()],
            None if layout.kind == Kind::Rotations => {
                return Err(refuse("its rotations need each joint's `offsets`, (joints, 3)"));
            }
            None => {
                let fit = |take: &Take| {
                    Ok(size::fitted(
                        &body,
                        &reader.turned_tracks(take, &body, &body.rest)?,
                        take.frames(),
                        frame_time,
                    ))
                };
                let fits: Vec<Option<Vec<Vec3>>> = takes.iter().map(fit).collect::<Result<_>>()?;
                warnings.push(WarningKind::BodyShape.warn(guessed_size(&body, &fits)));
                fits.into_iter().map(|rest| rest.unwrap_or_else(|| body.rest.clone())).collect()
            }
        };
    let mut source = Source {
        name: name.to_owned(),
        bundle: Arc::new(bundle),
        arrays,
        layout,
        takes,
        body,
        rests,
        rate,
        frame_time,
        warnings,
    };
    source.warnings.extend(source.unused_motion());
    Ok(source)
}

fn stated_rate(arrays: &[Array], members: &[Vec<u8>]) -> Option<(Array, f64)> {
    let stated = |array: &Array| match array.numbers(members)?[..] {
        [rate] if limits::FRAME_RATES.contains(&rate) => Some((array.clone(), rate)),
        _ => None,
    };
    RATE_KEYS.iter().find_map(|key| stated(find(arrays, key)?))
}

/// That of the data set that a layout comes from, which the models that learnt from it keep.
fn usual_rate(layout: &Layout) -> f64 {
    match (layout.kind, layout.joints, layout.fields.len()) {
        (Kind::Positions | Kind::Features, SMPL_BODY_JOINTS, 1) => 20.0,
        (Kind::Positions | Kind::Features, KIT_JOINTS, 1) => 12.5,
        // AIST++.
        _ if layout.fields[0].array.key == "smpl_poses" => 60.0,
        _ => 30.0,
    }
}

/// The takes that have any frames, and each gap that was bridged in them. The error is `None` where there are none.
fn whole_takes(
    layout: &Layout,
    arrays: &[Array],
    frame_time: f64,
    members: &mut Vec<Vec<u8>>,
) -> Result<(Vec<Take>, Vec<String>), Option<Problem>> {
    let (mut takes, mut bridged) = (Vec::new(), Vec::new());
    for mut take in layout.takes(arrays, members) {
        let Some(gaps) = gaps::mend(&mut take, layout.joints, frame_time, members)? else { continue };
        let of =
            if layout.fields[0].takes() > 1 { format!(" of take {}", take.index) } else { String::new() };
        bridged.extend(gaps.into_iter().map(|gap| match gap.len() {
            1 => format!("frame {}{of}", gap.start),
            _ => format!("frames {} to {}{of}", gap.start, gap.end - 1),
        }));
        if layout.kind == Kind::Features {
            features::decode(&mut take, layout.joints, members)?;
        }
        takes.push(take);
    }
    if takes.is_empty() { Err(None) } else { Ok((takes, bridged)) }
}

/// The file's own hierarchy, or a known one, or the one that its rotations show.
fn placed_body(reader: &Reader, take: &Take, own: Option<&Hierarchy>) -> Result<Option<Body>> {
    let frames = fit::sample_frames(take.frames());
    let places: Vec<_> = frames.clone().map(|frame| reader.places(take, frame)).collect::<Result<_>>()?;
    let known = Body::known(reader.joints)
        .filter(|body| fit::bones_hold(body, &places))
        .map(|body| body.sided(&places));
    Ok(match (own, known, take.field(Holds::WorldRotations)) {
        (Some(own), known, _) => Some(
            known
                .filter(|it| it.parents == own.parents)
                .unwrap_or_else(|| Body::unnamed(own.parents.clone())),
        ),
        (None, None, Some(turns)) if reader.joints <= MOST_JOINTS_WITHOUT_PARENTS => {
            let rotations: Vec<_> =
                frames.map(|frame| reader.rotations(turns, frame)).collect::<Result<_>>()?;
            Some(Body::unnamed(fit::parents(&places, &rotations)))
        }
        (None, known, _) => known,
    })
}

/// The rest pose, from the file's `rest_joints` or from the `offsets` of its `own` joints.
fn given_rest(
    arrays: &[Array],
    reader: &Reader,
    body: &Body,
    own: Option<&Hierarchy>,
) -> Result<Option<Vec<Vec3>>> {
    let keys = if own.is_some() { &["rest_joints", "offsets"][..] } else { &["rest_joints"] };
    let Some(given) = find_any(arrays, keys) else { return Ok(None) };
    // Each row is one joint, so it reads as that many frames of one.
    let rows = Field::new(Holds::WorldPositions, given, Cut::default(), 3)
        .filter(|it| it.frames() >= reader.joints && it.count() == 3);
    let rows = rows.ok_or_else(|| {
        Problem::Invalid(format!("{given} should be (joints, 3), with at least {} joints", reader.joints))
    })?;
    let mut rest = Vec::new();
    for (joint, parent) in body.parents.iter().enumerate() {
        let row = rows.vector(reader.members, own.map_or(joint, |own| own.order[joint]), 0)?;
        // Beside offsets, the root's travel is its whole place.
        rest.push(if given.key == "offsets" {
            parent.map_or(Vec3::ZERO, |parent| rest[parent] + row)
        } else {
            row
        });
    }
    Ok(Some(rest))
}

fn guessed_size(body: &Body, fits: &[Option<Vec<Vec3>>]) -> String {
    let [_, knee, ankle, _] = super::bodies::SMPL_LEGS[0];
    let leg = |rest: &[Vec3]| body.offset(rest, knee).length() + body.offset(rest, ankle).length();
    let size = match fits {
        [Some(rest)] => format!("its size is fitted to the motion, with legs of {:.2} m", leg(rest)),
        [None] => format!(
            "the motion shows no other size than an average one, with legs of {:.2} m",
            leg(&body.rest)
        ),
        _ => "each take's size is fitted to its motion".to_owned(),
    };
    format!("it has no `rest_joints`, so the body's proportions are approximate: {size}")
}
