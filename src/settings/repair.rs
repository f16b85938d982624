use super::params::{choice, parameters};

choice! {
    /// Whether the root's path is rebuilt from the feet.
    RootRepair {
        /// Only what is grossly wrong, and a clip that plays in place stays there.
        Auto = "auto",
        /// Never.
        Keep = "keep",
        /// Always.
        Feet = "feet",
    }
}

parameters! {
    /// What is mended before `offline` holds the sole. A clean clip needs none of it, and gets none.
    RepairSettings in "repair" {
        /// Bridges the few frames of a spike, a flipped joint, a tumble, a seam or swapped legs.
        glitches: bool = true, "Bridge glitches", Switch, 0.0..=1.0;
        /// Higher takes smaller jumps for glitches.
        glitch_strength: f32 = 1.0, "Glitch strength", Factor, 0.25..=2.0;
        /// Filters the jitter that is measured, between plants too.
        jitter: bool = true, "Filter jitter", Switch, 0.0..=1.0;
        /// How far a joint may be moved, as a share of its jitter's usual peaks.
        jitter_strength: f32 = 1.0, "Jitter strength", Factor, 0.0..=3.0;
        /// Filters jitter in every joint, not only in the root and the legs.
        whole_body: bool = false, "Whole body", Switch, 0.0..=1.0;
        /// Rebuilds the root's path and heading from the planted feet. Auto does so only where they are
        /// grossly wrong, and leaves a clip that plays in place where it is. Keep also keeps its height.
        root: RootRepair = RootRepair::Auto, "Root", Choice, 0.0..=2.0;
        /// How much of the root's error is taken out.
        root_strength: f32 = 1.0, "Root strength", Factor, 0.0..=1.0;
        /// Levels a tilted world, and brings a body that floats or sinks back onto one floor.
        floor: bool = true, "One floor", Switch, 0.0..=1.0;
        /// How much of that error is taken out.
        floor_strength: f32 = 1.0, "Floor strength", Factor, 0.0..=1.0;
        /// Turns a long shuffle into steps. Contacts that were given are used as they are.
        steps: bool = true, "Add steps", Switch, 0.0..=1.0;
        /// A step is added where holding a foot would take it this far from its animation.
        step_distance: f32 = 0.1, "Step distance", Metres, 0.04..=0.5;
        /// A step is also added where holding a foot would turn it this far from its animation.
        step_angle: f32 = 30.0, "Step angle", Degrees, 10.0..=180.0;
        /// How high an added step lifts the foot.
        step_height: f32 = 0.035, "Step height", Metres, 0.0..=0.12;
    }
}

impl RepairSettings {
    /// The same strengths, with every stage off.
    pub fn switched_off(self) -> Self {
        Self { glitches: false, jitter: false, root: RootRepair::Keep, floor: false, steps: false, ..self }
    }
}

choice! {
    /// What a person says of motion that has two readings.
    Answer {
        /// Nothing yet, so the motion stays and the question is open.
        Open = "open",
        /// The motion is meant.
        Keep = "keep",
        /// It is a fault.
        Mend = "mend",
    }
}

parameters! {
    /// Answers to the questions that a clip may raise.
    AnswerSettings in "answer" {
        /// A body glides on planted feet. Keep it for a skateboard or a lunge; mend it for a root that drifts.
        glide: Answer = Answer::Open, "A glide", Choice, 0.0..=2.0;
        /// The footprints climb, and the body leans a little with them. Keep it for a ramp; mend it for a tilted camera.
        slope: Answer = Answer::Open, "A slope", Choice, 0.0..=2.0;
        /// The body comes to stand at another height. Keep it for a box or a lift; mend it for a tracker's error.
        height: Answer = Answer::Open, "Another height", Choice, 0.0..=2.0;
        /// Many frames repeat, unevenly. Keep it for held drawings; mend it for dropped frames.
        repeats: Answer = Answer::Open, "Repeated frames", Choice, 0.0..=2.0;
    }
}
