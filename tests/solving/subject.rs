//! A clip on a skeleton, and ways to spoil it.

use std::sync::Arc;

use footlock::anim::{Asset, Clip, ContactMark, JointTracks, Part};
use footlock::bake::{Bake, Staged, Take, TakeChoices};
use footlock::demo;
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::ik::Hinge;
use footlock::math::Transform;
use footlock::measure::Figure;
use footlock::rig::{Character, Rig};
use footlock::settings::{Method, RigChoices, Settings};

pub const OURS: [Method; 2] = [Method::Offline, Method::Runtime];

#[derive(Clone)]
pub struct Subject {
    pub asset: Asset,
    pub rig: Rig,
    pub choices: RigChoices,
    pub options: TakeChoices,

    pub changes: Vec<(&'static str, f32)>,
}

impl Subject {
    pub fn new(asset: &Asset, clip: &str) -> Self {
        let rig = footlock::internals::rig::detect(asset, &RigChoices::default()).unwrap().rig;
        let clip = asset.clips.iter().find(|own| own.name == clip || clip.is_empty()).unwrap().clone();
        let asset = Asset { clips: vec![clip], ..asset.clone() };
        Self {
            asset,
            rig,
            choices: RigChoices::default(),
            options: TakeChoices::default(),

            changes: Vec::new(),
        }
    }

    pub fn demo(clip: &str) -> Self {
        Self::new(&demo::open().asset, clip)
    }

    pub fn corpus(file: &str, clip: &str) -> Self {
        let path = crate::real_files::corpus().join(file);
        let asset = footlock::formats::open(path).unwrap().asset;
        let mut subject = Self::new(&asset, clip);
        // The feet are measured on all of a file's clips.
        subject.asset.clips.extend(asset.clips.iter().filter(|_| asset.clips.len() > 1).cloned());
        subject
    }

    pub fn clip(&self) -> &Clip {
        &self.asset.clips[0]
    }

    pub fn with_clip(mut self, clip: Clip) -> Self {
        self.asset.clips[0] = Clip { marks: None, ..clip };
        self
    }

    pub fn without_mesh(mut self) -> Self {
        self.asset.model = Arc::default();
        self
    }

    pub fn set(mut self, key: &'static str, value: f32) -> Self {
        self.changes.push((key, value));
        self
    }

    pub fn given(mut self, marks: Vec<ContactMark>) -> Self {
        self.options.contacts = Some(marks);
        self
    }

    /// Rewrites one joint on every frame.
    pub fn edit(mut self, joint: usize, mut change: impl FnMut(usize, &mut Transform)) -> Self {
        let clip = &mut self.asset.clips[0];
        let mut locals: Vec<Transform> =
            (0..clip.frame_count).map(|frame| clip.joints[joint].at(frame)).collect();
        locals.iter_mut().enumerate().for_each(|(frame, local)| change(frame, local));
        clip.joints[joint] = JointTracks::from_transforms(&locals);
        self
    }

    /// Moves the whole character, by a transform made from the frame and the pelvis's place.
    pub fn moved(self, by: impl Fn(usize, Vec3) -> Affine3A) -> Self {
        let (skeleton, pelvis) = (&self.asset.skeleton, self.rig.pelvis.unwrap());
        let top = skeleton.lineage(pelvis).last().unwrap();
        let place = |frame| {
            skeleton.world_pose(&self.clip().pose(frame), Affine3A::IDENTITY)[pelvis].translation.into()
        };
        let places: Vec<Vec3> = (0..self.clip().frame_count).map(place).collect();
        self.edit(top, |frame, local| {
            (_, local.rotation, local.translation) =
                (by(frame, places[frame]) * local.to_affine()).to_scale_rotation_translation();
        })
    }

    /// Bakes a root scale into the clip itself, so that it arrives already sliding.
    pub fn sliding(self, scale: f32) -> Self {
        self.moved(|_, pelvis| Affine3A::from_translation(pelvis.with_y(0.0) * (scale - 1.0)))
    }

    /// Only the frames of `range`.
    pub fn cut(self, range: impl Iterator<Item = usize>) -> Self {
        let poses: Vec<_> = range.map(|frame| self.clip().pose(frame)).collect();
        let clip = Clip::from_poses(&self.clip().name, &poses, self.clip().frame_time);
        self.with_clip(clip)
    }

    pub fn prepare(&self) -> (Arc<Take>, Settings) {
        let character = Arc::new(Character::new(Arc::new(self.asset.clone()), &self.choices).unwrap());
        let mut settings = Settings::for_leg(character.leg_length);
        self.changes.iter().for_each(|&(key, value)| settings.set(key, value).unwrap());

        (Arc::new(Take::new(character, self.clip(), &settings, &self.options).unwrap()), settings)
    }

    pub fn take(&self) -> Arc<Take> {
        self.prepare().0
    }

    pub fn bake(&self, method: Method) -> Bake {
        let (take, settings) = self.prepare();
        Bake::solve(take, method, &settings)
    }
}

/// Two seconds in the rest pose, with both knees bent by `bend` from straight.
pub fn standing(bend: f32) -> Subject {
    let subject = Subject::demo("Idle");
    let clip = Clip::at_rest("stand", &subject.asset.skeleton, 120, 1.0 / 60.0);
    let mut subject = subject.with_clip(clip);
    for (leg, track) in subject.rig.legs.clone().iter().zip(&subject.take().tracks.legs) {
        let pose = track[0];
        let change = bend - Hinge::new(pose.hip, pose.knee, pose.ankle, pose.knee_axis).bend();
        for (joint, share) in [(leg.hip, -0.5), (leg.knee, 1.0), (leg.ankle, -0.5)] {
            subject = subject.edit(joint, |_, local| local.rotation *= Quat::from_rotation_x(share * change));
        }
    }
    subject
}

pub fn figure(bake: &Bake, figure: Figure) -> f32 {
    bake.report.get(figure).unwrap()
}

/// The furthest apart that any leg joint of two bakes is on any frame, in metres.
pub fn furthest_apart(a: &Bake, b: &Bake) -> f32 {
    let poses = a.tracks.legs.iter().flatten().zip(b.tracks.legs.iter().flatten());
    let gaps = poses.flat_map(|(a, b)| {
        [a.hip - b.hip, a.knee - b.knee, a.ankle - b.ankle, a.toe - b.toe, a.toe_end - b.toe_end]
    });
    gaps.map(Vec3::length).max_by(f32::total_cmp).unwrap()
}

/// Panics, showing both, unless `value < limit`.
#[macro_export]
macro_rules! assert_under {
    ($value:expr, $limit:expr $(, $context:expr)?) => {{
        let (value, limit) = ($value, $limit);
        assert!(value < limit, "{} = {value}, not under {limit} {:?}", stringify!($value), ($(&$context,)?));
    }};
}

pub fn toe_marks(take: &Staged) -> Vec<ContactMark> {
    take.marks().into_iter().filter(|mark| mark.part == Part::Toe).collect()
}
