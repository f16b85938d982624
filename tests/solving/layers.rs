//! Guards the direction of imports.

/// A folder may use those before it.
const ORDER: &str = "base body ground contact prepare solve measure formats pipeline viewer cli compat";

#[test]
fn modules_import_only_from_those_before_them() {
    let rank = |module: &str| ORDER.split_whitespace().position(|name| name == module);
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in walkdir::WalkDir::new(&source)
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file())
    {
        let top = std::path::Path::new(file.strip_prefix(&source).unwrap().iter().next().unwrap())
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap();
        if ["lib", "main", "internals"].contains(&top) {
            continue;
        }
        let (own, text) = (
            rank(top).unwrap_or_else(|| panic!("{top} has no place in the order")),
            std::fs::read_to_string(&file).unwrap(),
        );
        let code = text.split("#[cfg(test)]").next().unwrap().lines().filter(|line| {
            !line.trim_start().starts_with("//") && !line.starts_with("pub use crate::compat::")
        });
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let used = path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
            // A name with no rank is a released path, which would hide the folder behind it.
            if rank(used).is_none_or(|rank| rank > own) {
                faults.push(format!("{} uses {used}", file.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
