use std::collections::HashSet;

/// `name`, with a number after it if it is taken. Many readers find joints by name.
pub(super) fn unique_name(mut name: String, taken: &mut HashSet<String>) -> String {
    while !taken.insert(name.clone()) {
        name = format!("{name}_{}", taken.len());
    }
    name
}
