//! Which source file uses which, read from the paths in their text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module's path from the crate's root, or a path as it is written.
type Names = Vec<String>;

/// The code of each module, without its comments and tests.
pub struct Modules(BTreeMap<Names, String>);

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Reads the path at the start of `text`, or each path of a tree such as `a::{b, c::d}`.
fn read_tree(text: &mut &str, mut path: Names, found: &mut Vec<Names>) {
    loop {
        if let Some(inside) = text.strip_prefix('{') {
            *text = inside;
            while let Some(next) = text.find(|letter| is_in_word(letter) || letter == '}') {
                *text = &text[next..];
                if let Some(after) = text.strip_prefix('}') {
                    *text = after;
                    break;
                }
                read_tree(text, path.clone(), found);
            }
            return;
        }
        let (word, after) = text.split_at(text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()));
        path.extend((!word.is_empty() && word != "self").then(|| word.to_owned()));
        *text = after.strip_prefix("::").unwrap_or(after);
        if !after.starts_with("::") {
            return found.push(path);
        }
    }
}

/// Every path of more than one name in `code`.
fn paths_in(mut code: &str) -> Vec<Names> {
    let mut found = Vec::new();
    while let Some(next) = code.find(is_in_word) {
        code = &code[next..];
        read_tree(&mut code, Vec::new(), &mut found);
    }
    found.retain(|path| path.len() > 1);
    found
}

/// What follows `use` or `mod`, if `statement` is one of those.
fn declaration(statement: &str) -> Option<&str> {
    let mut words = statement.split_whitespace().skip_while(|word| word.starts_with("pub"));
    statement
        .split_once(&format!("{} ", words.next().filter(|word| ["use", "mod"].contains(word))?))
        .map(|it| it.1)
}

impl Modules {
    pub fn of(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let module = |(file, text): (String, String)| {
            let names = file.trim_end_matches(".rs").split(['/', '\\']).filter(|&name| name != "mod");
            let lines = text.split("#[cfg(test)]").next().unwrap().lines();

            let is_code =
                |line: &&str| !["//", "#[cfg"].iter().any(|start| line.trim_start().starts_with(start));
            // Who may see an item is no use of them.
            let code = lines.filter(is_code).collect::<Vec<_>>().join("\n").replace("pub(in crate::", "pub(");
            (names.map(str::to_owned).collect(), code)
        };
        Self(files.into_iter().map(module).collect())
    }

    pub fn read(folder: &Path) -> Self {
        let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
        Self::of(files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(|file| {
            let name = file.strip_prefix(folder).unwrap().to_str().unwrap().to_owned();
            (name, std::fs::read_to_string(&file).unwrap())
        }))
    }

    /// The paths that the code of `module` uses. What a folder's own file only hands on, it does not use.
    fn paths_used(&self, module: &Names) -> Vec<Names> {
        let body: String = self.0[module].split(';').filter(|part| declaration(part).is_none()).collect();
        let is_folder = self.0.keys().any(|other| other != module && other.starts_with(module));
        let is_named = |name: &String| body.split(|letter| !is_in_word(letter)).any(|word| word == name);
        let imports = self.imports(module).into_iter();
        imports
            .filter(|path| !is_folder || path.last().is_some_and(is_named))
            .chain(paths_in(&body))
            .collect()
    }

    fn imports(&self, module: &Names) -> Vec<Names> {
        self.0[module].split(';').filter_map(declaration).flat_map(paths_in).collect()
    }

    /// The module that defines what `path` names in `from`, through any `use`. `None` for another crate.
    fn resolve(&self, from: &Names, path: &[String]) -> Option<Names> {
        let mut module = from.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                _ if self.0.contains_key(&child) => module = child,
                _ if index == 0 || !self.0.contains_key(&module) => return None,
                _ => {
                    let import = self.imports(&module).into_iter().find(|import| import.last() == Some(name));
                    return import.map_or(Some(module.clone()), |import| self.resolve(&module, &import));
                }
            }
        }
        Some(module)
    }

    /// Each use that leads back to where it began, as `folder: one uses other`. A folder within a folder
    /// counts as one of its files.
    pub fn circles(&self) -> BTreeSet<String> {
        let mut uses = BTreeSet::new();
        for from in self.0.keys() {
            for to in self.paths_used(from).iter().filter_map(|path| self.resolve(from, path)) {
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let [one, other] = [from, &to].map(|it| it.get(shared).cloned().unwrap_or("mod".into()));
                uses.extend((one != other).then(|| (from[..shared].join("/"), one, other)));
            }
        }
        let leads_back = |(folder, one, other): &&(String, String, String)| {
            let (mut seen, mut waiting) = (BTreeSet::new(), vec![other]);
            while let Some(file) = waiting.pop() {
                let next = uses.iter().filter(|it| it.0 == *folder && it.1 == *file).map(|it| &it.2);
                waiting.extend(next.filter(|&it| seen.insert(it)));
            }
            seen.contains(one)
        };
        uses.iter()
            .filter(leads_back)
            .map(|(folder, one, other)| format!("{folder}: {one} uses {other}"))
            .collect()
    }
}
