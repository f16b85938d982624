//! Contacts, stored in an animation's `extras` in the form of a contacts file.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::anim::ContactMark;
use crate::formats::sidecar::CONTACTS_VERSION;

const KEY: &str = "footlock";

/// The contacts stored in `animation`, or why they cannot be used.
pub(super) fn read(animation: &Value) -> Result<Option<Vec<ContactMark>>, String> {
    #[derive(Deserialize)]
    struct Stored {
        contacts: Vec<ContactMark>,
    }
    let Some(stored) = animation["extras"].get(KEY) else { return Ok(None) };
    if !(1..=CONTACTS_VERSION).any(|version| stored["version"] == version) {
        return Err(format!(
            "they are of version {}, and this footlock reads up to version {CONTACTS_VERSION}",
            stored["version"]
        ));
    }
    let Stored { contacts } = Stored::deserialize(stored).map_err(|error| error.to_string())?;
    match contacts.iter().find(|it| it.end < it.start) {
        Some(contact) => Err(format!("the one at {} s ends before it starts", contact.start)),
        None => Ok(Some(contacts)),
    }
}

/// False where `extras` holds something other than an object, which is kept.
pub(super) fn write(animation: &mut Value, marks: &[ContactMark]) -> bool {
    let has_room = animation["extras"].is_object() || animation["extras"].is_null();
    if has_room {
        animation["extras"][KEY] = json!({"version": CONTACTS_VERSION, "contacts": marks});
    }
    has_room
}
