//! The playhead that every pane and plot shares.

/// First and last frame, both included.
pub(crate) type Frames = (usize, usize);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clock {
    /// Between whole frames only while playing.
    frame: f64,
    /// How often the whole clip has come round, so that a cycle can travel on.
    pass: usize,
    playing: bool,
    last_frame: usize,
    fps: f64,
    /// Frames from one pass of a cycle to the next. `None` for a clip that does not loop.
    period: Option<usize>,
    pub looping: bool,
    pub speed: f64,
    /// Playback stays inside it.
    pub range: Option<Frames>,
}

/// A cycle starts over after this many passes, before distance costs precision.
const MAX_PASSES: usize = 64;

impl Default for Clock {
    fn default() -> Self {
        Self {
            frame: 0.0,
            pass: 0,
            playing: true,
            last_frame: 0,
            fps: 30.0,
            period: None,
            looping: true,
            speed: 1.0,
            range: None,
        }
    }
}

impl Clock {
    /// Fits the clock to a clip, keeping the playhead where it can.
    pub fn set_clip(&mut self, frame_count: usize, fps: f64, period: Option<usize>) {
        (self.last_frame, self.fps, self.period) = (frame_count - 1, fps, period);
        self.range = self.range.filter(|&(_, last)| last < frame_count);
        if period.is_none() {
            self.pass = 0;
        }
        self.frame = self.frame.min(period.unwrap_or(0).max(self.last_frame) as f64);
    }

    /// The place in the clip.
    pub fn position(&self) -> f64 {
        self.frame.min(self.last_frame as f64)
    }

    /// The nearest whole frame.
    pub fn frame(&self) -> usize {
        self.position().round() as usize
    }

    /// The place counted from the first pass of a cycle.
    pub fn unwrapped(&self) -> f64 {
        self.frame + (self.pass * self.period.unwrap_or(0)) as f64
    }

    pub fn last_frame(&self) -> usize {
        self.last_frame
    }

    pub fn fps(&self) -> f64 {
        self.fps
    }

    pub fn is_playing(&self) -> bool {
        self.playing && self.last_frame > 0
    }

    /// The frames that playback covers.
    pub fn bounds(&self) -> Frames {
        self.range.unwrap_or((0, self.last_frame))
    }

    pub fn play(&mut self) {
        let (first, last) = self.bounds();
        if !(first..last).contains(&self.frame()) {
            self.seek(first);
        }
        self.playing = true;
    }

    /// Stops on a whole frame.
    pub fn pause(&mut self) {
        self.playing = false;
        self.frame = self.frame() as f64;
    }

    pub fn seek(&mut self, frame: usize) {
        self.frame = frame.min(self.last_frame) as f64;
        self.pass = 0;
    }

    pub fn step(&mut self, frames: isize) {
        self.pause();
        self.frame = self.frame().saturating_add_signed(frames).min(self.last_frame) as f64;
    }

    pub fn advance(&mut self, seconds: f64) {
        if !self.is_playing() {
            return;
        }
        let (first, last) = self.bounds();
        let cycle = self.period.filter(|_| self.range.is_none() && self.looping);
        let length = cycle.unwrap_or(last - first).max(1) as f64;
        let into = (self.frame - first as f64).max(0.0) + seconds * self.speed * self.fps;
        if into >= length && !self.looping {
            (self.frame, self.playing) = (last as f64, false);
            return;
        }
        self.frame = first as f64 + into % length;
        self.pass = cycle.map_or(0, |_| (self.pass + (into / length) as usize) % MAX_PASSES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(period: Option<usize>) -> Clock {
        let mut clock = Clock::default();
        clock.set_clip(31, 30.0, period);
        clock
    }

    #[test]
    fn a_cycle_travels_on_and_another_clip_starts_over() {
        for (period, unwrapped) in [(Some(30), 45.0), (None, 15.0)] {
            let mut clock = clock(period);
            clock.advance(1.5);
            assert_eq!((clock.frame(), clock.unwrapped()), (15, unwrapped));
        }
    }

    #[test]
    fn without_looping_it_stops_on_the_last_frame_and_plays_again_from_the_first() {
        let mut clock = Clock { looping: false, ..clock(Some(30)) };
        clock.advance(5.0);
        assert_eq!((clock.frame(), clock.is_playing()), (30, false));
        clock.play();
        assert_eq!((clock.frame(), clock.is_playing()), (0, true));
    }

    #[test]
    fn playback_stays_in_the_range() {
        let mut clock = Clock { range: Some((10, 14)), ..clock(Some(30)) };
        for _ in 0..100 {
            clock.advance(0.017);
            assert!((10.0..=14.0).contains(&clock.unwrapped()));
        }
    }
}
