//! Looks up a set's names in a skeleton, once.

use glam::{Affine3A, Quat, Vec3};

use super::{Chain, ChainSet, Goal, Place, Placement};
use crate::anim::Skeleton;

/// Why a [`ChainSet`] does not fit a skeleton.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChainError {
    /// A name is not in the skeleton.
    #[error("a chain or socket names the joint \"{0}\", which this skeleton lacks")]
    UnknownJoint(String),
    /// There are not two bones above a limb's end.
    #[error(
        "\"{0}\" cannot end a two-bone chain: it must hang under the middle joint, and that under the top one"
    )]
    NotALimb(String),
    /// A chain or span names a socket that no set has.
    #[error("no prop has a socket called \"{0}\"")]
    UnknownSocket(String),
    /// The donor, the live set or a swap is out of range.
    #[error("there is no socket set number {0}")]
    UnknownSet(usize),
    /// A number is infinite or not a number.
    #[error("a chain or socket on \"{0}\" has a number that is not finite")]
    NotFinite(String),
}

/// A [`Place`] with its node found.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoundPlace {
    node: Option<usize>,
    position: Vec3,
    rotation: Quat,
}

impl BoundPlace {
    pub fn at(position: Vec3, rotation: Quat) -> Self {
        Self { node: None, position, rotation }
    }

    pub fn resolve(&self, world_from_joint: &[Affine3A]) -> Placement {
        let carrier = self.node.map(|node| Placement::of(&world_from_joint[node])).unwrap_or_default();
        carrier.place(self.position, self.rotation)
    }
}

/// A [`Chain`]'s joints and places.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoundChain {
    pub end: usize,
    /// The top and middle joints; `None` for a look-at.
    pub limb: Option<[usize; 2]>,
    pub target: Option<BoundPlace>,
    pub pole: Option<BoundPlace>,
}

fn joint(skeleton: &Skeleton, name: &str) -> Result<usize, ChainError> {
    skeleton.find(name).ok_or_else(|| ChainError::UnknownJoint(name.to_owned()))
}

fn place(
    skeleton: &Skeleton,
    place: &Place,
    owner: &str,
    usual_node: Option<usize>,
) -> Result<BoundPlace, ChainError> {
    if !place.position.is_finite() {
        return Err(ChainError::NotFinite(owner.to_owned()));
    }
    let node = place.node.as_deref().map(|name| joint(skeleton, name)).transpose()?.or(usual_node);
    Ok(BoundPlace { node, position: place.position, rotation: place.rotation })
}

impl Chain {
    /// The top, middle and end joints of the limb that this chain's bone ends.
    pub fn limb(&self, skeleton: &Skeleton) -> Result<[usize; 3], ChainError> {
        let above = |below: usize, name: &Option<String>| {
            let named = name.as_deref().map(|name| joint(skeleton, name)).transpose()?;
            let found = named.or(skeleton.joints[below].parent);
            found
                .filter(|&found| found != below && skeleton.is_under(below, found))
                .ok_or_else(|| ChainError::NotALimb(self.bone.clone()))
        };
        let end = joint(skeleton, &self.bone)?;
        let middle = above(end, &self.middle)?;
        Ok([above(middle, &self.root)?, middle, end])
    }

    pub(super) fn bind(&self, skeleton: &Skeleton) -> Result<BoundChain, ChainError> {
        let (target, number) = match &self.goal {
            Goal::Reach { target, rotation_weight } => (Some(target), *rotation_weight),
            Goal::Anchor { rotation_weight, .. } => (None, *rotation_weight),
            Goal::Look(aim) => (aim.target.as_ref(), aim.limit + aim.axis.element_sum()),
        };
        if !(number + self.weight).is_finite() {
            return Err(ChainError::NotFinite(self.bone.clone()));
        }
        let bind = |it: Option<&Place>| it.map(|it| place(skeleton, it, &self.bone, None)).transpose();
        let limb = (!matches!(self.goal, Goal::Look(_))).then(|| self.limb(skeleton)).transpose()?;
        Ok(BoundChain {
            end: joint(skeleton, &self.bone)?,
            limb: limb.map(|[root, middle, _]| [root, middle]),
            target: bind(target)?,
            pole: bind(self.pole.as_ref())?,
        })
    }
}

impl ChainSet {
    /// The sockets of each set.
    pub(super) fn bind_sockets(&self, skeleton: &Skeleton) -> Result<Vec<Vec<BoundPlace>>, ChainError> {
        let mut used = [self.donor, self.live].into_iter().chain(self.swaps.iter().map(|swap| swap.live));
        if let Some(index) = used.find(|&index| index >= self.sets.len().max(1)) {
            return Err(ChainError::UnknownSet(index));
        }
        if let Some(span) = self.spans.iter().find(|span| !(span.pin + span.rotation_share).is_finite()) {
            return Err(ChainError::NotFinite(span.bone.clone()));
        }
        let own = self.chains.iter().filter_map(|chain| match &chain.goal {
            Goal::Anchor { socket, .. } => Some(socket),
            _ => None,
        });
        let exists =
            |name: &String| self.sets.iter().flat_map(|set| &set.sockets).any(|socket| socket.name == *name);
        if let Some(name) =
            own.chain(self.spans.iter().filter_map(|span| span.socket.as_ref())).find(|name| !exists(name))
        {
            return Err(ChainError::UnknownSocket(name.clone()));
        }
        let sets = self.sets.iter().map(|set| {
            let bone = joint(skeleton, &set.bone)?;
            set.sockets.iter().map(|socket| place(skeleton, &socket.place, &set.bone, Some(bone))).collect()
        });
        sets.collect()
    }
}
