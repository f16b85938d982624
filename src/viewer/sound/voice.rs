//! Makes the sound of footsteps from noise and a low tone.

use std::f32::consts::TAU;

pub(super) const SAMPLES_PER_SECOND: f32 = 48_000.0;
/// A step has died away after this many seconds.
const STEP_SECONDS: f32 = 0.25;

/// One step as it sounds.
#[derive(Clone, Copy)]
struct Voice {
    /// In seconds.
    age: f32,
    /// In hertz.
    pitch: f32,
    /// The share of it that goes to the right ear.
    right: f32,
    /// Noise, with its hiss taken off.
    scuff: f32,
}

/// Mixes the last few steps. It allocates nothing, as it runs on the sound device's thread.
#[derive(Default)]
pub(super) struct Mixer {
    voices: [Option<Voice>; 8],
    next: usize,
    random: fastrand::Rng,
}

impl Mixer {
    /// Even legs are a little to the left, and no two steps are quite alike.
    pub fn step(&mut self, leg: usize) {
        let (pitch, right) =
            (70.0 + 20.0 * self.random.f32(), if leg.is_multiple_of(2) { 0.35 } else { 0.65 });
        self.voices[self.next] = Some(Voice { age: 0.0, pitch, right, scuff: 0.0 });
        self.next = (self.next + 1) % self.voices.len();
    }

    /// Writes the next samples, left and right by turns.
    pub fn fill(&mut self, samples: &mut [f32]) {
        samples.fill(0.0);
        for voice in self.voices.iter_mut().flatten().filter(|voice| voice.age < STEP_SECONDS) {
            for [left, right] in samples.as_chunks_mut().0 {
                voice.scuff += 0.2 * (2.0 * self.random.f32() - 1.0 - voice.scuff);
                let dying = |seconds: f32| (-voice.age / seconds).exp();
                let thud = (TAU * voice.pitch * voice.age).sin() * dying(0.03);
                // A millisecond of attack keeps it from clicking.
                let level = (0.45 * thud + 0.6 * voice.scuff * dying(0.018)) * (1.0 - dying(0.001));
                (*left, *right) = (*left + level * (1.0 - voice.right), *right + level * voice.right);
                voice.age += SAMPLES_PER_SECOND.recip();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_a_short_sound_on_its_own_side() {
        let (mut mixer, mut samples) = (Mixer::default(), vec![1.0; 28_800]);
        let mut peaks = |mixer: &mut Mixer| {
            mixer.fill(&mut samples);
            [0, 1].map(|ear| samples.iter().skip(ear).step_by(2).fold(0.0_f32, |peak, it| peak.max(it.abs())))
        };
        assert_eq!(peaks(&mut mixer), [0.0; 2]);
        for leg in 0..2 {
            mixer.step(leg);
            let heard = peaks(&mut mixer);
            assert!((0.15..1.0).contains(&heard[leg]) && heard[1 - leg] < 0.7 * heard[leg], "{heard:?}");
            assert_eq!(peaks(&mut mixer), [0.0; 2]);
        }
    }
}
