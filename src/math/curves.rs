//! Least squares over a few curves in time, whose terms tie only neighbouring frames.

use super::band::Band;
use super::layout::{Layout, Smoothness};

/// Keeps a curve at zero where it may not change.
pub(crate) const FROZEN_WEIGHT: f32 = 1e4;

/// A sum of squared terms, being built.
#[derive(Clone)]
pub(crate) struct Curves {
    layout: Layout,
    frame_time: f64,
    band: Band,
    pull: Vec<f64>,
}

impl Curves {
    /// One curve for each of `costs`, which say what its size, speed and acceleration cost.
    pub fn new(frames: usize, cyclic: bool, frame_time: f32, costs: &[Smoothness]) -> Self {
        let (layout, frame_time) = (Layout { frames, unknowns: costs.len(), cyclic }, f64::from(frame_time));
        let mut band = Band::new(frames * costs.len(), layout.half_width());
        for (curve, cost) in costs.iter().enumerate() {
            cost.for_each_entry(layout, frame_time, |a, b, value| {
                band.add(layout.index(a, curve), layout.index(b, curve), value);
            });
        }
        Self { layout, frame_time, band, pull: vec![0.0; frames * costs.len()] }
    }

    /// Like [`Self::new`], with every curve kept at zero on the frames whose share in a fix is.
    pub fn within(
        frames: usize,
        cyclic: bool,
        frame_time: f32,
        costs: &[Smoothness],
        shares: &[f32],
    ) -> Self {
        let mut curves = Self::new(frames, cyclic, frame_time, costs);
        for frame in (0..frames).filter(|&frame| shares[frame] == 0.0) {
            (0..costs.len()).for_each(|curve| curves.ask_value(frame, curve, 0.0, FROZEN_WEIGHT));
        }
        curves
    }

    /// Asks that a sum of values, each given as its frame, curve and factor, equal `target`.
    #[inline(always)]
    pub fn ask<const N: usize>(&mut self, values: [(usize, usize, f32); N], target: f32, weight: f32) {
        for (place, &(frame, curve, factor)) in values.iter().enumerate() {
            let (own, stiffness) =
                (self.layout.index(frame, curve), f64::from(weight).powi(2) * f64::from(factor));
            self.pull[own] += stiffness * f64::from(target);
            for &(frame, curve, factor) in &values[place..] {
                self.band.add(own, self.layout.index(frame, curve), stiffness * f64::from(factor));
            }
        }
    }

    /// Asks that `curve` be `target` on `frame`.
    #[inline]
    pub fn ask_value(&mut self, frame: usize, curve: usize, target: f32, weight: f32) {
        self.ask([(frame, curve, 1.0)], target, weight);
    }

    /// Asks that `curve` change at `rate` a second from `frame` to the next, if there is one.
    #[inline]
    pub fn ask_rate(&mut self, frame: usize, curve: usize, rate: f32, weight: f32) {
        if self.layout.cyclic || frame + 1 < self.layout.frames {
            let per_second = self.frame_time.recip() as f32;
            self.ask(
                [(frame, curve, -per_second), (self.layout.after(frame, 1), curve, per_second)],
                rate,
                weight,
            );
        }
    }

    /// Asks that `curve` gain `acceleration` a second squared at `frame`, if that has a frame on either side.
    pub fn ask_acceleration(&mut self, frame: usize, curve: usize, acceleration: f32, weight: f32) {
        let Layout { frames, cyclic, .. } = self.layout;
        if cyclic || (1..frames - 1).contains(&frame) {
            let factor = self.frame_time.powi(-2) as f32;
            let [before, after] = [frames - 1, 1].map(|steps| self.layout.after(frame, steps));
            self.ask(
                [(before, curve, factor), (frame, curve, -2.0 * factor), (after, curve, factor)],
                acceleration,
                weight,
            );
        }
    }

    /// The values that cost least, frame by frame.
    pub fn solve<const N: usize>(mut self) -> Vec<[f32; N]> {
        self.band.solve(&mut self.pull);
        let of_frame =
            |frame: usize| std::array::from_fn(|curve| self.pull[self.layout.index(frame, curve)] as f32);
        (0..self.layout.frames).map(of_frame).collect()
    }
}
