//! Plays a clip as a game would: blended, steered, at another rate, on an uneven clock.
//!
//! Each clip is split into a pose in place and a root path, as engines do. The poses are played and
//! blended, and a root is moved and turned under them.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::anim::{Clip, JointTracks, Part};
use crate::bake::{Take, TakeChoices};
use crate::footing::{ByPart, Contacts, UnknownFoot};
use crate::math::{Transform, horizontal, smoothstep, travelled};
use crate::repair::{Fault, FaultKind};
use crate::rig::Character;
use crate::settings::{GameSettings, Hold, Looping, Settings};

/// A loop is played for at least this many seconds.
const LEAST_LOOP_TIME: f32 = 5.0;
/// Seconds from one hitch to the next.
const HITCH_INTERVAL: f32 = 1.3;
/// Seconds for one swing of the wandering speed, and of the heading.
const SPEED_PERIOD: f32 = 5.0;
const HEADING_PERIOD: f32 = 7.0;
/// Radians of heading for each share of speed that wanders.
const HEADING_PER_SHARE: f32 = 0.56;
/// A root follows the pelvis without its sway, which this many seconds of smoothing take out.
const ROOT_SMOOTHING: f32 = 0.3;

/// The take of `clip` or, under game conditions, of what the game shows of it. Remedies and edits come before the game, and the root
/// scale after it.
pub fn take(
    character: Arc<Character>,
    clip: &Clip,
    settings: &Settings,
    options: &TakeChoices,
) -> Result<Take, UnknownFoot> {
    if !settings.game.is_active() {
        return Take::new(character, clip, settings, options);
    }
    let (game, mut plain) = (settings.game, *settings);
    (plain.game, plain.motion.root_scale) = (GameSettings::default(), 1.0);
    // A game plays its clips as they are, and what it then does to them is not to be mended.
    plain.repair = plain.repair.switched_off();
    let own = Take::new(character.clone(), clip, &plain, options)?;
    let clips = &character.asset.clips;
    let other = clips.get(game.other_clip as usize).or(clips.last()).filter(|_| game.uses_other_clip());
    let other =
        other.map(|clip| Take::new(character.clone(), clip, &plain, &TakeChoices::default())).transpose()?;
    let (played, steps) = play(&own, other.as_ref(), &game);

    plain.motion = Default::default();
    plain.motion.root_scale = settings.motion.root_scale;
    let mut options = options.clone();
    (options.contacts, options.edits, options.range) = (None, Vec::new(), None);

    plain.hold.looping = Looping::Auto;
    (options.clock, options.covers_heels) = (steps, own.footing.hold == Hold::Sole);
    let mut take = Take::new(character, &played, &plain, &options)?;
    // What the game did is no fault of the clip's, and would be misread as one.
    take.faults.retain(|fault| fault.kind == FaultKind::RootScale);
    take.faults.push(Fault::new(FaultKind::GameConditions, 0.0));
    Ok(take)
}

/// A clip that travels, the contacts of whichever source had more weight, and the time
/// that led up to each of its frames.
fn play(own: &Take, other: Option<&Take>, game: &GameSettings) -> (Clip, Vec<f32>) {
    let mut sources: Vec<Player> = [own].into_iter().chain(other).map(Player::new).collect();
    let gaits = match &sources[..] {
        [a, b] if game.match_phase => a.gait().zip(b.gait()),
        _ => None,
    };
    if let Some((a, b)) = gaits {
        sources[1].frame = b.landing + ((sources[0].frame - a.landing) / a.frames).rem_euclid(1.0) * b.frames;
    }
    let frame_time =
        if game.frame_rate > 0 { 1.0 / f64::from(game.frame_rate.max(10)) } else { own.clip.frame_time };
    let steps = steps(own, game, frame_time as f32);
    let duration: f32 = steps.iter().sum();

    let (mut time, mut place) = (0.0, sources[0].root_at(sources[0].frame));
    let (mut poses, mut planted) = (Vec::new(), ByPart::from_fn(|_| vec![Vec::new(); own.tracks.legs.len()]));
    for &step in &steps {
        time += step;
        let fade = if game.cross_fade > 0.0 {
            smoothstep(0.0, game.cross_fade, time - 0.5 * (duration - game.cross_fade))
        } else {
            0.0
        };
        let weight = if other.is_some() { game.blend + (1.0 - game.blend) * fade } else { 0.0 };
        let yaw = Quat::from_rotation_y((game.turn * time).to_radians());

        let paces = gaits.map_or([1.0; 2], |(a, b)| {
            [a, b].map(|gait| gait.seconds / (a.seconds + (b.seconds - a.seconds) * weight))
        });
        let velocities: Vec<Vec3> = sources
            .iter_mut()
            .zip(paces)
            .map(|(source, pace)| source.advance(step * pace * game.playback_rate))
            .collect();
        place += yaw
            * wandered(velocities[0].lerp(velocities[velocities.len() - 1], weight), game.wander, time)
            * step;

        let mut pose = sources[0].pose();
        if weight > 0.0 {
            pose.iter_mut().zip(sources[1].pose()).for_each(|(own, other)| *own = own.lerp(&other, weight));
        }
        move_root(own, &mut pose, yaw, place);
        poses.push(pose);
        let leading = &sources[usize::from(weight > 0.5)];
        for part in Part::SOLE {
            planted[part]
                .iter_mut()
                .enumerate()
                .for_each(|(leg, flags)| flags.push(leading.is_planted(part, leg)));
        }
    }
    let mut clip = Clip::from_poses(own.clip.name.clone(), &poses, frame_time);
    let contacts = ByPart::from_fn(|part| Contacts::from_flags(&planted[part]));
    clip.marks = Some(contacts.to_marks(own.character.rig(), frame_time));
    keep_still_joints(&mut clip, own, other);
    (clip, steps)
}

