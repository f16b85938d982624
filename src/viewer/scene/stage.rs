use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::chains::{self, ChainView};
use super::footprints::{Footprint, Footprints};
use super::gizmos::Gizmos;
use super::{Bounds, Camera, Figure, Frame, Overlays, View, ground};
use crate::anim::{Model, Part};
use crate::bake::Bake;
use crate::footing::Floor;
use crate::ground::GroundMesh;
use crate::ik::LegTargets;
use crate::mannequin;
use crate::math::{horizontal, median, smoothstep};
use crate::rig::LegTracks;

/// A following camera averages the character's place over this many seconds either way, so that
/// it does not sway with each step.
const STEADYING_SECONDS: f64 = 0.8;

/// A bake with a body to show it on. Clones are cheap.
///
/// A `frame` here is a playback position: it may lie between frames, or in a later pass of a loop.
#[derive(Clone, Debug)]
pub struct Stage {
    bake: Arc<Bake>,
    body: Arc<Model>,
    /// The indices of those of its meshes that the user has hidden.
    hidden: Vec<usize>,
    /// For each joint, whether it is part of no other character of the file.
    is_own: Arc<[bool]>,
    props: Vec<Option<Arc<Model>>>,
    footprints: Arc<Footprints>,
    terrain: Option<Arc<GroundMesh>>,
    /// Looked for only where a hand comes down.
    wrists: [Option<usize>; 2],
    /// The floor under terrain, or under a model with no feet to tell where it is.
    lowest_point: Option<f32>,
}

impl Stage {
    /// Uses the file's own meshes, or builds a mannequin.
    pub fn new(bake: Arc<Bake>) -> Self {
        let body = mannequin::body(&bake.take.character);
        let is_own = bake.take.character.own_joints().into();
        Self::with_body(bake, body, is_own)
    }

    /// A stage for another bake, which keeps this one's body if the character is the same.
    pub fn with_bake(&self, bake: Arc<Bake>) -> Self {
        let is_same = Arc::ptr_eq(&bake.take.character, &self.bake.take.character);
        if is_same { Self::with_body(bake, self.body.clone(), self.is_own.clone()) } else { Self::new(bake) }
    }

    fn with_body(bake: Arc<Bake>, body: Arc<Model>, is_own: Arc<[bool]>) -> Self {
        let terrain = bake.take.ground().and_then(|ground| ground.mesh());
        let mut stage = Self {
            footprints: Arc::new(Footprints::new(&bake)),
            props: chains::props(&bake),
            wrists: match bake.take.footing.contacts[Part::Hand].count() {
                0 => [None; 2],
                _ => bake.take.character.arms().map(|arm| arm.map(|arm| arm.wrist)),
            },
            bake,
            body,
            hidden: Vec::new(),
            is_own,
            terrain,
            lowest_point: None,
        };
        let under_terrain =
            stage.terrain.as_ref().and_then(|mesh| Bounds::around(mesh.positions.iter().copied()));
        stage.lowest_point = stage
            .bake
            .tracks
            .legs
            .is_empty()
            .then(|| stage.bounds(0.0).min.y.min(0.0))
            .or(under_terrain.map(|bounds| bounds.min.y));
        stage
    }

    /// The name of each mesh of the body, and whether it is a prop. A mannequin has none.
    pub(crate) fn meshes(&self) -> impl Iterator<Item = (&str, bool)> {
        let character = &self.bake.take.character;
        let named = |(index, mesh): (usize, &crate::anim::Mesh)| {
            let name = mesh.node.map_or("Mesh", |node| &character.skeleton().joints[node].name);
            (name, character.physique().is_prop.get(index) == Some(&true))
        };
        character.asset.model.own_meshes().iter().enumerate().map(named)
    }

    /// Without the meshes that have these `names`.
    pub(crate) fn hiding(&self, names: &BTreeSet<String>) -> Self {
        let meshes = self.meshes().take(if names.is_empty() { 0 } else { usize::MAX }).enumerate();
        Self {
            hidden: meshes.filter(|(_, (name, _))| names.contains(*name)).map(|(index, _)| index).collect(),
            ..self.clone()
        }
    }

