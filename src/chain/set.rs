use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The chains of one clip, with the props that they hold. Times are seconds from its first frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChainSet {
    /// Solved in order, so a later one sees what an earlier one did.
    pub chains: Vec<Chain>,
    /// One for each prop.
    pub sets: Vec<SocketSet>,
    /// Index into `sets` of the prop that the clip was made for.
    pub donor: usize,
    /// Index into `sets` of the prop that is held, until a swap.
    pub live: usize,
    /// Changes of the live set during the clip.
    pub swaps: Vec<Swap>,
    /// Times at which a hand leaves its own socket.
    pub spans: Vec<Span>,
}

/// One bone, and what it should do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Chain {
    /// The end of a limb, or the bone that looks.
    pub bone: String,
    /// Off leaves the pose alone.
    pub enabled: bool,
    /// How much of the correction is made, from 0 to 1.
    pub weight: f32,
    /// What it is for.
    pub goal: Goal,
    /// What a limb's middle joint points at; `None` keeps its animated bend.
    pub pole: Option<Place>,
    /// A limb's middle joint, where that is not the bone's parent, as with roll bones.
    pub middle: Option<String>,
    /// A limb's top joint, where that is not the middle one's parent.
    pub root: Option<String>,
}

impl Default for Chain {
    fn default() -> Self {
        let goal = Goal::Reach { target: Place::default(), rotation_weight: 0.0 };
        Self { bone: String::new(), enabled: true, weight: 1.0, goal, pole: None, middle: None, root: None }
    }
}

/// What a [`Chain`] is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Goal {
    /// A two-bone limb puts its end on a target.
    Reach {
        /// Where the end goes.
        target: Place,
        /// How far the end takes the target's rotation, from 0 to 1.
        #[serde(default)]
        rotation_weight: f32,
    },
    /// A two-bone limb's end does about the live socket what it did about the donor's.
    Anchor {
        /// The chain's own socket.
        socket: String,
        /// The end's share of the turn from one socket to the other, from 0 to 1.
        #[serde(default = "one")]
        rotation_weight: f32,
    },
    /// The bone turns toward a target.
    Look(Aim),
}

fn one() -> f32 {
    1.0
}

/// A look-at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Aim {
    /// What it looks at; `None` is the viewer.
    pub target: Option<Place>,
    /// The bone's own axis that is aimed.
    pub axis: Vec3,
    /// The most that it turns from its animated direction, in degrees.
    pub limit: f32,
}

impl Default for Aim {
    fn default() -> Self {
        Self { target: None, axis: Vec3::NEG_Z, limit: 80.0 }
    }
}

/// A point and a rotation, in the world or carried by a node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    /// The joint that carries it, read on each frame.
    pub node: Option<String>,
    /// In metres, along the node's axes.
    pub position: Vec3,
    /// From the node's axes.
    pub rotation: Quat,
}

/// The places where one prop can be held.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SocketSet {
    /// The prop's name.
    pub name: String,
    /// The bone that carries it.
    pub bone: String,
    /// The ends of a rod that is drawn in its stead, in metres along the bone's axes.
    pub rod: Option<[Vec3; 2]>,
    /// Sockets of different sets are matched by name.
    pub sockets: Vec<Socket>,
}

/// A named frame on a prop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Socket {
    /// Such as `grip`.
    pub name: String,
    /// With no node of its own to follow, it is fixed to the set's bone.
    pub place: Place,
}

/// A change of prop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Swap {
    /// When.
    pub at: f64,
    /// Index into [`ChainSet::sets`].
    pub live: usize,
}

/// A time during which an anchored hand is on another socket, or free. Of two at once, the later wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Span {
    /// The [`Chain::bone`] that it is for.
    pub bone: String,
    /// Its start.
    pub from: f64,
    /// Its end.
    pub to: f64,
    /// `None` frees the hand.
    pub socket: Option<String>,
    /// The hand's share of the turn, from 0 to 1.
    pub rotation_share: f32,
    /// At 1 the hand is exactly on the socket, whatever the clip does.
    pub pin: f32,
}

impl Default for Span {
    fn default() -> Self {
        Self { bone: String::new(), from: 0.0, to: 0.0, socket: None, rotation_share: 1.0, pin: 0.0 }
    }
}

impl ChainSet {
    /// The index of the set that is live at a time.
    pub fn live_at(&self, seconds: f64) -> usize {
        let past = self.swaps.iter().filter(|swap| swap.at <= seconds);
        past.max_by(|a, b| a.at.total_cmp(&b.at)).map_or(self.live, |swap| swap.live)
    }

    /// Moves spans and swaps along with a clip that is trimmed to begin at `start`, and then
    /// played `rate` times as fast.
    pub fn retime(&mut self, start: f64, rate: f64) {
        let moved = |seconds: f64| (seconds - start) / rate;
        self.swaps.iter_mut().for_each(|swap| swap.at = moved(swap.at));
        self.spans.iter_mut().for_each(|span| (span.from, span.to) = (moved(span.from), moved(span.to)));
    }
}
