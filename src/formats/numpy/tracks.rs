//! A take's numbers as the tracks of its joints.

use glam::{Quat, Vec3};

use super::bodies::Body;
use super::field::{Field, Holds};
use super::fit::Fitter;
use super::layout::Take;
use crate::anim::{JointTracks, Track};
use crate::formats::error::Result;
use crate::math::Transform;

/// Offsets that differ by less than this share of the largest coordinate differ only by rounding.
const ROUNDING: f32 = 4e-6;

/// A bone's mean offset, or a root's first place.
pub(super) fn usual_offset(tracks: &JointTracks, parent: Option<usize>) -> Vec3 {
    let places = tracks.translation.values();
    parent.map_or(places[0], |_| {
        (places.iter().map(|place| place.as_dvec3()).sum::<glam::DVec3>() / places.len() as f64).as_vec3()
    })
}

pub(super) struct Reader<'a> {
    pub(super) members: &'a [Vec<u8>],
    pub(super) joints: usize,
}

impl Reader<'_> {
    pub(super) fn places(&self, take: &Take, frame: usize) -> Result<Vec<Vec3>> {
        (0..self.joints).map(|joint| take.fields[0].vector(self.members, frame, joint)).collect()
    }

    pub(super) fn rotations(&self, field: &Field, frame: usize) -> Result<Vec<Quat>> {
        (0..self.joints).map(|joint| field.rotation(self.members, frame, joint)).collect()
    }

    /// Of a take of local rotations, on a body with this `rest` pose.
    pub(super) fn turned_tracks(&self, take: &Take, body: &Body, rest: &[Vec3]) -> Result<Vec<JointTracks>> {
        let tracks = |joint: usize| {
            let mut tracks = JointTracks::constant(Transform::from_translation(body.offset(rest, joint)));
            let own = || take.fields.iter().filter(|field| field.joints().contains(&joint));
            if let Some(field) = own().find(|field| field.holds == Holds::LocalRotations) {
                let rotations = (0..take.frames()).map(|frame| field.rotation(self.members, frame, joint));
                tracks.rotation = Track::new(rotations.collect::<Result<_>>()?);
            }
            if let Some(field) = own().find(|field| field.holds != Holds::LocalRotations) {
                let place = |frame: usize| {
                    let unshifted = unshifted(field.holds, rest[joint], tracks.rotation.at(frame));
                    Ok(unshifted + field.vector(self.members, frame, joint)?)
                };
                tracks.translation = Track::new((0..take.frames()).map(place).collect::<Result<_>>()?);
            }
            Ok(tracks)
        };
        (0..self.joints).map(tracks).collect()
    }

    /// Every joint is exactly where the file has it, so a bone that stretches there stretches here.
    pub(super) fn placed_tracks(
        &self,
        take: &Take,
        body: &Body,
        reference: &[Vec<Vec3>],
    ) -> Result<Vec<JointTracks>> {
        let (fitter, turns) = (Fitter::new(body, reference), take.field(Holds::WorldRotations));
        let (mut locals, mut largest) = (vec![Vec::new(); self.joints], 0.0_f32);
        for frame in 0..take.frames() {
            let places = self.places(take, frame)?;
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

/// Where a root that rests at `rest` and has this `rotation` is, before the shift that a field `holds`.
pub(super) fn unshifted(holds: Holds, rest: Vec3, rotation: Quat) -> Vec3 {
    if holds == Holds::TurnedRootShift { rotation * rest } else { rest }
}
