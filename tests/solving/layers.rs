//! Guards the direction of imports.

use crate::imports::Modules;

/// A folder may use those before it.
const ORDER: &str = "math progress warning settings anim rig ik chain ground footing repair retarget speed lock offline \
    article measure bake cycles game mannequin formats demo terrain project pipeline lab viewer cli";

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
        let code = text.split("#[cfg(test)]").next().unwrap().lines();
        let code = code.filter(|line| !line.trim_start().starts_with("//"));
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let used = path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
            // A name with no rank is one of the crate's root, which would hide the folder behind it.
            if rank(used).is_none_or(|rank| rank > own) {
                faults.push(format!("{} uses {used}", file.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_files_of_a_folder_form_no_circle() {
    let circles = Modules::read(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).circles();
    assert_eq!(Vec::from_iter(circles), [""; 0]);
}

#[test]
fn a_circle_is_found_however_its_paths_are_spelt() {
    let circles = |last: &str| {
        let files = [
            ("f/mod.rs", "mod a; mod b; mod c;\npub use a::A;\npub use c::{C, deep::D};"),
            ("f/a.rs", "use super::{b::{self, B}};"),
            ("f/b.rs", "fn b() { crate::f::D::new(); }"),
            ("f/c/mod.rs", "pub mod deep;"),
            ("f/c/deep.rs", last),
        ];
        Vec::from_iter(Modules::of(files.map(|(file, text)| (file.to_owned(), text.to_owned()))).circles())
    };
    assert_eq!(circles("// use crate::f::A;"), [""; 0]);
    for last in ["use crate::f::A;", "use super::super::a::A;", "fn d(_: crate::f::a::A) {}"] {
        assert_eq!(circles(last), ["f: a uses b", "f: b uses c", "f: c uses a"], "{last}");
    }
}

/// The names that a module's own file makes public.
fn public_names(code: &str) -> std::collections::BTreeSet<String> {
    let mut names = std::collections::BTreeSet::new();
    for item in code.split("\npub ").skip(1).filter(|item| !item.starts_with("mod ")) {
        let named = match item.strip_prefix("use ") {
            Some(paths) => paths.split(';').next().unwrap().rsplit("::").next().unwrap(),
            None => item.split([' ', '(', '<', ':', ';']).nth(1).unwrap(),
        };
        names.extend(
            named.split([',', '{', '}', ' ', '\n']).filter(|name| !name.is_empty()).map(str::to_owned),
        );
    }
    names
}

#[test]
fn the_manual_lists_exactly_what_is_public() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |file: String| std::fs::read_to_string(root.join(file));
    let (manual, library) = (read("docs/library.md".into()).unwrap(), read("src/lib.rs".into()).unwrap());
    let modules = library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    for module in modules.filter(|module| !["cli", "internals"].contains(module)) {
        let code =
            read(format!("src/{module}/mod.rs")).or_else(|_| read(format!("src/{module}.rs"))).unwrap();
        let rows = manual.lines().filter_map(|row| row.strip_prefix(&format!("| `{module}` | ")));
        let listed = rows.flat_map(|row| row.split(" |").next().unwrap().split(", "));
        assert_eq!(public_names(&code), listed.map(|name| name.replace('`', "")).collect(), "{module}");
    }
}
