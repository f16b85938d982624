//! Faults and their repairs in plain sentences, which name no flag or button.

use std::fmt;

use super::fault::{Fault, FaultKind};

/// A sentence lists no more frames than this.
const MOST_NAMED: usize = 6;

fn distance(metres: f32) -> String {
    if metres < 1.0 { format!("{:.0} cm", 100.0 * metres) } else { format!("{metres:.2} m") }
}

impl Fault {
    /// Such as "3 spikes, at frames 4, 9, 30", from the thing in the singular and the plural.
    fn listed(&self, [one, several]: [&str; 2]) -> String {
        let named: Vec<String> =
            self.frames.iter().take(MOST_NAMED).map(|[first, _]| first.to_string()).collect();
        let more = if self.frames.len() > MOST_NAMED { " and later" } else { "" };
        match self.frames.len() {
            1 => format!("{one}, at frame {}", named[0]),
            count => format!("{count} {several}, at frames {}{more}", named.join(", ")),
        }
    }

    /// What the clean-up did about it, if anything.
    pub fn describe_repair(&self) -> Option<String> {
        let (moved, size) = (distance(self.repair?.moved), self.size);
        let bridged =
            |things| format!("Bridged {}. That moved a joint by up to {moved}.", self.listed(things));
        let path = |fault: &str| {
            format!("The root {fault}, so its path was rebuilt from the feet, and moved by up to {moved}.")
        };
        Some(match self.kind {
            FaultKind::Dropout => bridged(["a run of frozen frames", "runs of frozen frames"]),
            FaultKind::Spike => bridged(["a spike in the root", "spikes in the root"]),
            FaultKind::Flip => bridged(["a joint that jumps or flips", "jumps or flips of a joint"]),
            FaultKind::Swap => {
                let longest = self.frames.iter().map(|[first, last]| last + 1 - first).max().unwrap_or(0);
                let swaps = self.listed(["a swap of the legs", "swaps of the legs"]);
                format!(
                    "Undid {swaps}, that lasted {}{longest} frames.",
                    if self.frames.len() > 1 { "up to " } else { "" }
                )
            }
            FaultKind::Twist => format!(
                "Untwisted {}. No joint moved.",
                self.listed(["a bone that flips about its own axis", "flips of a bone about its own axis"])
            ),
            FaultKind::Seam => format!(
                "Closed {}. That moved a joint by about {moved}.",
                self.listed(["a seam in the pose", "seams in the pose"])
            ),
            FaultKind::OpenLoop => format!("Closed the loop, whose ends were {moved} apart."),
            FaultKind::Teleport => {
                let jumps = self.listed(["a jump of the whole body", "jumps of the whole body"]);
                format!("Took out {jumps}. That moved it by up to {moved}.")
            }
            FaultKind::Spin => {
                let turns =
                    self.listed(["a sudden turn of the whole body", "sudden turns of the whole body"]);
                format!("Took out {turns}, of up to {size:.0}°. That moved it by up to {moved}.")
            }
            FaultKind::Shuffle => {
                let steps = self.listed(["a step where a foot shuffled", "steps where a foot shuffled"]);
                format!("Added {steps}. It slid there by up to {}.", distance(size))
            }
            FaultKind::Jitter => format!("Filtered jitter; the feet shook by {:.1} mm.", 1000.0 * size),
            FaultKind::Tilt => format!("Levelled a world that was tilted by {size:.1}°."),
            FaultKind::Swivel => {
                format!(
                    "The root turned under the planted feet, so its heading was changed by up to {size:.0}°."
                )
            }
            FaultKind::Travel => path(&format!("went {size:.2} times as far as the feet did")),
            FaultKind::Course => path("went another way than the feet did"),
            FaultKind::Shake => path("shook"),
            FaultKind::FromFeet => {
                format!("The root was rebuilt from the feet, as asked, and moved by up to {moved}.")
            }
            FaultKind::Height => {
                format!("The body's height was rebuilt from the planted feet, and changed by up to {moved}.")
            }
            FaultKind::Pinned => {
                format!("The hips were pinned, so they were given a rise and fall of up to {moved}.")
            }
            _ => path("drifted"),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (size, cm) = (self.size, 100.0 * self.size);
        let times =
            if self.frames.len() == 1 { "once".to_owned() } else { format!("{} times", self.frames.len()) };
        let off_speed = || {
            format!(
                "The root is too {} by {:.0}%",
                if size > 1.0 { "fast" } else { "slow" },
                (cm - 100.0).abs()
            )
        };
        match self.kind {
            FaultKind::Dropout => write!(out, "The motion freezes {times}, and then catches up."),
            FaultKind::Swap => write!(out, "The legs change places {times}."),
            FaultKind::Spike => write!(out, "The root spikes {times}, by up to {cm:.0} cm."),
            FaultKind::Twist => write!(out, "A bone flips about its own axis {times}."),
            FaultKind::Seam => write!(out, "The pose jumps {times}, by up to {}.", distance(size)),
            FaultKind::OpenLoop => {
                write!(out, "The loop does not close: its ends are {} apart.", distance(size))
            }
            FaultKind::Flip => write!(out, "A joint jumps or flips {times}."),
            FaultKind::Teleport => write!(out, "The whole body jumps {times}, by up to {}.", distance(size)),
            FaultKind::Spin => write!(out, "The whole body turns in one frame {times}, by up to {size:.0}°."),
            FaultKind::Jitter => {
                write!(out, "The joints jitter, which shakes the feet by {:.1} mm.", 10.0 * cm)
            }
            FaultKind::Tilt => {
                write!(out, "The whole world is tilted by {size:.0}°, as by a camera that looked down.")
            }
            FaultKind::Swivel => {
                write!(out, "The root swivels over planted feet: its heading is up to {size:.0}° off.")
            }
            FaultKind::Travel if self.is_gross => {
                write!(out, "The root travels {size:.2} times as far as the feet do, as if in another unit.")
            }
            FaultKind::Travel => write!(
                out,
                "{}; a root scale of {:.2} would match the feet.",
                off_speed(),
                size.max(0.01).recip()
            ),
            FaultKind::RootScale => write!(out, "{}.", off_speed()),
            FaultKind::Course => write!(out, "The root heads {size:.0}° off the way that the feet go."),
            FaultKind::Wander => write!(out, "The root wanders from the feet by {cm:.0} cm/s."),
            FaultKind::Shake => {
                write!(
                    out,
                    "The root shakes over planted feet at {cm:.0} cm/s, as with depth jitter from one camera."
                )
            }
            FaultKind::Height => {
                write!(out, "The root's height drifts by {cm:.0} cm, and takes planted feet with it.")
            }
            FaultKind::Pinned => write!(out, "The hips are pinned to one spot."),
            FaultKind::Shuffle => write!(out, "A foot shuffles {times} where it should step."),
            FaultKind::TurnsInPlace => write!(
                out,
                "The clip turns in place. Its feet cannot be planted without the turn of its root."
            ),
            FaultKind::Glide => {
                write!(
                    out,
                    "A foot slides too far for a leg to hold it. If that is meant, mark its contact as intended."
                )
            }
            FaultKind::NoisyFeet => {
                write!(out, "The feet are noisy: planted, they tremble or do not keep one speed.")
            }
            FaultKind::InPlace => write!(out, "The clip plays in place at {size:.2} m/s."),
            FaultKind::OffFloor if size > 0.0 => {
                write!(out, "The clip floats {cm:.0} cm above the file's floor.")
            }
            FaultKind::OffFloor => write!(out, "The clip is sunk {:.0} cm under the file's floor.", -cm),
            FaultKind::Slope => write!(out, "The floor is not level: it slopes by {size:.1}°."),
            FaultKind::TooSteep => write!(out, "At {size:.0}°, the ground is too steep for this stride."),
            FaultKind::GameConditions => write!(out, "Game conditions are on, to provoke sliding."),
            FaultKind::NoContacts => write!(out, "No contacts were found, so sliding cannot be judged."),
            FaultKind::FromFeet => write!(out, "The root is to be taken from the feet."),
            FaultKind::NoLegs => write!(out, "No legs were found."),
        }
    }
}
