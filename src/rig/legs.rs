/// One leg's joints, as indices into the skeleton.
///
/// Other joints, such as roll bones, may lie between them, and the ankle need not hang under
/// the knee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leg {
    /// `left` or `right` on a biped.
    pub name: String,
    /// The top of the thigh.
    pub hip: usize,
    /// The top of the shin.
    pub knee: usize,
    /// The ankle.
    pub ankle: usize,
    /// The ball of the foot. Without one, a point fixed to the foot stands in.
    pub toe: Option<usize>,
    /// The tip of the foot, which may be a BVH End Site.
    pub toe_end: Option<usize>,
}

/// The joints that foot locking moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rig {
    /// Every hip hangs under it. `None` only where there are no legs.
    pub pelvis: Option<usize>,
    /// Left before right.
    pub legs: Vec<Leg>,
}
