//! Layouts of local rotations with the root's travel: SMPL's under its many keys, and any whose body the file gives.

use super::array::{Array, find, find_any};
use super::bodies::{SMPL_BODY_JOINTS, SMPL_JOINTS, SMPL_KNEES, SMPL_X_JOINTS};
use super::encoding::{self, Spelling};
use super::field::{Cut, Field, Holds};
use super::hierarchy::Hierarchy;
use super::layout::{Found, Kind, Layout, UNNAMED, cut_of_two};
use crate::math::median;

/// Many files have both the whole pose and its parts.
const WHOLE: [&str; 5] = ["poses", "pose", "fullpose", "smpl_poses", "bodyPose"];
const ROOT: [&str; 2] = ["global_orient", "root_orient"];
const BODY: [&str; 2] = ["body_pose", "pose_body"];
/// Keys that are read only where a file has no positions.
const OTHER: [&str; 5] = ["rotations", "local_rotations", "local_rot_mats", "quats", "quaternions"];
const SHIFTS: [&str; 9] = [
    "trans",
    "transl",
    "translation",
    "smpl_trans",
    "bodyTranslation",
    "root_trans",
    "root_translation",
    "root_positions",
    "root_pos",
];
/// A tracker marks its arrays in the world with one of these starts and ends, beside those in its camera's space.
const IN_THE_WORLD: [[&str; 2]; 4] = [["", "_world"], ["", "_global"], ["smpl_params_global.", ""], ["", ""]];
/// Nobody keeps up this many metres a frame.
const FASTEST_STEP: f32 = 1.2;
const WHOLE_COUNTS: [usize; 4] = [SMPL_BODY_JOINTS, SMPL_JOINTS, 52, SMPL_X_JOINTS];
/// Where a row of Motion-X has its rotations, its travel and its body's shape.
const MOTION_X: [std::ops::Range<usize>; 3] = [0..66, 309..312, 312..322];

struct Keys<'a> {
    arrays: &'a [Array],
    members: &'a [Vec<u8>],
    /// What their names start and end with.
    marks: [&'a str; 2],
}

pub(super) fn of_smpl(arrays: &[Array], members: &[Vec<u8>], own: Option<&Hierarchy>) -> Found {
    let in_space = |marks| Keys { arrays, members, marks }.layout(&WHOLE, own).transpose();
    let found = IN_THE_WORLD.into_iter().find_map(in_space).transpose()?;
    if found.is_none() && arrays.iter().any(|array| array.key.contains("_incam")) {
        return Err(
            "its motion is in a camera's space, which has no floor, so save the tracker's global arrays"
                .into(),
        );
    }
    Ok(found)
}

pub(super) fn of_any(arrays: &[Array], members: &[Vec<u8>], own: Option<&Hierarchy>) -> Found {
    Keys { arrays, members, marks: [""; 2] }.layout(&OTHER, own)
}

pub(super) fn of_motion_x(arrays: &[Array]) -> Option<Layout> {
    let [poses, shift, betas] = MOTION_X;
    let array = find_any(arrays, &UNNAMED).filter(|it| it.shape().last() == Some(&betas.end))?;
    let all = Field::new(
        Holds::Numbers,
        array,
        if array.axes.len() == 3 { Cut::TAKES_FIRST } else { Cut::default() },
        1,
    )?;
    (all.count() == betas.end).then(|| Layout {
        kind: Kind::Smpl { is_x: true },
        joints: SMPL_BODY_JOINTS,
        fields: vec![
            all.of_numbers(Holds::LocalRotations, poses, 3),
            all.of_numbers(Holds::RootShift, shift, 3),
        ],
        betas: Some(all.of_numbers(Holds::Numbers, betas.clone(), betas.len())),
    })
}