    /// What it shows.
    pub fn bake(&self) -> &Arc<Bake> {
        &self.bake
    }

    /// The posed body alone.
    pub fn figure(&self, frame: f64) -> Figure {
        self.posed(frame, self.bake.world_pose(frame))
    }

    /// The whole picture.
    pub fn frame(&self, frame: f64, camera: &Camera, overlays: &Overlays) -> Frame {
        self.picture(frame, self.bake.world_pose(frame), None, camera, overlays)
    }

    /// The picture with the leg solver taking the toe of `leg` to `toe_target`.
    pub fn dragged_frame(
        &self,
        frame: f64,
        (leg, toe_target): (usize, Vec3),
        camera: &Camera,
        overlays: &Overlays,
    ) -> Frame {
        let (pose, targets) = self.bake.try_target(frame, leg, toe_target);
        self.picture(frame, pose, Some((leg, targets)), camera, &Overlays { targets: true, ..*overlays })
    }

    fn posed(&self, frame: f64, pose: Vec<Affine3A>) -> Figure {
        Figure { hidden: self.hidden.clone(), ..Figure::new(self.body.clone(), pose) }
            .with_morphs(&self.bake.clip, self.bake.take.wrap(frame).0)
    }

    fn picture(
        &self,
        frame: f64,
        mut pose: Vec<Affine3A>,
        dragged: Option<(usize, LegTargets)>,
        camera: &Camera,
        overlays: &Overlays,
    ) -> Frame {
        let subject = self.subject(frame);
        let mut picture = Frame::new(camera.placed(subject));
        (picture.floor, picture.terrain) = (self.floor(), self.terrain.clone());
        picture.is_dark = overlays.dark;
        if camera.is_edge_on() {
            ground::draw_floor_line(&picture.camera, picture.floor, overlays.dark, &mut picture.overlay);
        }
        if overlays.ripples {
            ground::draw_ripples(&self.bake, frame, picture.floor, &mut picture.overlay);
        }
        if overlays.probes {
            ground::draw_probes(&self.bake, frame, &mut picture.overlay);
        }
        let chains = ChainView { bake: &self.bake, frame };
        chains.face_viewer(&mut pose, picture.camera.eye());
        let prop = chains.prop(&self.props, &pose);
        if overlays.footprints {
            for footprint in self.footprints(frame) {
                footprint.draw(&mut picture.overlay);
            }
        }
        Gizmos { bake: &self.bake, frame, pose: &pose, wrists: self.wrists, dragged }
            .draw(overlays, &mut picture.overlay);
        if overlays.chains {
            chains.draw(&pose, &mut picture.overlay);
        }
        if overlays.body {
            let ceiling = self.above_ankles(&pose).filter(|_| camera.is_overhead());
            let mut body = Figure { ceiling, ..self.posed(frame, pose) };
            if !overlays.props {
                body.hidden.extend(
                    self.meshes().enumerate().filter(|(_, (_, is_prop))| *is_prop).map(|(index, _)| index),
                );
            }
            let faded = ceiling.map(|_| body.clone().ghost());
            picture.figures.push(body);
            picture.figures.extend(faded.or(prop.filter(|_| overlays.props)));
        }
        picture
    }

    /// A height that clears every foot of `pose`.
    fn above_ankles(&self, pose: &[Affine3A]) -> Option<f32> {
        let character = &self.bake.take.character;
        let joints = character.rig().legs.iter().flat_map(|leg| [leg.ankle].into_iter().chain(leg.toe));
        let highest = joints.map(|joint| pose[joint].translation.y).reduce(f32::max)?;
        Some(highest + 0.06 * character.scale())
    }

    /// The floor of a capture often slopes a little. That of a loop cannot, or later passes would leave it.
    fn floor(&self) -> Floor {
        let fitted = self.bake.take.footing.floor;
        let level = self.lowest_point.or(self.bake.take.loops().then_some(fitted.height));
        level.map_or(fitted, Floor::level)
    }

