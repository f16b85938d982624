//! Where the unknowns of a stretch of frames lie in a banded system, and how smoothness couples them.

use std::ops::{Add, Mul};

/// The weights on a correction's size, speed and acceleration, in metres, radians and seconds.
#[derive(Clone, Copy)]
pub(crate) struct Smoothness(pub [f32; 3]);

impl Smoothness {
    /// What the squares of a value, of its first difference and of its second cost, with frames `dt` seconds apart.
    pub(crate) fn stiffnesses(self, dt: f64) -> [f64; 3] {
        let [size, speed, acceleration] = self.0.map(|weight| f64::from(weight).powi(2));
        [size, speed / dt.powi(2), acceleration / dt.powi(4)]
    }

    /// Gives `add` the lower half of this cost's Hessian, by pairs of frames.
    #[inline]
    pub(crate) fn for_each_entry(self, layout: Layout, dt: f64, add: impl FnMut(usize, usize, f64)) {
        layout.for_each_entry(self.stiffnesses(dt), add);
    }
}

/// Where each frame's unknowns lie in the banded system.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub frames: usize,
    pub unknowns: usize,
    pub cyclic: bool,
}

impl Layout {
    /// [`Smoothness::for_each_entry`], for the stiffnesses of one unknown or of several side by side.
    #[inline]
    pub(crate) fn for_each_entry<T>(
        self,
        [size, speed, acceleration]: [T; 3],
        mut add: impl FnMut(usize, usize, T),
    ) where
        T: Copy + Add<Output = T> + Mul<f64, Output = T>,
    {
        let (own, next) = (size + speed * 2.0 + acceleration * 6.0, speed * -1.0 + acceleration * -4.0);
        for frame in 0..self.frames {
            if self.cyclic || (frame >= 2 && frame + 2 < self.frames) {
                add(frame, frame, own);
                add(frame, self.after(frame, 1), next);
                add(frame, self.after(frame, 2), acceleration);
                continue;
            }
            let exists =
                |step: isize| f64::from((0..self.frames as isize).contains(&(frame as isize + step)));
            let (behind, ahead) = (exists(-1), exists(1));
            // Whether a second difference is centred on the frame before, this one, and the next.
            let (before, here, after) = (exists(-2), behind * ahead, exists(2));
            add(frame, frame, size + speed * (behind + ahead) + acceleration * (before + 4.0 * here + after));
            if ahead > 0.0 {
                add(frame, frame + 1, speed * -1.0 + acceleration * (-2.0 * (here + after)));
            }
            if after > 0.0 {
                add(frame, frame + 2, acceleration);
            }
        }
    }

    /// A loop is folded in two, first frame beside last, so that its seam stays inside the band.
    #[inline]
    pub(crate) fn place(self, frame: usize) -> usize {
        if self.cyclic { (2 * frame).min(2 * (self.frames - frame) - 1) } else { frame }
    }

    /// The frame `steps` later, round the seam.
    #[inline]
    pub(crate) fn after(self, frame: usize, steps: usize) -> usize {
        if frame + steps < self.frames { frame + steps } else { (frame + steps) % self.frames }
    }

    /// The reverse of [`Self::place`].
    pub(crate) fn frame(self, place: usize) -> usize {
        match (self.cyclic, place % 2) {
            (false, _) => place,
            (true, 0) => place / 2,
            (true, _) => self.frames - 1 - place / 2,
        }
    }

    #[inline]
    pub(crate) fn index(self, frame: usize, unknown: usize) -> usize {
        self.place(frame) * self.unknowns + unknown
    }

    /// How many places apart two coupled frames can be.
    #[inline]
    pub(crate) fn reach(self) -> usize {
        if self.cyclic { 4 } else { 2 }
    }

    pub(crate) fn half_width(self) -> usize {
        self.unknowns * self.reach()
    }
}
