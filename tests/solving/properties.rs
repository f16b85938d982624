//! What must hold for any input, tried on seeded random ones.

use crate::subject::Subject;
use footlock::glam::Vec3;
use footlock::internals::article::ArticleLock;
use footlock::internals::ik::Hinge;
use footlock::math::Inertializer;
use footlock::settings::{ArticleLockSettings, Method, Settings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn vector(size: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-size..size).prop_map(Vec3::from_array)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_limb_reaches_what_it_can(upper in 0.1_f32..0.6, lower in 0.1_f32..0.6, bend in 0.0_f32..2.8, target in vector(1.0)) {
        let (upper, lower) = (Vec3::NEG_Y * upper, Vec3::new(0.0, -bend.cos(), -bend.sin()) * lower);
        let (thigh, shin) = Hinge::new(Vec3::ZERO, upper, upper + lower, Vec3::X).reach(target);
        let reachable = target.length().clamp((upper.length() - lower.length()).abs(), upper.length() + lower.length());
        prop_assert!((thigh * upper + shin * lower).distance(target.normalize() * reachable) < 1e-4);
    }

    #[test]
    fn a_collapsed_limb_gives_no_nan(middle in vector(0.5), target in vector(1.0)) {
        for (middle, end, target) in [(Vec3::ZERO, middle, target), (middle, middle, target), (middle, Vec3::ZERO, Vec3::ZERO), (Vec3::ZERO, Vec3::ZERO, target)] {
            let (thigh, shin) = Hinge::new(Vec3::ZERO, middle, end, Vec3::X).reach(target);
            prop_assert!(thigh.is_normalized() && shin.is_normalized());
        }
    }

    #[test]
    fn a_switch_keeps_position_and_velocity(jumps in prop::collection::vec((vector(0.3), vector(3.0), 0.01_f32..1.0, 0.0_f32..0.5), 1..6)) {
        let mut blend = Inertializer::default();
        for (jump, velocity_jump, duration, wait) in jumps {
            let (position, velocity) = blend.offset();
            blend.switch(jump, velocity_jump, duration);
            prop_assert!(blend.offset().0.distance(position + jump) < 1e-5);
            prop_assert!(blend.offset().1.distance(velocity + velocity_jump) < 1e-4);
            blend.advance(wait);
        }
    }

    #[test]
    fn the_articles_target_never_snaps(velocity in vector(1.0), spans in prop::collection::vec(20_usize..400, 2..8)) {
        let (mut lock, mut settings, dt) = (ArticleLock::default(), ArticleLockSettings::default(), 0.001);
        settings.lock_distance = 0.3;
        let contacts = spans.iter().enumerate().flat_map(|(index, &ticks)| std::iter::repeat_n(index % 2 == 1, ticks));
        let path: Vec<Vec3> = contacts.enumerate().map(|(tick, contact)| lock.update(velocity * (tick as f32 * dt), contact, 0.0, dt, &settings).targets.toe).collect();
        // A jump in velocity of 0.1 m/s would show as 1e-4.
        prop_assert!(path.windows(3).all(|run| (run[0] - 2.0 * run[1] + run[2]).length() < 1e-4));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_settings_keep_bones_and_give_no_nan(seed: u64, clip in prop::sample::select(&["Walk", "Run", "TurnAndStop"][..]), frames in prop::sample::select(&[1_usize, 2, 3, 7, 150][..])) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut subject = Subject::demo(clip).cut(0..frames);
        for parameter in Settings::for_leg(subject.take().character.leg_length).parameters() {
            let share = [0.0, 1.0, random.f32()][random.usize(..3)];
            subject = if random.bool() { subject.set(parameter.key, parameter.min + share * (parameter.max - parameter.min)) } else { subject };
        }
        let subject = subject.set("article_offline.iterations", 50.0);
        for method in Method::ALL {
            let bake = subject.bake(method);
            prop_assert!(bake.report.readings.iter().all(|reading| reading.value.is_finite()), "{method}");
            for (before, after) in bake.take.tracks.legs.iter().flatten().zip(bake.tracks.legs.iter().flatten()) {
                let [before, after] = [before, after].map(|leg| [leg.hip.distance(leg.knee), leg.knee.distance(leg.ankle), leg.ankle.distance(leg.toe)]);
                prop_assert!(before.iter().zip(after).all(|(before, after)| (before - after).abs() < 2e-5), "{method}");
            }
        }
    }

    #[test]
    fn the_runtime_toe_is_smooth_at_any_switch(seed: u64, scale in 0.6_f32..1.4) {
        // Contacts of random length, so that switches fall in mid-blend too.
        let mut random = fastrand::Rng::with_seed(seed);
        let mut marks = footlock::internals::demo::true_contacts("TurnAndStop").unwrap();
        for mark in &mut marks {
            mark.start += random.f64() * (mark.end - mark.start);
            mark.end -= random.f64() * (mark.end - mark.start);
        }
        let bake = Subject::demo("TurnAndStop").given(marks).set("motion.root_scale", scale).bake(Method::Runtime);
        for reports in &bake.locks {
            let offsets: Vec<Vec3> = reports.iter().map(|report| report.targets.toe - report.animated_toe).collect();
            prop_assert!(offsets.windows(3).all(|run| (run[0] - 2.0 * run[1] + run[2]).length() < 0.012));
        }
    }
}
