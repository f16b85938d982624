//! Brings a correction to rest at its goal on time, as gently as it can be done.

use glam::Vec3;

/// The hardest that a foot is ever pushed, in m/s² for the reference leg.
const MOST_PUSH: f32 = 60.0;
/// The hardest that it is steered after a goal that moves.
const MOST_STEERING: f32 = 19.0;
/// It is lifted harder than this only if it must be.
const EVEN_LIFT: f32 = 14.0;
/// A cubic has 6. More comes nearer to an even push, and follows noise more.
const STEERING_GAIN: f32 = 15.0;

/// A value and its rate of change.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moving<T> {
    pub value: T,
    pub rate: T,
}

impl Moving<Vec3> {
    /// One step toward resting at `goal`, `left` seconds after that step. It pushes evenly one way and then
    /// the other, which gives the smallest kink.
    pub fn steer(&mut self, goal: Vec3, left: f32, dt: f32, scale: f32) {
        let time = left + dt;
        let (braking, error) = (-self.rate / time, goal - self.value - 0.5 * self.rate * time);
        let even =
            (2.0 * error.length() + (2.0 * error.length()).hypot(self.rate.length() * time)) / (time * time);
        let gain = (STEERING_GAIN / (time * time)).min(1.5 / (dt * time)) * (left / (2.0 * dt)).min(1.0);
        let most = even.min(MOST_STEERING * scale).max(braking.length());
        let push = (braking + error * gain).clamp_length_max(most);
        self.value += (self.rate + 0.5 * push * dt) * dt;
        self.rate += push * dt;
    }

    /// One step of a critically damped spring toward `goal`, which lags by about `lag` seconds.
    pub fn settle(&mut self, goal: Vec3, lag: f32, dt: f32) {
        let (frequency, away) = (2.0 / lag, self.value - goal);
        let (decay, drift) = ((-frequency * dt).exp(), (self.rate + away * frequency) * dt);
        self.value = goal + (away + drift) * decay;
        self.rate = (self.rate - drift * frequency) * decay;
        // Flushing the tail keeps a long rest out of slow subnormal numbers.
        if self.value.abs_diff_eq(goal, 1e-9) && self.rate.abs_diff_eq(Vec3::ZERO, 1e-9) {
            *self = Self { value: goal, rate: Vec3::ZERO };
        }
    }
}

impl Moving<f32> {
    /// The cubic that rests at `goal` after `time` seconds, as it is after `seconds`.
    fn toward(&self, goal: f32, time: f32, seconds: f32) -> Self {
        let (t, way) = ((seconds / time).min(1.0), goal - self.value);
        Self {
            value: self.value + way * t * t * (3.0 - 2.0 * t) + self.rate * time * t * (1.0 - t) * (1.0 - t),
            rate: 6.0 * way * t * (1.0 - t) / time + self.rate * (1.0 - t) * (1.0 - 3.0 * t),
        }
    }

    /// One step toward resting at `goal` in `time` seconds, over `hurdles`: a time, and the least value then.
    pub fn vault(
        &mut self,
        goal: f32,
        time: f32,
        hurdles: impl Iterator<Item = (f32, f32)>,
        dt: f32,
        scale: f32,
    ) {
        let (mut gentlest, mut least) = (0.0_f32, f32::MIN);
        for (at, height) in hurdles.filter(|&(at, _)| at < time) {
            let lacking = height - self.toward(goal, time, at).value;
            if lacking > 0.0 {
                // What a beam that is clamped at both ends does when one point of it is lifted.
                gentlest = gentlest.max(3.0 * lacking * time / (at * at * (time - at).max(0.2 * time)));
            }
            least = least.max(2.0 * (height - self.value - self.rate * at) / (at * at));
        }
        let free = self.toward(goal, time, dt);
        let planned = (free.rate - self.rate) / dt;
        // An even push clears a hurdle with a smaller kink than the beam's, which starts hard.
        let most = (EVEN_LIFT * scale).max(planned).max(least).min(MOST_PUSH * scale);
        let extra = gentlest.min(most - planned).max(0.0);
        *self = Self { value: free.value + 0.5 * extra * dt * dt, rate: free.rate + extra * dt };
    }
}