impl Keys<'_> {
    fn all(&self, keys: &[&str]) -> Vec<&Array> {
        keys.iter()
            .filter_map(|key| find(self.arrays, &format!("{}{key}{}", self.marks[0], self.marks[1])))
            .collect()
    }

    fn layout(&self, whole: &[&str], own: Option<&Hierarchy>) -> Found {
        let (wholes, roots, bodies) = (self.all(whole), self.all(&ROOT), self.all(&BODY));
        let Some(&main) = wholes.first().or(bodies.first().filter(|_| !roots.is_empty())) else {
            return Ok(None);
        };
        let own =
            own.filter(|own| !super::bodies::is_smpl(&own.parents) || find(self.arrays, "offsets").is_some());
        let (shifts, cut) = (self.all(&SHIFTS), self.cut(main));
        let read = |array: &Array, counts: &[usize], first_joint: usize| {
            let mut field = encoding::rotations(array, cut, counts, self.members)?;
            field.first_joint = first_joint;
            Ok::<_, String>(field)
        };
        let counts = own.map_or(WHOLE_COUNTS.to_vec(), |own| vec![own.order.len()]);
        let parts = (wholes.iter().map(|it| read(it, &counts, 0)))
            .chain(bodies.iter().map(|it| read(it, &[SMPL_BODY_JOINTS - 1, SMPL_JOINTS - 1], 1)))
            .chain(roots.iter().map(|it| read(it, &[1], 0)));
        let mut fields: Vec<Field> = parts.collect::<Result<_, _>>()?;
        let (end, is_first) = (fields[0].joints().end, whole == WHOLE);
        if own
            .map_or(end < SMPL_BODY_JOINTS || (!is_first && shifts.is_empty()), |own| end != own.order.len())
        {
            return Ok(None);
        }
        if own.is_some() && fields[0].width == 3 && !is_first {
            return Err(format!(
                "{main} could be axis-angles or Euler angles, so save axis-angles as `poses`, and any others as quaternions"
            ));
        }
        let knees = if own.is_some() { &[][..] } else { &SMPL_KNEES };
        let spelling = |field: &Field| {
            let telling =
                fields.iter().find(|it| it.width == field.width && it.joints().len() > 1).unwrap_or(field);
            Spelling::of(
                telling,
                if telling.joints().end >= SMPL_BODY_JOINTS { knees } else { &[] },
                self.members,
            )
        };
        fields =
            fields.iter().map(|field| Ok(spelling(field)?.apply(field))).collect::<Result<_, String>>()?;
        for field in fields.iter_mut().filter(|it| it.joints() == (0..end)) {
            own.inspect(|own| *field = field.of_joints(own.order.iter().copied()));
        }
        let turned = self.root_apart(&mut fields, cut)?;
        for (array, holds) in turned
            .map(|it| (it, Holds::TurnedRootShift))
            .into_iter()
            .chain(shifts.iter().map(|it| (*it, Holds::RootShift)))
        {
            let shift = Field::new(holds, array, cut, 3).filter(|it| it.joints().len() == 1);
            let mut shift = shift.ok_or_else(|| format!("{array} should have three numbers a frame"))?;
            // AIST++ keeps its travel in the units of its video.
            let scaling = find(self.arrays, "smpl_scaling").filter(|_| array.key == "smpl_trans");
            shift.scale = scaling
                .and_then(|it| it.numbers(self.members)?.first().copied())
                .filter(|it| it.is_normal())
                .unwrap_or(1.0);
            let steps = shift.samples(self.members).into_iter().filter_map(|(take, frame)| {
                Some(
                    take.vector(self.members, frame, 0)
                        .ok()?
                        .distance(take.vector(self.members, frame.checked_sub(1)?, 0).ok()?),
                )
            });
            if own.is_none() && median(steps).is_some_and(|step| step > FASTEST_STEP) {
                return Err(format!("{array} goes too fast to be in metres, as SMPL's travel is"));
            }
            fields.push(shift);
        }
        if let Some(other) =
            fields.iter().find(|it| (it.takes(), it.frames()) != (fields[0].takes(), fields[0].frames()))
        {
            return Err(format!("{} has other frames than {}", other.array, fields[0].array));
        }
        // In the models with fingers, the joints after the body's are not SMPL's two hands.
        let has_hands = fields.iter().any(|field| field.joints().end == SMPL_JOINTS);
        let version = find(self.arrays, "smplVersion").and_then(|it| it.numbers(self.members));
        let has_face =
            ["jaw_pose", "pose_jaw", "expression"].iter().any(|key| find(self.arrays, key).is_some());
        let is_x = end == SMPL_X_JOINTS || has_face || version.is_some_and(|it| it == [2.0]);
        let (kind, joints) = match own {
            Some(_) => (Kind::Rotations, end),
            None => (Kind::Smpl { is_x }, if has_hands { SMPL_JOINTS } else { SMPL_BODY_JOINTS }),
        };
        Ok(Some(Layout { kind, joints, fields, betas: None }))
    }

    /// Several takes give the travel a third axis.
    fn cut(&self, main: &Array) -> Cut {
        match self.all(&SHIFTS).first().map(|it| (it, it.shape())) {
            Some((shift, shape))
                if matches!(shape[..], [_, (2..), 3]) && main.shape().starts_with(&shape[..2]) =>
            {
                cut_of_two(shift, self.arrays, self.members)
            }
            _ => Cut::default(),
        }
    }

    /// EasyMocap turns the posed body about the origin by `Rh`, and then moves it by `Th`, which this gives.
    fn root_apart(&self, fields: &mut Vec<Field>, cut: Cut) -> Result<Option<&Array>, String> {
        let (Some(turn), Some(shift)) = (self.all(&["Rh"]).pop(), self.all(&["Th"]).pop()) else {
            return Ok(None);
        };
        for field in fields.iter_mut().filter(|it| it.first_joint == 0) {
            let is_turned = |(take, frame): &(Field, usize)| {
                take.rotation(self.members, *frame, 0).is_ok_and(|it| !it.is_near_identity())
            };
            if field.samples(self.members).iter().any(is_turned) {
                return Err(format!("both {turn} and {} turn the root", field.array));
            }
            *field = field.of_joints(1..field.joints().end);
            field.first_joint = 1;
        }
        fields.push(encoding::rotations(turn, cut, &[1], self.members)?);
        Ok(Some(shift))
    }
}
