use glam::Vec3;

/// An offset that hides a switch between two moving sources, and dies away along a cubic.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inertializer {
    start: Vec3,
    start_velocity: Vec3,
    age: f32,
    duration: f32,
}

impl Inertializer {
    /// Moves on by `dt` seconds.
    #[inline]
    pub fn advance(&mut self, dt: f32) {
        self.age += dt;
    }

    /// Whether any offset is left.
    #[inline]
    pub fn is_blending(&self) -> bool {
        self.age < self.duration
    }

    /// How much of the blend is over, from 0 to 1.
    #[inline]
    pub fn share(&self) -> f32 {
        if self.is_blending() { self.age / self.duration } else { 1.0 }
    }

    /// The offset to add to the source, and its velocity.
    #[inline]
    pub fn offset(&self) -> (Vec3, Vec3) {
        if !self.is_blending() {
            return (Vec3::ZERO, Vec3::ZERO);
        }
        let (t, time) = (self.share(), self.duration);
        let position = self.start * ((2.0 * t - 3.0) * t * t + 1.0)
            + self.start_velocity * (((t - 2.0) * t + 1.0) * t * time);
        let velocity =
            self.start * (6.0 * (t - 1.0) * t / time) + self.start_velocity * ((3.0 * t - 4.0) * t + 1.0);
        (position, velocity)
    }

    /// Takes out the part of the offset that began at `velocity` and would have coasted to rest by the
    /// end. Returns how far that part had still to go.
    #[inline]
    pub(crate) fn stop_coasting(&mut self, velocity: Vec3) -> Vec3 {
        let distance = velocity * (self.duration / 3.0);
        self.start += distance;
        self.start_velocity -= velocity;
        distance * (1.0 - self.share()).powi(3)
    }

    /// Changes source over `duration` seconds. `jump` and `velocity_jump` are the old source's
    /// position and velocity less the new one's.
    #[inline]
    pub fn switch(&mut self, jump: Vec3, velocity_jump: Vec3, duration: f32) {
        // Both come from the old curve. Updating one before reading the other makes a snap.
        let (position, velocity) = self.offset();
        *self = Self { start: jump + position, start_velocity: velocity_jump + velocity, age: 0.0, duration };
    }
}
