//! Contacts as one flag for each frame, under names like `left_heel`.

use std::collections::BTreeMap;

use crate::errors::raised;
use footlock::Pipeline;
use footlock::anim::{ContactMark, Part};
use footlock::bake::Staged;
use footlock::footing::Contacts;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A byte for each frame, which is 1 while the part is down.
pub type Flags = BTreeMap<String, Vec<u8>>;

/// Every toe, every heel where soles are held, and each hand or knee that rests on the ground.
pub fn of(take: &Staged) -> Flags {
    let mut flags = Flags::new();
    for &part in Part::ALL {
        let is_always_listed = part == Part::Toe || (part == Part::Heel && take.footing.holds_soles());
        let planted = take.footing.contacts[part].planted(take.clip.frame_count);
        for (leg, down) in take.character.rig().legs.iter().zip(planted) {
            if is_always_listed || down.contains(&true) {
                flags.insert(
                    format!("{}_{}", leg.name, part.name()),
                    down.into_iter().map(u8::from).collect(),
                );
            }
        }
    }
    flags
}

/// For the same parts, how sure the detector is on each frame, as the bytes of floats.
pub fn confidence(take: &Staged) -> Flags {
    let legs = &take.character.rig().legs;
    let of_name = |name: String| {
        let (limb, part) = limb_and_part(&name)?;
        let curve = take.footing.confidence(part, legs.iter().position(|leg| leg.name == limb)?);
        Some((name, curve.into_iter().flat_map(f32::to_ne_bytes).collect()))
    };
    of(take).into_keys().filter_map(of_name).collect()
}

/// Gives the pipeline's one clip these contacts, in place of detection.
pub fn give(pipeline: &mut Pipeline, flags: &Flags) -> PyResult<()> {
    let clip = pipeline.clip(pipeline.only_clip().map_err(raised)?).map_err(raised)?;
    let mut marks = Vec::new();
    for (name, down) in flags {
        let (foot, part) = limb_and_part(name).ok_or_else(|| {
            PyValueError::new_err(format!("contacts: expected names like left_heel or right_toe, not {name}"))
        })?;
        if down.len() != clip.frame_count {
            let (found, wanted) = (down.len(), clip.frame_count);
            return Err(PyValueError::new_err(format!(
                "contacts: {name} has {found} frames, and the clip {wanted}"
            )));
        }
        let spans = Contacts::from_flags(&[down.iter().map(|&flag| flag != 0).collect()]);
        marks.extend(spans.legs[0].iter().map(|span| {
            let [start, end] = [span.start, span.end].map(|frame| frame as f64 * clip.frame_time);
            ContactMark::new(foot, part, [start, end])
        }));
    }
    pipeline.set_contacts(marks).map(drop).map_err(raised)
}

fn limb_and_part(name: &str) -> Option<(&str, Part)> {
    let (limb, part) = name.rsplit_once('_')?;
    Some((limb, *Part::ALL.iter().find(|known| known.name() == part)?))
}
