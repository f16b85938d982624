//! Tells how an array spells its rotations, from its shape and its values.

use glam::{Vec3, Vec4};

use super::array::Array;
use super::field::{Cut, Field, Holds};
use crate::math::{mean, median};

/// A stored rotation's lengths and right angles are usually off by less than this.
const ROUGHEST: f32 = 0.1;
/// Knees that are bent by less than this many radians on average do not show which way they bend.
const TELLING_BEND: f32 = 0.03;
/// Six numbers that are two columns, row by row, in the order of one column and then the other.
const BY_COLUMN: [usize; 6] = [0, 2, 4, 1, 3, 5];

/// What the shape of an array leaves open.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spelling {
    is_w_first: bool,
    is_interleaved: bool,
    is_transposed: bool,
}

/// The rotations in `array`, which usually has one of `counts` joints. Its spelling is still to be applied.
pub(super) fn rotations(
    array: &Array,
    cut: Cut,
    counts: &[usize],
    members: &[Vec<u8>],
) -> Result<Field, String> {
    let unread = || format!("{array} is not axis-angles, quaternions, 6D rotations or matrices");
    let all = Field::new(Holds::LocalRotations, array, cut, 1).ok_or_else(unread)?;
    let with = |width: usize| {
        all.count().is_multiple_of(width).then(|| all.of_numbers(all.holds, 0..all.count(), width))
    };
    let is_likely = |field: &Field| counts.contains(&field.joints().len());
    let is_unit = |field: &Field| {
        let other = (field.width == 6).then(|| roughness(&field.reordered(&BY_COLUMN), members));
        roughness(field, members).min(other.unwrap_or(f32::MAX)) < ROUGHEST
    };
    let spelt = || [9, 6, 4].into_iter().filter_map(with);
    // A network's own 6D output is not of unit length, so its count has to speak for it.
    (spelt().find(|field| is_likely(field) && (field.width == 6 || is_unit(field))))
        .or_else(|| with(3).filter(is_likely))
        .or_else(|| spelt().find(is_unit))
        .or_else(|| with(3).filter(|_| !spelt().any(|field| is_likely(&field))))
        .ok_or_else(unread)
}

fn each<'a, T>(field: &'a Field, members: &'a [Vec<u8>], read: impl Fn(&[f32]) -> T + Copy + 'a) -> Vec<T> {
    let of_frame = |(take, frame): &(Field, usize)| {
        let numbers = |joint| Vec::from_iter(take.raw(members, *frame, joint).map(|it| it as f32));
        Vec::from_iter(take.joints().map(|joint| read(&numbers(joint))))
    };
    field.samples(members).iter().flat_map(of_frame).collect()
}

/// How far its joints' numbers usually are from those of a rotation.
fn roughness(field: &Field, members: &[Vec<u8>]) -> f32 {
    let miss = |numbers: &[f32]| match numbers.len() {
        4 => (Vec4::from_slice(numbers).length() - 1.0).abs(),
        _ => {
            let (a, b) = (Vec3::from_slice(numbers), Vec3::from_slice(&numbers[3..]));
            (a.length() - 1.0).abs() + (b.length() - 1.0).abs() + a.dot(b).abs()
        }
    };
    median(each(field, members, miss)).unwrap_or(f32::MAX)
}

impl Spelling {
    /// Of `field`, in which most joints are near their rest, and any `knees` bend about +X as SMPL's do.
    pub(super) fn of(field: &Field, knees: &[usize], members: &[Vec<u8>]) -> Result<Self, String> {
        let (mut spelling, array) = (Self::default(), &field.array);
        let usual = |index: usize| mean(each(field, members, move |it| it[index].abs())).unwrap_or(0.0);
        let doubt = |readings: &str| format!("{array} could be {readings}, and its values do not show which");
        // An angle may wind on for as long as a root keeps turning, but no limb's does.
        let is_wound = |it: &[f32]| f32::from(Vec3::from_slice(it).length() > std::f32::consts::TAU);
        if field.width == 3 && field.joints().len() > 1 && mean(each(field, members, is_wound)) > Some(0.1) {
            return Err(format!("{array} seems to be in degrees, so save numpy.radians of it"));
        }
        if field.width == 4 {
            let (first, last) = (usual(0), usual(3));
            if first.max(last) < 2.0 * first.min(last) {
                return Err(doubt("quaternions with w first or with w last"));
            }
            spelling.is_w_first = first > last;
        }
        if field.width == 6 {
            spelling.is_interleaved = usual(3) > usual(4);
        }
        if field.width >= 6 {
            let bends = spelling.apply(field).samples(members).into_iter().flat_map(|(take, frame)| {
                let bend = move |&knee: &usize| take.rotation(members, frame, knee).ok();
                knees.iter().filter_map(bend).map(|turn| 2.0 * turn.x * turn.w.signum())
            });
            let bend = mean(bends).unwrap_or(0.0);
            if field.width == 6 && bend.abs() < TELLING_BEND {
                return Err(doubt("two rows or two columns of each matrix"));
            }
            spelling.is_transposed =
                bend <= -TELLING_BEND && (field.width == 6 || array.shape().last() != Some(&3));
        }
        Ok(spelling)
    }

    pub(super) fn apply(self, field: &Field) -> Field {
        let mut field = match field.width {
            4 if self.is_w_first => field.reordered(&[1, 2, 3, 0]),
            6 if self.is_interleaved => field.reordered(&BY_COLUMN),
            _ => field.clone(),
        };
        field.is_transposed = self.is_transposed;
        field
    }
}
