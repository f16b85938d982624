//! JSON has one kind of number, so a writer may spell an index or a count as `3312.0`.

use serde_json::Value;

/// The keys whose numbers are all integers, in glTF and in the extensions that are read.
const KEYS: &str = "attributes buffer bufferView byteLength byteOffset byteStride camera children componentType count \
    index indices input inverseBindMatrices joints magFilter material mesh minFilter mode node nodes output sampler \
    scene skeleton skin source target targets texCoord wrapS wrapT";
/// These hold integers under names of the file's own choosing.
const MAPS: [&str; 2] = ["attributes", "targets"];

/// Turns those numbers into integers, and leaves every other as it is spelt.
pub(super) fn mend(json: &mut Value) {
    mend_under("", json);
}

fn mend_under(key: &str, value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() && KEYS.split(' ').any(|known| known == key) => {
            if let Some(whole) = number.as_f64().filter(|number| number.fract() == 0.0 && *number >= 0.0) {
                *value = (whole as u64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mend_under(key, item)),
        Value::Object(fields) if key != "extras" => {
            fields
                .iter_mut()
                .for_each(|(own, field)| mend_under(if MAPS.contains(&key) { key } else { own }, field));
        }
        _ => {}
    }
}
