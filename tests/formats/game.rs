//! Sliding provoked as games cause it, on the demo.

use std::sync::Arc;

use footlock::anim::Part;
use footlock::bake::{Bake, Take, TakeChoices};
use footlock::internals::math::horizontal;
use footlock::lock::FeetInput;
use footlock::measure::Figure;
use footlock::rig::Character;
use footlock::settings::{Method, RigChoices, Settings};

const RUN: f32 = 1.0;
const IDLE: f32 = 2.0;

/// The demo's walk, at 1.2 m/s, under some settings.
fn walk(changes: &[(&str, f32)]) -> (Arc<Take>, Settings) {
    let character = Arc::new(Character::new(footlock::demo::open().asset, &RigChoices::default()).unwrap());
    let mut settings = Settings::for_leg(character.leg_length);
    changes.iter().for_each(|&(key, value)| settings.set(key, value).unwrap());
    let take = footlock::internals::game::take(
        character.clone(),
        &character.asset.clips[0],
        &settings,
        &TakeChoices::default(),
    );
    (Arc::new(take.unwrap()), settings)
}

fn slide(changes: &[(&str, f32)]) -> f32 {
    walk(changes).0.report().get(Figure::Slide).unwrap()
}

fn speed(take: &Take, from: usize, to: usize) -> f32 {
    horizontal(take.tracks.pelvis[to] - take.tracks.pelvis[from]).length()
        / (from + 1..=to).map(|frame| take.frame_input(frame, FeetInput::Detect).dt).sum::<f32>()
}

#[test]
fn another_frame_rate_keeps_the_speed_and_adds_no_sliding() {
    for rate in [30.0, 144.0] {
        let (take, _) = walk(&[("game.frame_rate", rate)]);
        assert!(
            (take.clip.fps() - f64::from(rate)).abs() < 1e-6 && (take.clip.duration() - 5.0).abs() < 0.04
        );
        assert!((speed(&take, 0, take.clip.frame_count - 1) - 1.2).abs() < 0.02);
        assert!(slide(&[("game.frame_rate", rate)]) < slide(&[]) + 1.0);
    }
}

#[test]
fn a_playback_rate_slides_the_feet_by_what_the_root_did_not_follow() {
    // The feet go back at 1.8 m/s under a root that still does 1.2.
    let found = slide(&[("game.playback_rate", 1.5)]);
    assert!((found - 60.0).abs() < 3.0, "{found}");
}

#[test]
fn turning_walks_an_arc_to_the_left() {
    let (take, _) = walk(&[("game.turn", 36.0)]);
    let travel = take.tracks.pelvis[take.clip.frame_count - 1] - take.tracks.pelvis[0];
    // Half a circle whose length is five seconds of walking. The demo faces +Z, so left is +X.
    assert!((travel.x - 2.0 * 6.0 / std::f32::consts::PI).abs() < 0.1 && travel.z.abs() < 0.1, "{travel}");
}

#[test]
fn a_blend_moves_at_the_mean_speed_and_slides_less_in_phase() {
    let blend = |phase| [("game.other_clip", RUN), ("game.blend", 0.5), ("game.match_phase", phase)];
    let (take, _) = walk(&blend(1.0));
    assert!((speed(&take, 0, take.clip.frame_count - 1) - 2.1).abs() < 0.03);
    assert!(slide(&blend(1.0)) < 0.5 * slide(&blend(0.0)));
}

#[test]
fn a_cross_fade_ends_in_the_other_clip() {
    let (take, _) = walk(&[("game.other_clip", IDLE), ("game.cross_fade", 0.5)]);
    let last = take.clip.frame_count - 1;
    assert!((speed(&take, 0, 120) - 1.2).abs() < 0.03 && speed(&take, last - 120, last) < 0.03);
    assert!(
        take.footing.planted[Part::Toe]
            .iter()
            .all(|planted| planted[last - 100..].iter().all(|&planted| planted))
    );
}

#[test]
fn the_lock_holds_under_every_condition() {
    let conditions: [&[_]; 4] = [
        &[("game.wander", 0.25)],
        &[("game.turn", 45.0)],
        &[("game.playback_rate", 1.2), ("game.frame_rate", 144.0)],
        &[("motion.root_scale", 1.25), ("game.frame_rate", 30.0), ("game.hitch", 0.25)],
    ];
    for changes in conditions {
        let (take, settings) = walk(changes);
        let hitches = (0..take.clip.frame_count)
            .filter(|&frame| take.frame_input(frame, FeetInput::Detect).dt == 0.25)
            .count();
        assert_eq!(hitches, if changes.len() == 3 { 3 } else { 0 });
        let (before, after) = (
            slide(changes),
            Bake::solve(take, Method::Runtime, &settings).report.get(Figure::Slide).unwrap(),
        );
        assert!(before > 5.0 && after < 0.3 * before, "{changes:?}: {before} to {after}");
    }
}
