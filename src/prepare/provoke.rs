//! Moves a clip's root: to provoke sliding, or to remedy its cause.

use glam::Vec3;

use crate::base::math::horizontal;
use crate::base::params::parameters;
use crate::body::anim::Clip;
use crate::body::motion::LegTracks;
use crate::body::rig::Character;

parameters! {
    /// What is done to the root before solving.
    MotionSettings in "motion" {
        /// Multiplies the root's horizontal steps, which makes the feet slide. Contacts are
        /// labelled before it.
        root_scale: f32 = 1.0, "Root scale", Factor, 0.0..=2.0;
        /// Corrects the root's speed and heading to what the planted feet show.
        match_feet: bool = false, "Match the root to the feet", Switch, 0.0..=1.0;
        /// Exports an in-place clip with the travel that its feet show.
        add_travel: bool = false, "Add travel", Switch, 0.0..=1.0;
        /// Exports a travelling clip in place, by taking out its mean velocity.
        remove_travel: bool = false, "Remove travel", Switch, 0.0..=1.0;
        /// Raises or lowers the clip until its soles stand at height zero.
        on_floor: bool = false, "Put it on the floor", Switch, 0.0..=1.0;
    }
}

parameters! {
    /// What a game does to a clip as it plays it. With any of it on, loops are played for five
    /// seconds and the result travels. Contacts are labelled before it.
    GameSettings in "game" {
        /// How far the root's speed swings above and below the clip's, as a share. Its heading
        /// swings with it, by 8° at 0.25.
        wander: f32 = 0.0, "Wander", Factor, 0.0..=0.5;
        /// Turns the character to its left by this much each second.
        turn: f32 = 0.0, "Turning", Degrees, -180.0..=180.0;
        /// Plays the poses faster or slower, while the root keeps its speed.
        playback_rate: f32 = 1.0, "Playback rate", Factor, 0.25..=2.0;
        /// The game's frames a second, such as 30, 60 or 144, and never under 10. 0 keeps the clip's own.
        frame_rate: u32 = 0, "Frame rate", Count, 0.0..=240.0;
        /// Every 1.3 s, one frame takes this long.
        hitch: f32 = 0.0, "Hitch", Seconds, 0.0..=0.5;
        /// The clip of the same file to blend or fade into, by its index from 0.
        other_clip: u32 = 0, "Other clip", Count, 0.0..=9999.0;
        /// The other clip's share of the pose and of the root's velocity.
        blend: f32 = 0.0, "Blend", Factor, 0.0..=1.0;
        /// Halfway through, fades wholly into the other clip over this long. 0 is no fade.
        cross_fade: f32 = 0.0, "Cross-fade", Seconds, 0.0..=2.0;
        /// Keeps two blended loops in step, with their left feet landing together.
        match_phase: bool = true, "Match phase", Switch, 0.0..=1.0;
    }
}

impl GameSettings {
    /// Whether the clip is played in any other way than as it is.
    pub fn is_active(&self) -> bool {
        *self != Self { other_clip: self.other_clip, match_phase: self.match_phase, ..Self::default() }
    }

    pub(crate) fn uses_other_clip(&self) -> bool {
        self.blend > 0.0 || self.cross_fade > 0.0
    }
}

/// The running sum of `velocities`, from zero, with one more entry than they have.
pub(crate) fn travelled(velocities: impl IntoIterator<Item = Vec3>, frame_time: f32) -> Vec<Vec3> {
    let step = |sum: &mut glam::DVec3, velocity: Vec3| {
        *sum += velocity.as_dvec3() * f64::from(frame_time);
        Some(sum.as_vec3())
    };
    std::iter::once(Vec3::ZERO).chain(velocities.into_iter().scan(glam::DVec3::ZERO, step)).collect()
}

/// The joint that carries a clip's travel, and its horizontal velocity on each frame of the
/// timeline. It is the highest one over every leg that covers at least half of the pelvis's
/// range, else the lowest one that could.
pub(crate) fn root_motion(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
) -> (Option<usize>, Vec<Vec3>) {
    let (skeleton, rig) = (character.skeleton(), character.rig());
    let carries_all = |&joint: &usize| {
        skeleton.joints[joint].can_translate && rig.legs.iter().all(|leg| skeleton.is_under(leg.heel, joint))
    };
    let candidates: Vec<usize> =
        rig.pelvis.iter().flat_map(|&pelvis| skeleton.lineage(pelvis)).filter(carries_all).collect();
    let range =
        |path: &[Vec3]| path.iter().map(|&point| horizontal(point - path[0]).length()).fold(0.0, f32::max);
    for &joint in candidates
        .iter()
        .rev()
        .filter(|&&joint| Some(joint) != rig.pelvis && !clip.joints[joint].translation.is_constant())
    {
        let place = |frame: usize| character.place_of(joint, clip, frame.max(tracks.first_frame));
        let path: Vec<Vec3> = (0..clip.frame_count).map(place).collect();
        if range(&path) > 0.5 * range(&tracks.pelvis) {
            return (
                Some(joint),
                tracks.velocities(|frame| path[frame]).into_iter().map(horizontal).collect(),
            );
        }
    }
    (candidates.first().copied(), tracks.pelvis_velocities().into_iter().map(horizontal).collect())
}
