//! Where an anchored hand belongs, and the spring that carries it from one socket to the next.

use glam::{Affine3A, Quat, Vec3};

use super::bind::BoundPlace;
use super::{ChainSet, Placement};

/// Seconds in which a hand covers half the way to its next socket.
const HALF_LIFE: f32 = 0.05;
/// A critically damped spring let go from rest is halfway home when its rate times the time is this.
const HALFWAY: f32 = 1.678_347;

/// What a hand is holding on to: the index of the live set, and of the span in force.
pub(super) type Hold = (usize, Option<usize>);

/// The sockets on one frame.
pub(super) struct Sockets<'a> {
    pub set: &'a ChainSet,
    pub bound: &'a [Vec<BoundPlace>],
    /// The donor's sockets are read from the pose as it came, the live ones from the pose so far.
    pub animated: &'a [Affine3A],
    pub current: &'a [Affine3A],
}

impl Sockets<'_> {
    fn find(&self, set: usize, name: &str, pose: &[Affine3A]) -> Option<Placement> {
        let index = self.set.sets.get(set)?.sockets.iter().position(|socket| socket.name == name)?;
        Some(self.bound[set][index].resolve(pose))
    }

    /// Where the joint `hand` belongs. It is free where the live prop lacks the socket.
    pub fn target(
        &self,
        hand: usize,
        (own_socket, rotation_weight): (&str, f32),
        (live, span): Hold,
    ) -> Placement {
        let (animated, free) = (Placement::of(&self.animated[hand]), Placement::of(&self.current[hand]));
        let span = span.map(|span| &self.set.spans[span]);
        let (share, pin) = span.map_or((1.0, 0.0), |span| (span.rotation_share, span.pin.clamp(0.0, 1.0)));
        let Some(name) = span.map_or(Some(own_socket), |span| span.socket.as_deref()) else { return free };
        let Some(socket) = self.find(live, name, self.current) else { return free };
        let donor =
            [name, own_socket].into_iter().find_map(|name| self.find(self.set.donor, name, self.animated));
        let about = donor.map(|donor| donor.locate(&animated)).unwrap_or_default();
        let replayed = socket.place(about.position * (1.0 - pin), about.rotation.slerp(Quat::IDENTITY, pin));
        Placement {
            rotation: free.rotation.slerp(replayed.rotation, (rotation_weight * share).clamp(0.0, 1.0)),
            ..replayed
        }
    }
}

/// What is left of a hand's last change of hold, as an offset and a turn, each with its rate.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Handover {
    hold: Option<Hold>,
    springs: [[Vec3; 2]; 2],
}

impl Handover {
    /// Moves on by `dt` seconds, and gives the hand's place on its way to `target(hold)`.
    pub fn follow(&mut self, hold: Hold, dt: f32, target: impl Fn(Hold) -> Placement) -> Placement {
        let rate = HALFWAY / HALF_LIFE;
        for [value, velocity] in &mut self.springs {
            let (push, decay) = (*velocity + *value * rate, (-rate * dt).exp());
            (*value, *velocity) = ((*value + push * dt) * decay, (*velocity - push * rate * dt) * decay);
        }
        let [[offset, _], [turn, _]] = &mut self.springs;
        let now = target(hold);
        if let Some(before) = self.hold.replace(hold).filter(|&before| before != hold).map(target) {
            *offset += before.position - now.position;
            let jump = Quat::from_scaled_axis(*turn) * before.rotation * now.rotation.inverse();
            *turn = (jump * jump.w.signum()).to_scaled_axis();
        }
        Placement { position: now.position + *offset, rotation: Quat::from_scaled_axis(*turn) * now.rotation }
    }
}
