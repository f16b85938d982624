//! What is known of the demo besides its file.

#[cfg(feature = "internals")]
use crate::anim::ContactMark;
use crate::chain::ChainSet;

/// The root scale at which the demo is first shown, so that there is sliding to remove.
pub const ROOT_SCALE: f32 = 1.25;

/// The name of the clip that has chains.
pub const CARRY: &str = "Carry";

/// The chains of the demo's clip of this name. Only [`CARRY`] has any.
pub fn chains(clip: &str) -> ChainSet {
    let text = if clip == CARRY { include_str!("../../assets/demo_chains.toml") } else { "" };
    toml::from_str(text).expect("the bundled chains are valid")
}

/// The spans in which each toe is exactly still, for the demo's clip of this name.
#[cfg(feature = "internals")]
pub fn true_contacts(clip: &str) -> Option<Vec<ContactMark>> {
    #[derive(serde::Deserialize)]
    struct ContactsFile {
        contacts: Vec<ContactMark>,
    }
    let text = match clip {
        "Walk" => include_str!("../../assets/demo_contacts/Walk.json"),
        "Run" => include_str!("../../assets/demo_contacts/Run.json"),
        "Idle" => include_str!("../../assets/demo_contacts/Idle.json"),
        "TurnAndStop" => include_str!("../../assets/demo_contacts/TurnAndStop.json"),
        CARRY => include_str!("../../assets/demo_contacts/Carry.json"),
        _ => return None,
    };
    Some(serde_json::from_str::<ContactsFile>(text).expect("the bundled contacts are valid").contacts)
}
