//! The one mapping between frames and pixels.

use egui::Rangef;

/// The closest zoom.
const MIN_FRAMES: f64 = 6.0;

/// The frames that the timeline shows between two screen positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimeAxis {
    pixels: Rangef,
    first: f64,
    length: f64,
    frame_count: usize,
}

impl Default for TimeAxis {
    fn default() -> Self {
        Self { pixels: Rangef::new(0.0, 1.0), first: 0.0, length: 1.0, frame_count: 0 }
    }
}

impl TimeAxis {
    /// Places the axis on screen. A clip of another length is shown whole.
    pub fn lay_out(&mut self, pixels: Rangef, frame_count: usize) {
        self.pixels = Rangef::new(pixels.min, pixels.max.max(pixels.min + 1.0));
        if self.frame_count != frame_count {
            self.frame_count = frame_count;
            self.fit();
        }
    }

    pub fn fit(&mut self) {
        self.show(f64::MIN, f64::MAX);
    }

    /// Each frame is a cell around its own number, so the clip reaches half a frame past both ends.
    fn show(&mut self, first: f64, length: f64) {
        let whole = self.frame_count.max(1) as f64;
        self.length = length.max(MIN_FRAMES).min(whole);
        self.first = first.clamp(-0.5, whole - 0.5 - self.length);
    }

    pub fn x(&self, frame: f64) -> f32 {
        self.pixels.min + ((frame - self.first) * self.pixels_per_frame()) as f32
    }

    /// The pixels that frames `first` to `last` cover.
    pub fn span(&self, first: usize, last: usize) -> Rangef {
        Rangef::new(self.x(first as f64 - 0.5), self.x(last as f64 + 0.5))
    }

    pub fn frame_at(&self, x: f32) -> f64 {
        self.first + f64::from(x - self.pixels.min) / self.pixels_per_frame()
    }

    /// The frame of the clip nearest to `x`.
    pub fn whole_frame_at(&self, x: f32) -> usize {
        (self.frame_at(x).round().max(0.0) as usize).min(self.frame_count.saturating_sub(1))
    }

    /// The first and last frame on screen.
    pub fn visible(&self) -> (usize, usize) {
        (self.whole_frame_at(self.pixels.min), self.whole_frame_at(self.pixels.max))
    }

    pub fn pixels_per_frame(&self) -> f64 {
        f64::from(self.pixels.span()) / self.length
    }

    /// Magnifies by `factor`, keeping the frame under `x` where it is.
    pub fn zoom(&mut self, x: f32, factor: f64) {
        let (pivot, before) = (self.frame_at(x), self.length);
        let length = (before / factor).max(MIN_FRAMES);
        self.show(pivot - (pivot - self.first) * length / before, length);
    }

    pub fn pan(&mut self, pixels: f32) {
        self.show(self.first - f64::from(pixels) / self.pixels_per_frame(), self.length);
    }

    /// Turns the page if `frame` is off screen.
    pub fn reveal(&mut self, frame: f64) {
        if !(self.first..=self.first + self.length).contains(&frame) {
            self.show(frame - 0.1 * self.length, self.length);
        }
    }

    /// Centres on a span, zooming in until it is wide enough to edit.
    pub fn focus(&mut self, first: usize, last: usize) {
        let frames = (last - first + 1) as f64;
        let length = self.length.clamp(1.5 * frames, 12.0 * frames);
        self.show((first + last) as f64 / 2.0 - length / 2.0, length);
    }

    /// A round number of frames that takes at least `pixels`.
    pub fn tick_step(&self, pixels: f64) -> usize {
        let steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        steps.into_iter().find(|&step| step as f64 * self.pixels_per_frame() >= pixels).unwrap_or(usize::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn an_hour() -> TimeAxis {
        let mut axis = TimeAxis::default();
        axis.lay_out(Rangef::new(100.0, 1100.0), 432_000);
        axis
    }

    #[test]
    fn zooming_keeps_the_frame_under_the_pointer_and_maps_both_ways() {
        let mut axis = an_hour();
        let under_pointer = axis.frame_at(900.0);
        for _ in 0..40 {
            axis.zoom(900.0, 1.5);
            assert!((axis.frame_at(900.0) - under_pointer).abs() < 1e-6);
            assert!((axis.x(axis.frame_at(333.0)) - 333.0).abs() < 1e-3);
        }
        assert_eq!(axis.length, MIN_FRAMES);
    }

    #[test]
    fn the_view_never_leaves_the_clip() {
        let mut axis = an_hour();
        axis.zoom(500.0, 10.0);
        axis.pan(-1e9);
        assert_eq!(axis.visible().1, 431_999);
        axis.zoom(500.0, 1e-9);
        assert_eq!(axis, an_hour());
    }
}
