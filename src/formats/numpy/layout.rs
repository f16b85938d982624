//! Where a file's motion lies among its arrays, take by take.

use super::array::{Array, find_any};
use super::field::{Cut, Field, Holds};
use crate::math::mean;

/// A lone array has no key, and `numpy.savez` calls an unnamed one `arr_0`.
pub(super) const UNNAMED: [&str; 4] = ["motion", "features", "arr_0", ""];

const LENGTHS: [&str; 4] = ["lengths", "length", "m_length", "m_lengths"];
/// An axis as short as this counts people or takes, if a longer one can be the frames.
const FEW: usize = 8;
/// Second differences are this many times the first, or less, in motion. In noise they are 1.7 times.
const ROUGHEST: f32 = 1.4;

/// A layout, or why a file that nearly has it cannot be read.
pub(super) type Found = Result<Option<Layout>, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Positions,
    /// HumanML3D's or KIT's, from which positions follow.
    Features,
    /// Rotations of SMPL's body, with the height of its pelvis being SMPL-X's or not.
    Smpl {
        is_x: bool,
    },
    /// Rotations of a body that the file describes.
    Rotations,
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) kind: Kind,
    pub(super) joints: usize,
    /// Each holds every take. All are written; of those that say the same, the first is read.
    pub(super) fields: Vec<Field>,
    /// The body's shape, where that is a part of another array.
    pub(super) betas: Option<Field>,
}

/// One clip's part of a layout's fields.
#[derive(Clone, Debug)]
pub(super) struct Take {
    /// Counted among the file's, some of which may be empty.
    pub(super) index: usize,
    pub(super) fields: Vec<Field>,
}

impl Take {
    pub(super) fn frames(&self) -> usize {
        self.fields[0].frames()
    }

    pub(super) fn field(&self, holds: Holds) -> Option<&Field> {
        self.fields.iter().find(|field| field.holds == holds)
    }
}

impl Layout {
    /// The frames past a take's stated length are only padding.
    pub(super) fn takes(&self, arrays: &[Array], members: &[Vec<u8>]) -> Vec<Take> {
        let count = self.fields[0].takes();
        let lengths =
            find_any(arrays, &LENGTHS).and_then(|it| it.numbers(members)).filter(|it| it.len() == count);
        let take = |index: usize| {
            let mut fields = Vec::from_iter(self.fields.iter().map(|field| field.take(index)));
            if let Some(lengths) = &lengths {
                fields
                    .iter_mut()
                    .for_each(|it| it.keep_frames(0..(lengths[index] as usize).clamp(1, it.frames())));
            }
            Take { index, fields }
        };
        (0..count).map(take).collect()
    }
}

/// Of an array whose first two axes are takes and frames, as is usual, or frames and people. Along its frames a pose
/// changes smoothly, and less than from one person to the next.
pub(super) fn cut_of_two(array: &Array, arrays: &[Array], members: &[Vec<u8>]) -> Cut {
    let (people_last, [first, second]) =
        (Cut { takes: Some(1), frames: 0 }, [0, 1].map(|it| array.axes[it].length));
    let change = |cut: Cut, weights: [f64; 3]| {
        let samples = Field::new(Holds::Numbers, array, cut, 1)?.samples(members);
        let steps = samples.iter().filter(|(_, frame)| *frame > 1).flat_map(|(take, frame)| {
            let step = move |it| {
                (0..3)
                    .flat_map(|back| take.raw(members, frame - back, it))
                    .zip(weights)
                    .map(|(a, b)| a * b)
                    .sum::<f64>()
            };
            take.joints().map(step).filter(|it| it.is_finite()).map(|it| it.abs() as f32)
        });
        mean(steps).filter(|&it| it > 0.0)
    };
    if first <= FEW || find_any(arrays, &LENGTHS).is_some_and(|it| it.shape() == [first]) {
        return Cut::TAKES_FIRST;
    }
    let [step, other] = [people_last, Cut::TAKES_FIRST].map(|cut| change(cut, [1.0, -1.0, 0.0]));
    let is_smooth = change(people_last, [1.0, -2.0, 1.0]).unwrap_or(0.0) < ROUGHEST * step.unwrap_or(0.0);
    if second <= 2 || (is_smooth && (second <= FEW || step < other)) { people_last } else { Cut::TAKES_FIRST }
}