/// The time that leads up to each frame; none for the first.
fn steps(own: &Take, game: &GameSettings, frame_time: f32) -> Vec<f32> {
    let length = (own.clip.frame_count - 1 - own.tracks.first_frame) as f32 * own.tracks.frame_time
        / game.playback_rate;
    let duration = if own.loops() { length.max(LEAST_LOOP_TIME) } else { length };
    let between_hitches = (HITCH_INTERVAL / frame_time).ceil() as usize;
    let step = |frame: usize| {
        if frame.is_multiple_of(between_hitches) { frame_time.max(game.hitch) } else { frame_time }
    };
    let mut left = f64::from(duration + 0.25 * frame_time);
    let fitting = (1..).map(step).take_while(|&step| {
        left -= f64::from(step);
        left >= 0.0
    });
    [0.0].into_iter().chain(fitting).collect()
}

/// What a controller that disagrees with the clip makes of its velocity.
fn wandered(velocity: Vec3, share: f32, time: f32) -> Vec3 {
    let heading = Quat::from_rotation_y(HEADING_PER_SHARE * share * (TAU * time / HEADING_PERIOD).sin());
    heading * velocity * (1.0 + share * (TAU * time / SPEED_PERIOD).sin())
}

/// Turns the whole character about the world's origin, then moves it.
fn move_root(take: &Take, pose: &mut [Transform], turn: Quat, shift: Vec3) {
    let Some(root) = take.travel.root else { return };
    pose[root] = crate::rig::move_root(
        &take.character,
        root,
        |joint| pose[joint],
        Affine3A::from_rotation_translation(turn, shift),
    );
}

/// Blending a value with itself rounds it, which would make an export rewrite the whole skeleton.
fn keep_still_joints(clip: &mut Clip, own: &Take, other: Option<&Take>) {
    for (joint, tracks) in
        own.clip.joints.iter().enumerate().filter(|&(joint, _)| Some(joint) != own.travel.root)
    {
        if *tracks == JointTracks::constant(tracks.at(0))
            && other.is_none_or(|other| other.clip.joints[joint] == *tracks)
        {
            clip.joints[joint] = tracks.clone();
        }
    }
}

/// One stride of a loop.
#[derive(Clone, Copy)]
struct Gait {
    /// A frame on which the first leg lands.
    landing: f64,
    frames: f64,
    seconds: f32,
}

/// A clip with a playhead.
struct Player<'a> {
    take: &'a Take,
    /// Where the root is on each frame of a clip that does not loop.
    path: Vec<Vec3>,
    frame: f64,
}

impl<'a> Player<'a> {
    fn new(take: &'a Take) -> Self {
        let velocities = take.tracks.timeline().smooth(&take.tracks.pelvis_velocities(), ROOT_SMOOTHING);
        let path = travelled(velocities.into_iter().map(horizontal), take.tracks.frame_time);
        Self { take, path, frame: take.tracks.first_frame as f64 }
    }

    fn gait(&self) -> Option<Gait> {
        let landings = self.take.tracks.timeline().runs(self.take.footing.planted[Part::Toe].first()?);
        let (period, &(landing, _)) = (self.take.tracks.cycle?.period, landings.first()?);
        let frames = period as f64 / landings.len() as f64;
        Some(Gait { landing: landing as f64, frames, seconds: frames as f32 * self.take.tracks.frame_time })
    }

    fn root_at(&self, frame: f64) -> Vec3 {
        let from_start = match self.take.tracks.cycle {
            Some(cycle) => cycle.travel * (frame / cycle.period as f64) as f32,
            None => {
                let frame = self.take.wrap(frame).0;
                self.path[frame as usize]
                    .lerp(self.path[(frame as usize + 1).min(self.path.len() - 1)], frame.fract() as f32)
            }
        };
        horizontal(self.take.tracks.pelvis[0]) + from_start
    }

    /// Plays on by `seconds` of the clip's own time, and gives the root's velocity over them.
    fn advance(&mut self, seconds: f32) -> Vec3 {
        let before = self.root_at(self.frame);
        self.frame += f64::from(seconds) / self.take.clip.frame_time;
        if seconds > 0.0 { (self.root_at(self.frame) - before) / seconds } else { Vec3::ZERO }
    }

    /// The pose at the playhead, with the root at the origin.
    fn pose(&self) -> Vec<Transform> {
        let in_place = |place: f64| {
            let (frame, travel) = self.take.wrap(place);
            let mut pose = self.take.clip.pose(frame as usize);
            move_root(
                self.take,
                &mut pose,
                Quat::IDENTITY,
                self.take.travel.shift[frame as usize] + travel - self.root_at(place),
            );
            pose
        };
        let (before, after) = (in_place(self.frame.floor()), in_place(self.frame.floor() + 1.0));
        before
            .iter()
            .zip(&after)
            .map(|(before, after)| before.lerp(after, self.frame.fract() as f32))
            .collect()
    }

    /// Between two frames, a part is down only if it is on both.
    fn is_planted(&self, part: Part, leg: usize) -> bool {
        [(self.frame + 0.01).floor(), (self.frame - 0.01).ceil()]
            .iter()
            .all(|&place| self.take.footing.is_held(part, leg, self.take.wrap(place).0 as usize))
    }
}
