//! Finds names in a project that mean nothing, and so would drop what is said under them.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::model::{ClipPath, Pane, Project, View, Work};
use crate::anim::ContactMark;
use crate::demo::bundled;
use crate::footing::ContactEdit;
use crate::formats::inputs::is_same_file;
use crate::warning::{Warning, WarningKind};
use serde_aux::serde_introspection::serde_introspect as keys_of;
use serde_ignored::Path as Ignored;
use std::collections::BTreeSet;

/// Says that `name` is not one of `known`, and which of those is most like it.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Warning {
    let likeness =
        |other: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = nearest.map(|nearest| format!("; the nearest is \"{nearest}\"")).unwrap_or_default();
    WarningKind::Unused
        .warn(format!("there is no {kind} \"{name}\", so what the project says of it is left out{hint}"))
}

/// Reads a project's `text` as a `T`, and gives the keys that this passed over, each under its table's.
pub(super) fn read_noting_strays<T: DeserializeOwned>(
    text: &str,
) -> Result<(T, BTreeSet<[String; 2]>), toml::de::Error> {
    fn key_at(path: &Ignored) -> String {
        match path {
            Ignored::Root => String::new(),
            Ignored::Map { key, .. } => key.clone(),
            Ignored::Seq { parent, .. }
            | Ignored::Some { parent }
            | Ignored::NewtypeStruct { parent }
            | Ignored::NewtypeVariant { parent } => key_at(parent),
        }
    }
    let mut strays = BTreeSet::new();
    let read = serde_ignored::deserialize(toml::Deserializer::parse(text)?, |path| {
        if let Ignored::Map { parent, key } = path {
            strays.insert([key_at(parent), key]);
        }
    })?;
    Ok((read, strays))
}

/// A warning for a `key` of `table` that nothing reads. The tables that are not listed here refuse such a key.
pub(super) fn unknown_key([table, key]: &[String; 2]) -> Option<Warning> {
    let known = match table.as_str() {
        "open" => keys_of::<ClipPath>().to_vec(),
        "view" => keys_of::<View>().to_vec(),
        "panes" => keys_of::<Pane>().to_vec(),
        "edits" => keys_of::<ContactEdit>().to_vec(),
        "contacts" => keys_of::<ContactMark>().to_vec(),
        _ => [&["version"], keys_of::<Project>(), keys_of::<Work>()].concat(),
    };
    (!known.contains(&key.as_str())).then(|| unknown("table or key", key, known))
}

/// A warning for each key of the table called `name` that a `T` does not have, and one if it is no `T`.
#[cfg(feature = "viewer")]
pub(crate) fn unread<T: DeserializeOwned>(name: &str, table: &toml::Table) -> Vec<Warning> {
    let known = keys_of::<T>();
    let strays = table.keys().filter(|key| !known.contains(&key.as_str()));
    let fault = table.clone().try_into::<T>().err().filter(|_| !table.is_empty());
    let fault = fault
        .map(|it| format!("the table [{name}] is left out: {}", it.to_string().trim().replace('\n', " ")));
    strays
        .map(|key| unknown(&format!("{name} key"), key, known.iter().copied()))
        .chain(fault.map(|it| WarningKind::Unused.warn(it)))
        .collect()
}

/// A warning for each file that has edits and is not the project's, with paths as seen from `folder`.
pub(super) fn unknown_sources(project: &Project, folder: &Path) -> Vec<Warning> {
    let compared = project.view.panes.iter().filter_map(|pane| pane.file.as_ref());
    let listed: Vec<&PathBuf> = project.files.iter().chain([&project.open.file]).chain(compared).collect();
    let name = |path: &Path| path.strip_prefix(folder).unwrap_or(path).display().to_string();
    let names: Vec<String> = listed.iter().map(|path| name(path)).collect();
    // A file that was taken off the list keeps its edits, for the day that it is opened again.
    let was_removed = |path: &Path| path.exists() && !listed.iter().any(|other| is_same_file(path, other));
    let strays = project
        .work
        .sources
        .keys()
        .filter(|path| !listed.contains(path) && !bundled::has(path) && !was_removed(path));
    strays.map(|path| unknown("listed file", &name(path), names.iter().map(String::as_str))).collect()
}
