//! Contacts, stored in an animation's `extras` in the form of a contacts file.

use serde::Deserialize;
use serde_json::{Value, json};

use super::source::Source;
use crate::body::anim::ContactMark;
use crate::contact::PartMark;
use crate::formats::encoded::PartMarks;
use crate::formats::sidecar::{CONTACTS_VERSION, PART_CONTACTS_VERSION, toes_of};

const KEY: &str = "footlock";

/// The toes' contacts stored in `animation`, or why they cannot be used.
pub(super) fn read(animation: &Value) -> Result<Option<Vec<ContactMark>>, String> {
    Ok(read_parts(animation)?.as_deref().map(toes_of))
}

/// The contacts of every part, for each clip that stores any that can be used.
pub(in crate::formats) fn part_marks(source: &Source) -> PartMarks {
    let animations = source.clips.iter().map(|clip| &source.json["animations"][clip.animations[0]]);
    animations
        .enumerate()
        .filter_map(|(index, animation)| Some((index, read_parts(animation).ok()??)))
        .collect()
}

fn read_parts(animation: &Value) -> Result<Option<Vec<PartMark>>, String> {
    #[derive(Deserialize)]
    struct Stored {
        contacts: Vec<PartMark>,
    }
    let Some(stored) = animation["extras"].get(KEY) else { return Ok(None) };
    if stored["version"] != CONTACTS_VERSION && stored["version"] != PART_CONTACTS_VERSION {
        return Err(format!(
            "they are of version {}, and this footlock reads up to version {PART_CONTACTS_VERSION}",
            stored["version"]
        ));
    }
    let Stored { contacts } = Stored::deserialize(stored).map_err(|error| error.to_string())?;
    match contacts.iter().find(|it| it.mark.end < it.mark.start) {
        Some(contact) => Err(format!("the one at {} s ends before it starts", contact.mark.start)),
        None => Ok(Some(contacts)),
    }
}

/// Stores `toes`, with the rest of `parts` if that has the same toes and so is not out of date.
/// False where `extras` holds something other than an object, which is kept.
pub(super) fn write(animation: &mut Value, toes: &[ContactMark], parts: Option<&Vec<PartMark>>) -> bool {
    let has_room = animation["extras"].is_object() || animation["extras"].is_null();
    if has_room {
        animation["extras"][KEY] =
            match parts.filter(|parts| parts.len() > toes.len() && toes_of(parts) == toes) {
                Some(parts) => json!({"version": PART_CONTACTS_VERSION, "contacts": parts}),
                None => json!({"version": CONTACTS_VERSION, "contacts": toes}),
            };
    }
    has_room
}
