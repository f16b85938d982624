//! Contacts, stored in an animation's `extras` in the form of a contacts file.

use crate::anim::{Clip, Fingerprint, Maker, Skeleton};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::anim::ContactMark;
use crate::formats::sidecar::CONTACTS_VERSION;

pub(super) const KEY: &str = "footlock";

/// The contacts stored in `animation`, which holds `clip`, or why they cannot be used.
pub(super) fn read(
    animation: &Value,
    skeleton: &Skeleton,
    clip: &Clip,
) -> Result<Option<Vec<ContactMark>>, String> {
    #[derive(Deserialize)]
    struct Stored {
        contacts: Vec<ContactMark>,
        motion: Option<Fingerprint>,
    }
    let Some(stored) = animation["extras"].get(KEY) else { return Ok(None) };
    if !(1..=CONTACTS_VERSION).any(|version| stored["version"] == version) {
        return Err(format!(
            "they are of version {}, and this footlock reads up to version {CONTACTS_VERSION}",
            stored["version"]
        ));
    }
    let Stored { mut contacts, motion } = Stored::deserialize(stored).map_err(|error| error.to_string())?;
    match motion {
        Some(motion) if motion.is_same(&Fingerprint::of(skeleton, clip)) => {}
        Some(_) => return Err("its motion has changed since they were stored".into()),
        None => contacts.iter_mut().for_each(|mark| (mark.by, mark.planted) = (Maker::Unknown, false)),
    }
    match contacts.iter().find(|it| it.end < it.start) {
        Some(contact) => Err(format!("the one at {} s ends before it starts", contact.start)),
        None => Ok(Some(contacts)),
    }
}

/// Stores the marks of `clip`. False where `extras` holds something other than an object, which is kept.
pub(super) fn write(animation: &mut Value, skeleton: &Skeleton, clip: &Clip) -> bool {
    let Some(marks) = &clip.marks else { return true };
    let has_room = animation["extras"].is_object() || animation["extras"].is_null();
    if has_room {
        let motion = Fingerprint::of(skeleton, clip);
        animation["extras"][KEY] = json!({"version": CONTACTS_VERSION, "contacts": marks, "motion": motion});
    }
    has_room
}
