use std::ops::{Add, Mul};

use crate::math::wide::widely;

const BLOCK: usize = 512;

/// The frames that filters and solvers run over: a whole clip, or one pass of a loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeline {
    /// How many distinct frames there are.
    pub len: usize,
    /// Whether the frame after the last is the first.
    pub cyclic: bool,
    /// Seconds between frames.
    pub frame_time: f32,
}

impl Timeline {
    /// The frame `step` after `frame`: around the seam of a loop, else no further than an end.
    #[inline]
    pub fn step(&self, frame: usize, step: isize) -> usize {
        let (moved, len) = (frame as isize + step, self.len as isize);
        if (0..len).contains(&moved) {
            moved as usize
        } else if self.cyclic {
            moved.rem_euclid(len) as usize
        } else {
            moved.clamp(0, len - 1) as usize
        }
    }

    /// The frame `step` after `frame`, if there is one.
    #[inline]
    pub fn checked_step(&self, frame: usize, step: isize) -> Option<usize> {
        (self.cyclic || (0..self.len as isize).contains(&(frame as isize + step)))
            .then(|| self.step(frame, step))
    }

    /// The whole number of frames nearest to `seconds`, and at most all of them.
    pub fn frames(&self, seconds: f32) -> usize {
        ((seconds / self.frame_time).round() as usize).min(self.len)
    }

    /// `values` under a Gaussian of `sigma` seconds.
    pub fn smooth<T>(&self, values: &[T], sigma: f32) -> Vec<T>
    where
        T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>,
    {
        // A wide bell is a narrow one, then one that takes only every few frames: far fewer taps in all.
        let sigma = (sigma / self.frame_time).min(self.len as f32);
        let stride = if sigma > 8.0 { sigma.sqrt() as usize } else { 1 };
        let narrow = if stride > 1 { 0.8 * stride as f32 } else { 0.0 };
        let passes =
            [(bell(narrow), 1), (bell((sigma * sigma - narrow * narrow).sqrt() / stride as f32), stride)];
        let radius: usize = passes.iter().map(|(bell, stride)| bell.len() / 2 * stride).sum();
        let padded = self.padded(values, radius);
        let passes = passes.iter().filter(|(bell, _)| bell.len() > 1);
        passes.fold(padded, |values, (bell, stride)| {
            widely(
                #[inline(always)]
                || convolved(&values, bell, *stride),
            )
        })
    }

    /// The least of `values` within `seconds` either side of each frame.
    pub fn least_nearby(&self, values: &[f32], seconds: f32) -> Vec<f32> {
        let radius = self.frames(seconds);
        // Each entry comes to stand for `covered` values, from its own on.
        let (mut least, mut covered) = (self.padded(values, radius), 1);
        while covered <= 2 * radius {
            let jump = covered.min(2 * radius + 1 - covered);
            least = least.iter().zip(&least[jump..]).map(|(own, later)| own.min(*later)).collect();
            covered += jump;
        }
        least
    }

    /// `values`, with those of `margin` more frames before and after.
    fn padded<T: Copy>(&self, values: &[T], margin: usize) -> Vec<T> {
        let beyond = |place: usize| values[self.step(0, place as isize - margin as isize)];
        let mut padded = Vec::with_capacity(self.len + 2 * margin);
        padded.extend((0..margin).map(beyond));
        padded.extend_from_slice(&values[..self.len]);
        padded.extend((self.len + margin..self.len + 2 * margin).map(beyond));
        padded
    }

    /// For each frame, the first of `values` that is known from it on, round the seam of a loop.
    pub(crate) fn next_known<T: Copy>(&self, values: &[Option<T>]) -> Vec<Option<T>> {
        let mut filled = values[..self.len].to_vec();
        let mut known = filled.iter().find_map(|&value| value).filter(|_| self.cyclic);
        for value in filled.iter_mut().rev() {
            known = value.or(known);
            *value = known;
        }
        filled
    }

    /// For each frame, the last of `values` that was known up to it, round the seam of a loop.
    pub(crate) fn last_known<T: Copy>(&self, values: &[Option<T>]) -> Vec<Option<T>> {
        let values = &values[..self.len];
        let mut known = values.iter().rev().find_map(|&value| value).filter(|_| self.cyclic);
        let carry = |&value: &Option<T>| {
            known = value.or(known);
            known
        };
        values.iter().map(carry).collect()
    }