    /// The footprints that are on show: those of the last few seconds.
    pub fn footprints(&self, frame: f64) -> Vec<Footprint> {
        self.footprints.recent(&self.bake, frame, self.floor())
    }

    /// The point on the ground that a following camera keeps pace with. It comes from the input,
    /// so it is the same for every method.
    pub fn subject(&self, frame: f64) -> Vec3 {
        let (take, feet) = (&self.bake.take, &self.bake.take.character.feet);
        if feet.is_empty() {
            let joints = self.bake.world_pose(frame).into_iter().map(|joint| joint.translation.into());
            return Bounds::around(joints).map_or(Vec3::ZERO, |bounds| horizontal(bounds.center()));
        }
        let under_pelvis = |frame: usize| {
            let soles =
                take.tracks.legs.iter().zip(feet).map(|(track, foot)| track[frame].toe.y - foot.toe_height);
            take.tracks.pelvis[frame].with_y(soles.fold(f32::INFINITY, f32::min))
        };
        let place = steadied(&take.tracks, frame, |frame| take.tracks.continued(frame, under_pelvis));
        if take.ground().is_some() {
            return place;
        }
        // The camera climbs a ladder with the character, but does not bounce with a run.
        let (floor, scale) = (self.floor().height_at(place), take.character.scale());
        place.with_y(
            floor + (place.y - floor) * smoothstep(0.08 * scale, 0.4 * scale, (place.y - floor).abs()),
        )
    }

    /// The level unit vector that the character faces along.
    pub fn facing(&self, frame: f64) -> Vec3 {
        let take = &self.bake.take;
        let facing = |frame: isize| take.tracks.facing(take.wrap(frame as f64).0 as usize);
        horizontal(steadied(&take.tracks, frame, facing)).normalize_or(Vec3::Z)
    }

    /// A box around the posed body, from a sample of its vertices.
    pub fn bounds(&self, frame: f64) -> Bounds {
        let pose = &self.bake.world_pose(frame);
        let vertices = self.body.meshes.iter().flat_map(|mesh| {
            let count = mesh.positions.len();
            let is_own = |&vertex: &usize| {
                self.is_own[mesh.skin[usize::from(mesh.influences[vertex].joints[0])].joint]
            };
            let sample = (0..count).step_by(count.div_ceil(500).max(1));
            sample.filter(is_own).map(|vertex| mesh.skinned_position(vertex, pose))
        });
        Bounds::around(vertices)
            .unwrap_or(Bounds { min: Vec3::new(-0.5, 0.0, -0.5), max: Vec3::new(0.5, 1.8, 0.5) })
    }

    /// A camera that follows the character, and has room for it over the whole clip.
    pub fn camera(&self, view: View, frame: f64, aspect: f32) -> Camera {
        const SAMPLES: usize = 9;
        let (first, last) = (self.bake.tracks.first_frame as f64, (self.bake.clip.frame_count - 1) as f64);
        let spread =
            (0..SAMPLES).map(|sample| first + (last - first) * (sample as f64 + 0.37) / SAMPLES as f64);
        let around_subject = |frame| {
            let (bounds, subject) = (self.bounds(frame), self.subject(frame));
            Bounds { min: bounds.min - subject, max: bounds.max - subject }
        };
        // The top of a jump is too brief for those to meet.
        let (pelvis, floor) = (&self.bake.tracks.pelvis, self.floor());
        let height = |frame: &usize| pelvis[*frame].y - floor.height_at(pelvis[*frame]);
        let top = (self.bake.tracks.first_frame..pelvis.len()).max_by(|a, b| height(a).total_cmp(&height(b)));
        let samples: Vec<Bounds> =
            spread.chain([frame.max(first)]).chain(top.map(|it| it as f64)).map(around_subject).collect();
        let all =
            Bounds::around(samples.iter().flat_map(|bounds| [bounds.min, bounds.max])).unwrap_or(samples[0]);
        // A body is nearer to a cylinder than to its box, and an arm may leave the picture for a moment.
        let width =
            median(samples.iter().map(|bounds| horizontal(bounds.size()).max_element())).unwrap_or(0.0);
        let (height, width) = (all.size().y, width.max(0.6 * all.size().y));
        let (extent, aim) = match view {
            View::Top => (Vec3::new(1.4 * width, 0.0, 0.8 * width), all.center().with_y(all.min.y)),
            _ if self.bake.tracks.legs.is_empty() => (Vec3::new(width, height, width) * 0.7, all.center()),
            _ => (Vec3::new(0.6 * width, 0.6 * height, 0.35 * width), all.center() - Vec3::Y * 0.06 * height),
        };
        let mut camera = Camera::default();
        camera.set_view(view, self.facing(frame));
        let yaw = std::mem::take(&mut camera.yaw);
        camera.fit(Bounds { min: -extent, max: extent }, aspect);
        Camera { target: aim, yaw, follows: true, ..camera }
    }

