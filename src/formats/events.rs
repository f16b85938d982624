//! Each landing and lift of an export, in a file beside it.

use serde_json::{Value, json};

use super::contact_curves::{self, ContactCurve};
use crate::anim::Clip;

const VERSION: u32 = 1;

/// The events of `clip`, whose first frame is `lead` seconds into its animation. Of a loop, `repeats_first` says
/// whether its last frame is its first again.
pub(super) fn of_clip(clip: &Clip, lead: f64, repeats_first: Option<bool>) -> Value {
    let (curves, mut events) = (contact_curves::of(clip), Vec::new());
    let (frames, held) = (
        clip.frame_count - usize::from(repeats_first == Some(true)),
        (lead / clip.frame_time).round() as usize,
    );
    for frame in 0..frames {
        let before = frame.checked_sub(1).or(repeats_first.map(|_| frames - 1)).unwrap_or(frame);
        events.extend(curves.iter().filter(|curve| curve.is_down[frame] != curve.is_down[before]).map(|curve| {
            let time = ((lead + frame as f64 * clip.frame_time) * 1e6).round() / 1e6;
            let event = if curve.is_down[frame] { "down" } else { "up" };
            json!({"time": time, "frame": held + frame, "foot": curve.foot, "part": curve.part, "event": event})
        }));
    }
    let named = |curve: &ContactCurve| json!({"foot": curve.foot, "part": curve.part});
    let down: Vec<Value> = curves.iter().filter(|curve| curve.is_down[0]).map(named).collect();
    json!({
        "name": clip.name, "fps": clip.fps(), "frames": held + clip.frame_count, "loops": repeats_first.is_some(),
        "down_at_start": down, "events": events,
    })
}

/// The text of the file.
pub(super) fn file(clips: Vec<Value>) -> String {
    format!("{:#}\n", json!({"version": VERSION, "clips": clips}))
}