    /// For each frame, the seconds until `flags` is next set, if it ever is.
    pub(crate) fn seconds_until(&self, flags: &[bool]) -> Vec<Option<f32>> {
        let set: Vec<Option<usize>> = (0..self.len).map(|frame| flags[frame].then_some(frame)).collect();
        let seconds =
            |frame: usize, next: usize| ((next + self.len - frame) % self.len) as f32 * self.frame_time;
        self.next_known(&set)
            .into_iter()
            .enumerate()
            .map(|(frame, next)| Some(seconds(frame, next?)))
            .collect()
    }

    /// For each frame, the seconds to the nearest one on which `flags` is set; infinite if there is none.
    pub(crate) fn seconds_from(&self, flags: &[bool]) -> Vec<f32> {
        let reversed: Vec<bool> = flags[..self.len].iter().rev().copied().collect();
        let both = self.seconds_until(flags).into_iter().zip(self.seconds_until(&reversed).into_iter().rev());
        both.map(|(until, since)| until.into_iter().chain(since).fold(f32::INFINITY, f32::min)).collect()
    }

    /// The frames of one of [`Self::runs`].
    pub(crate) fn frames_of(
        &self,
        (start, len): (usize, usize),
    ) -> impl Iterator<Item = usize> + Clone + use<> {
        let period = self.len;
        (start..start + len).map(move |frame| if frame < period { frame } else { frame % period })
    }

    /// Each run of set `flags` as its first frame and length. One that crosses a loop's seam is
    /// given once, running past the end.
    pub fn runs(&self, flags: &[bool]) -> Vec<(usize, usize)> {
        let (mut runs, mut start) = (Vec::new(), 0);
        for run in flags[..self.len].chunk_by(|a, b| a == b) {
            if run[0] {
                runs.push((start, run.len()));
            }
            start += run.len();
        }
        if self.cyclic && runs.len() > 1 && flags[0] && flags[self.len - 1] {
            let (_, wrapped) = runs.remove(0);
            let last = runs.len() - 1;
            runs[last].1 += wrapped;
        }
        runs
    }
}

/// `values` under a symmetric `bell` whose taps are `stride` apart, wherever all of it fits.
#[inline(always)]
fn convolved<T>(values: &[T], bell: &[f32], stride: usize) -> Vec<T>
where
    T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>,
{
    let (last, radius) = (bell.len() - 1, bell.len() / 2);
    let middles = &values[radius * stride..values.len() - radius * stride];
    let mut sums: Vec<T> = middles.iter().map(|&value| value * bell[radius]).collect();
    // A block at a time, so that a long take stays in the cache.
    for (block, sums) in sums.chunks_mut(BLOCK).enumerate() {
        for (tap, &weight) in bell[..radius].iter().enumerate() {
            let (before, after) =
                (&values[block * BLOCK + tap * stride..], &values[block * BLOCK + (last - tap) * stride..]);
            for (sum, (&before, &after)) in sums.iter_mut().zip(before.iter().zip(after)) {
                *sum = *sum + (before + after) * weight;
            }
        }
    }
    sums
}

/// Gaussian weights that sum to 1, for a `sigma` in taps.
fn bell(sigma: f32) -> Vec<f32> {
    let radius = (4.0 * sigma).round() as isize;
    let weights = (-radius..=radius).map(|tap| (-0.5 * (tap as f32 / sigma.max(1e-6)).powi(2)).exp());
    let total: f32 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothing_a_spike_gives_the_gaussian() {
        let timeline = Timeline { len: 1500, cyclic: false, frame_time: 1.0 };
        let spike: Vec<f32> = (0..1500).map(|frame| f32::from(frame == 600)).collect();
        for sigma in [1.5_f32, 7.9, 8.1, 36.0, 120.0] {
            for (frame, value) in timeline.smooth(&spike, sigma).into_iter().enumerate() {
                let wanted = (-0.5 * ((frame as f32 - 600.0) / sigma).powi(2)).exp();
                let value = value * sigma * std::f32::consts::TAU.sqrt();
                assert!((value - wanted).abs() < 1e-3, "sigma {sigma}, frame {frame}: {value}, not {wanted}");
            }
        }
    }
}