    /// A still camera beside the foot of `leg`, where it stands in its contact nearest to `frame`.
    pub fn close_up(&self, leg: usize, frame: f64) -> Camera {
        let frame = self.footprints.nearest_middle(&self.bake, leg, frame).unwrap_or(frame).round();
        let (take, mut camera) = (&self.bake.take, Camera::default());
        let Some(track) = take.tracks.legs.get(leg) else { return self.camera(View::Side, frame, 1.0) };
        let (in_clip, travel) = take.wrap(frame);
        let foot = track[in_clip as usize].shifted(travel);
        camera.close_up(foot.toe, horizontal(foot.sole_forward), take.character.leg_length);
        // From the foot's own side, so that the other does not pass in front of it.
        if horizontal(camera.forward()).dot(foot.hip - travel - take.tracks.pelvis[in_clip as usize]) > 0.0 {
            camera.yaw += std::f32::consts::PI;
        }
        camera
    }

    /// Like [`Self::close_up`], but it goes along with a foot that would leave the picture.
    pub fn close_up_in_flight(&self, leg: usize, frame: f64) -> Camera {
        let (camera, tracks) = (self.close_up(leg, frame), &self.bake.tracks);
        let Some(track) = tracks.legs.get(leg) else { return camera };
        let toe = |frame: f64| tracks.continued(frame as isize, |frame| track[frame].toe);
        let away = toe(frame.floor()).lerp(toe(frame.floor() + 1.0), frame.fract() as f32) - camera.target;
        // It stays quite still while the foot is down, and is on the foot by the time that it changes contact.
        let follows = smoothstep(0.2, 0.5, away.length() / self.bake.take.character.leg_length);
        Camera { target: camera.target + away * follows, ..camera }
    }

    /// Like [`Self::close_up`], on any part that is down on `frame`.
    pub fn close_up_of(&self, part: Part, leg: usize, frame: f64) -> Camera {
        let (camera, character) = (self.close_up(leg, frame), &self.bake.take.character);
        let joint = match part {
            Part::Knee => character.rig().legs.get(leg).map(|leg| leg.knee),
            Part::Hand => self.wrists.get(leg).copied().flatten(),
            _ => None,
        };
        joint.map_or(camera, |joint| Camera {
            target: self.bake.world_pose(frame)[joint].translation.into(),
            ..camera
        })
    }
}

/// The mean of `value` about `frame`. Near the ends of a clip it narrows, and so does not lag.
fn steadied(tracks: &LegTracks, frame: f64, value: impl Fn(isize) -> Vec3) -> Vec3 {
    const TAPS: i32 = 8;
    let room = if tracks.cycle.is_some() {
        f64::INFINITY
    } else {
        frame.min(tracks.frame_count() as f64 - 1.0 - frame)
    };
    let reach = (STEADYING_SECONDS / f64::from(tracks.frame_time)).min(room.max(0.0));
    let tap = |tap: i32| {
        let at = frame + reach * f64::from(tap) / f64::from(TAPS);
        let before = at.floor();
        value(before as isize).lerp(value(before as isize + 1), (at - before) as f32)
            * (TAPS - tap.abs()) as f32
    };
    (1 - TAPS..TAPS).map(tap).sum::<Vec3>() / (TAPS * TAPS) as f32
}
