//! Guards the direction of imports.

/// A module may use those before it.
const ORDER: &str = "math params progress anim rig ground ik motion chain contact lock offline provoke metrics \
    settings bake tune formats mannequin demo terrain drive scene render project record ui app cli";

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
        let code = text
            .split("#[cfg(test)]")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let used = path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
            faults.extend(
                rank(used).filter(|&rank| rank > own).map(|_| format!("{} uses {used}", file.display())),
            );
        }
    }
    assert_eq!(faults, [""; 0]);
}
