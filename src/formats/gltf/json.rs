//! Finding and adding things in a document's untyped JSON.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::formats::error::{Problem, Result};

/// The items of a JSON array; none for anything else.
pub(super) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn as_index(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|index| index.try_into().ok())
}

/// Every item of the array `parent[key]`, as one of the `gltf` crate's types.
pub(super) fn typed<T: DeserializeOwned>(parent: &Value, key: &str) -> Result<Vec<T>> {
    if !parent[key].is_array() && !parent[key].is_null() {
        return Err(Problem::Invalid(format!("{key} is not a list")));
    }
    let parse = |(index, item): (usize, &Value)| {
        let parsed = if item.is_object() {
            T::deserialize(item)
        } else {
            Err(serde::de::Error::custom("not an object"))
        };
        parsed.map_err(|error| Problem::Invalid(format!("{key}[{index}]: {error}")))
    };
    items(&parent[key]).iter().enumerate().map(parse).collect()
}

/// The item that an index in the file refers to.
pub(super) fn lookup<'a, T>(list: &'a [T], index: usize, key: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| Problem::Invalid(format!("{key}[{index}] is used, but there are only {}", list.len())))
}

/// Appends `item` to the array `parent[key]`, which is made if need be, and gives its index.
pub(super) fn append(parent: &mut Value, key: &str, item: Value) -> usize {
    if let Some(array) = parent[key].as_array_mut() {
        array.push(item);
        return array.len() - 1;
    }
    parent[key] = Value::Array(vec![item]);
    0
}
