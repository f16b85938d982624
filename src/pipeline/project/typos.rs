//! Finds names in a project that mean nothing, and so would drop what is said under them.

use std::path::{Path, PathBuf};

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _, Visitor};
use toml::{Table, Value};

use super::model::{ClipPath, Pane, Project, View, Work};
use crate::body::anim::ContactMark;
use crate::contact::ContactEdit;
use crate::formats::inputs::is_same_file;
use crate::pipeline::bundled;

/// Says that `name` is not one of `known`, and which of those is most like it.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let likeness =
        |other: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = nearest.map(|nearest| format!("; the nearest is \"{nearest}\"")).unwrap_or_default();
    format!("there is no {kind} \"{name}\", so what the project says of it is left out{hint}")
}

/// Reads nothing, and notes the fields that a struct asks it for.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> serde::Deserializer<'de> for FieldNames<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("only the names are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut keys: &[&str] = &[];
    _ = T::deserialize(FieldNames(&mut keys));
    keys
}

/// The tables at the end of `path`, in which `*` stands for every entry of a table or an array.
fn tables_at<'a>(value: &'a Value, path: &[&str]) -> Vec<&'a Table> {
    let Some((&step, rest)) = path.split_first() else { return value.as_table().into_iter().collect() };
    let next: Vec<&Value> = match (step, value) {
        ("*", Value::Table(entries)) => entries.values().collect(),
        ("*", Value::Array(entries)) => entries.iter().collect(),
        _ => value.get(step).into_iter().collect(),
    };
    next.into_iter().flat_map(|value| tables_at(value, rest)).collect()
}

/// A warning for each key that is not read. The tables that are not listed here refuse such a key.
pub(super) fn unknown_keys(document: &Value) -> Vec<String> {
    let top = [&["version"], keys_of::<Project>(), keys_of::<Work>()].concat();
    let [edit, mark] =
        [keys_of::<ContactEdit>(), keys_of::<ContactMark>()].map(|keys| [keys, &["part"]].concat());
    let edit = [&edit[..], &["style"]].concat();
    let places: [(&[&str], &[&str]); 6] = [
        (&[], &top),
        (&["open"], keys_of::<ClipPath>()),
        (&["view"], keys_of::<View>()),
        (&["view", "panes", "*"], keys_of::<Pane>()),
        (&["sources", "*", "clips", "*", "edits", "*"], &edit),
        (&["sources", "*", "clips", "*", "contacts", "*"], &mark),
    ];
    let mut warnings = Vec::new();
    for (path, known) in places {
        let keys = tables_at(document, path).into_iter().flat_map(Table::keys);
        let strays: std::collections::BTreeSet<_> =
            keys.filter(|key| !known.contains(&key.as_str())).collect();
        warnings.extend(strays.into_iter().map(|key| unknown("table or key", key, known.iter().copied())));
    }
    warnings
}

/// A warning for each key of the table called `name` that a `T` does not have, and one if it is no `T`.
#[cfg(feature = "viewer")]
pub(crate) fn unread<T: DeserializeOwned>(name: &str, table: &Table) -> Vec<String> {
    let known = keys_of::<T>();
    let strays = table.keys().filter(|key| !known.contains(&key.as_str()));
    let fault = table.clone().try_into::<T>().err().filter(|_| !table.is_empty());
    let fault = fault
        .map(|it| format!("the table [{name}] is left out: {}", it.to_string().trim().replace('\n', " ")));
    strays.map(|key| unknown(&format!("{name} key"), key, known.iter().copied())).chain(fault).collect()
}

/// A warning for each file that has edits and is not the project's, with paths as seen from `folder`.
pub(super) fn unknown_sources(project: &Project, folder: &Path) -> Vec<String> {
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
