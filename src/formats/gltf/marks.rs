//! Contacts, stored in an animation's `extras`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::body::anim::ContactMark;

const KEY: &str = "footlock";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    contacts: Vec<ContactMark>,
}

/// The contacts stored in `animation`, or why they cannot be used.
pub(super) fn read(animation: &Value) -> Result<Option<Vec<ContactMark>>, String> {
    let Some(stored) = animation["extras"].get(KEY) else { return Ok(None) };
    if stored["version"] != VERSION {
        return Err(format!(
            "they are of version {}, and this footlock reads version {VERSION}",
            stored["version"]
        ));
    }
    let Stored { contacts, .. } = Stored::deserialize(stored).map_err(|error| error.to_string())?;
    match contacts.iter().find(|contact| contact.end < contact.start) {
        Some(contact) => Err(format!("the one at {} s ends before it starts", contact.start)),
        None => Ok(Some(contacts)),
    }
}

/// Stores `contacts`. False where `extras` holds something other than an object, which is kept.
pub(super) fn write(animation: &mut Value, contacts: &[ContactMark]) -> bool {
    let has_room = animation["extras"].is_object() || animation["extras"].is_null();
    if has_room {
        animation["extras"][KEY] = json!(Stored { version: VERSION, contacts: contacts.to_vec() });
    }
    has_room
}
