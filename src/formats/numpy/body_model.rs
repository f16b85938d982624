//! The user's own model of the SMPL family, which turns `betas` into the joints of a rest pose.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use glam::{DVec3, Vec3};

use super::array::{Array, find};
use super::bodies::{SMPL_BODY_JOINTS, SMPL_JOINTS};
use super::bundle::Bundle;
use crate::formats::disk::read_file;
use crate::formats::error::{FormatError, Problem, Result};

const CONVERSION: &str = "A body model is an .npz with v_template (V, 3), shapedirs (V, 3, B) and J_regressor (J, V). \
    With the smplx package: m = smplx.create(FILE); numpy.savez(\"model.npz\", v_template=m.v_template, \
    shapedirs=m.shapedirs, J_regressor=m.J_regressor)";

type Version = (PathBuf, Option<SystemTime>, u64);

/// A model is a hundred megabytes, and a data set uses one for every clip.
static LAST_READ: Mutex<Option<(Version, Arc<BodyModel>)>> = Mutex::new(None);

#[derive(Debug)]
pub(in crate::formats) struct BodyModel {
    /// For each joint: its place on the mean body, and then how far each of the `betas` moves it.
    joints: Vec<Vec<DVec3>>,
}

impl BodyModel {
    pub(in crate::formats) fn open(path: &Path) -> Result<Arc<Self>, FormatError> {
        let mut last = LAST_READ.lock().unwrap_or_else(PoisonError::into_inner);
        let mut read = || {
            let facts = std::fs::metadata(path)?;
            let version = (path.to_owned(), facts.modified().ok(), facts.len());
            if let Some((_, model)) = last.as_ref().filter(|(known, _)| *known == version) {
                return Ok(model.clone());
            }
            let model = Self::read(read_file(path)?)
                .ok_or_else(|| Problem::Unsupported(format!("not a body model. {CONVERSION}")))?;
            Ok(last.insert((version, Arc::new(model))).1.clone())
        };
        read().map_err(|problem: Problem| problem.in_file(path))
    }

    fn read(bytes: Vec<u8>) -> Option<Self> {
        let bundle = Bundle::open(bytes).ok()?;
        let arrays = bundle.arrays().ok()?.0;
        let (template, shapes, regressor) =
            (find(&arrays, "v_template")?, find(&arrays, "shapedirs")?, find(&arrays, "J_regressor")?);
        let (&[vertices, 3, betas], &[joints, columns]) = (&shapes.shape()[..], &regressor.shape()[..])
        else {
            return None;
        };
        if template.shape() != [vertices, 3]
            || columns != vertices
            || vertices == 0
            || joints < SMPL_BODY_JOINTS
        {
            return None;
        }
        let number = |array: &Array, indices: &[usize]| {
            let place: usize = array.axes.iter().zip(indices).map(|(axis, index)| axis.stride * index).sum();
            array.scalar.get(&bundle.members[array.member][array.start + place..]).filter(|it| it.is_finite())
        };
        let joint = |joint: usize| {
            let mut sums = vec![DVec3::ZERO; 1 + betas];
            for vertex in 0..vertices {
                let weight = number(regressor, &[joint, vertex])?;
                for axis in (0..3).filter(|_| weight != 0.0) {
                    sums[0][axis] += weight * number(template, &[vertex, axis])?;
                    for beta in 0..betas {
                        sums[1 + beta][axis] += weight * number(shapes, &[vertex, axis, beta])?;
                    }
                }
            }
            Some(sums)
        };
        // Only SMPL itself has two hands after the body's joints.
        let count = if joints == SMPL_JOINTS { joints } else { SMPL_BODY_JOINTS };
        Some(Self { joints: (0..count).map(joint).collect::<Option<_>>()? })
    }

    pub(super) fn rest(&self, betas: &[f64]) -> Vec<Vec3> {
        let place = |joint: &Vec<DVec3>| {
            joint[0] + joint[1..].iter().zip(betas).map(|(way, beta)| way * beta).sum::<DVec3>()
        };
        self.joints.iter().map(|joint| place(joint).as_vec3()).collect()
    }
}
