//! Shows a take's chains: the prop that is held, the gizmos, and bones that look at the camera.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{Color, Figure, Overlay, Pen};
use crate::anim::Model;
use crate::bake::Bake;
use crate::chain::{Aim, ChainSet, Goal, Place, Placement};
use crate::mannequin;
use crate::settings::Method;

/// The stand-in of each socket set that has one.
pub(super) fn props(bake: &Bake) -> Vec<Option<Arc<Model>>> {
    let radius = 0.017 * bake.take.character.scale();
    bake.take
        .wishes
        .chains
        .sets
        .iter()
        .map(|set| set.rod.map(|ends| Arc::new(mannequin::rod(ends, radius))))
        .collect()
}

/// The chains at one moment of a bake.
pub(super) struct ChainView<'a> {
    pub bake: &'a Bake,
    pub frame: f64,
}

impl ChainView<'_> {
    fn set(&self) -> &ChainSet {
        &self.bake.take.wishes.chains
    }

    /// The original has no chains, and holds the prop that it was made for.
    fn is_original(&self) -> bool {
        self.bake.method == Method::None
    }

    fn held(&self) -> usize {
        let seconds = self.bake.take.wrap(self.frame).0 * self.bake.clip.frame_time;
        if self.is_original() { self.set().donor } else { self.set().live_at(seconds) }
    }

    pub fn prop(&self, props: &[Option<Arc<Model>>], pose: &[Affine3A]) -> Option<Figure> {
        let model = props.get(self.held())?.clone()?;
        let bone = self.bake.chain_axes(Some(&self.set().sets[self.held()].bone), pose, self.frame)?;
        Some(Figure::new(model, vec![Affine3A::from_rotation_translation(bone.rotation, bone.position)]))
    }

    /// A bake has no camera, so the look-ats that follow one are made here.
    pub fn face_viewer(&self, pose: &mut [Affine3A], viewer: Vec3) {
        let skeleton = self.bake.take.character.skeleton();
        for chain in self
            .set()
            .chains
            .iter()
            .filter(|chain| chain.enabled && !self.is_original() && self.bake.chains.is_ok())
        {
            let (Goal::Look(aim @ Aim { target: None, .. }), Some(bone)) =
                (&chain.goal, skeleton.find(&chain.bone))
            else {
                continue;
            };
            let (turn, pivot) =
                (aim.turn(&pose[bone], viewer, chain.weight), Vec3::from(pose[bone].translation));
            let about_bone = Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
            for joint in (bone..pose.len()).filter(|&joint| skeleton.is_under(joint, bone)) {
                pose[joint] = about_bone * pose[joint];
            }
        }
    }

    fn resolve(&self, place: &Place, usual_node: Option<&str>, pose: &[Affine3A]) -> Option<Placement> {
        let axes = self.bake.chain_axes(place.node.as_deref().or(usual_node), pose, self.frame)?;
        Some(axes.place(place.position, place.rotation))
    }

    pub fn draw(&self, pose: &[Affine3A], overlay: &mut Overlay) {
        let character = &self.bake.take.character;
        let place = |joint: usize| Vec3::from(pose[joint].translation);
        for set in self.set().sets.get(self.held()).into_iter() {
            for socket in
                set.sockets.iter().filter_map(|socket| self.resolve(&socket.place, Some(&set.bone), pose))
            {
                for (axis, color) in std::iter::zip(Vec3::AXES, Color::AXES) {
                    overlay.line(
                        socket.position,
                        socket.position + socket.rotation * axis * 0.04 * character.scale(),
                        Pen::new(color, 1.5),
                    );
                }
            }
        }
        for (index, chain) in self.set().chains.iter().enumerate().filter(|(_, chain)| chain.enabled) {
            let (Some(report), Some(bone)) =
                (self.bake.chain_report(index, self.frame), character.skeleton().find(&chain.bone))
            else {
                continue;
            };
            let (pen, target) = (Pen::new(Color::CHAIN, 1.8), place(bone) + report.to_target);
            match (&chain.goal, chain.limb(character.skeleton())) {
                (Goal::Look(Aim { target: None, .. }), _) => continue,
                (Goal::Look(_), _) | (_, Err(_)) => overlay.line(place(bone), target, pen),
                (_, Ok(joints)) => {
                    overlay.path(&joints.map(place), pen);
                    overlay.line(place(bone), target, Pen::new(Color::SLIDING, 2.0));
                    if let Some(pole) = chain.pole.as_ref().and_then(|pole| self.resolve(pole, None, pose)) {
                        overlay.line(place(joints[1]), pole.position, Pen::new(Color::CHAIN.faded(0.5), 1.2));
                        overlay.dot(pole.position, Pen::new(Color::WHITE, 5.0));
                    }
                }
            }
            overlay.dot(target, Pen::new(Color::CHAIN, 6.0));
        }
    }
}
