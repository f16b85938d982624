//! `*` and `?` in paths, which cmd and PowerShell pass on as they were typed.

use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

/// Puts what each pattern matches in its place, in order of name. One that matches nothing stays, to be
/// reported as missing.
pub(super) fn expand(paths: &mut Vec<PathBuf>) {
    let expanded = |path: PathBuf| {
        let found =
            if is_pattern(&path.to_string_lossy()) && !path.exists() { matches(&path) } else { Vec::new() };
        if found.is_empty() { vec![path] } else { found }
    };
    *paths = paths.drain(..).flat_map(expanded).collect();
}

fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?'])
}

fn matches(pattern: &Path) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        found = match part {
            std::path::Component::Normal(name) if is_pattern(&name.to_string_lossy()) => {
                found.iter().flat_map(|folder| matches_in(folder, &name.to_string_lossy())).collect()
            }
            _ => found.iter().map(|folder| folder.join(part)).collect(),
        };
    }
    found.retain(|path| path.exists());
    found.sort();
    found
}

/// As in a Unix shell, only a pattern that starts with a dot matches a name that does.
fn matches_in(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let matcher =
        if cfg!(windows) { WildMatch::new_case_insensitive(pattern) } else { WildMatch::new(pattern) };
    let is_match = |name: &str| matcher.matches(name) && (pattern.starts_with('.') || !name.starts_with('.'));
    let entries = std::fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name()).filter(|name| is_match(&name.to_string_lossy()));
    names.map(|name| folder.join(name)).collect()
}
