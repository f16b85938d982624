//! A project on disk: TOML with a version, and paths that survive moving the whole folder.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::model::Project;
use super::typos::read_noting_strays;
use super::{Failure, typos};
use crate::demo::bundled;
use crate::formats::{FormatError, Problem};

pub(crate) const EXTENSION: &str = "footlock";
const VERSION: u32 = 3;

pub(crate) fn is_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// One spelling for each file, whether or not it exists.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    if bundled::has(path) {
        return path.to_owned();
    }
    let mut plain = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => {
                // Above a link is the folder that holds its target.
                if plain.is_symlink() {
                    plain = plain.canonicalize().unwrap_or(plain);
                }
                plain.pop();
            }
            other => plain.push(other),
        }
    }
    plain
}

fn folder_of(path: &Path) -> PathBuf {
    let mut folder = absolute(path);
    folder.pop();
    folder
}

impl Project {
    pub fn load(path: &Path) -> Result<Self, FormatError> {
        let text = std::fs::read_to_string(path).map_err(|error| Problem::Io(error).in_file(path))?;
        Self::parse(&text, &folder_of(path))
            .map_err(|error| Problem::Invalid(error.to_string()).in_file(path))
    }

    fn parse(text: &str, folder: &Path) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let Header { version } = toml::from_str(text)?;
        if version > VERSION {
            let message = format!(
                "saved by a newer footlock (project version {version}; this one reads {VERSION}): update to open it"
            );
            return Err(message.into());
        }
        let ((project, mut strays), (work, more)) = (read_noting_strays(text)?, read_noting_strays(text)?);
        let mut project = Self { work, ..project };
        project.migrate_from(version);
        if project.open.file.as_os_str().is_empty() {
            project.open.file = project.files.first().ok_or("the project lists no files")?.clone();
        }
        project.map_paths(&|path| {
            if bundled::has(path) { path.to_owned() } else { absolute(&folder.join(path)) }
        });
        strays.extend(more);
        project.warnings.extend(strays.iter().filter_map(typos::unknown_key));
        project.warnings.extend(typos::unknown_sources(&project, folder));
        Ok(project)
    }

    #[cfg(feature = "viewer")]
    pub fn save(&self, path: &Path) -> Result<(), FormatError> {
        let (mut stored, folder) = (self.clone(), folder_of(path));
        stored.map_paths(&|path| {
            let relative = pathdiff::diff_paths(path, &folder).filter(|_| path.is_absolute());
            relative
                .as_deref()
                .unwrap_or(path)
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/")
                .into()
        });
        let tables =
            toml::to_string(&stored).map_err(|error| Problem::Invalid(error.to_string()).in_file(path))?;
        let text = format!("# A footlock project.\nversion = {VERSION}\n{tables}");
        crate::formats::write_whole(path, text.as_bytes(), true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(feature = "viewer")]
    fn project_in(folder: &Path) -> Project {
        let (mut project, take) = (Project::demo(), folder.join("takes").join("歩く.bvh"));
        project.files.push(take.clone());
        project.work.source_mut(&take).character = Some(folder.join("hero.glb"));
        project.work.clip_mut(&take, "歩く").range = Some([0.5, 1.25]);
        project.view.panes[0].pinned = Some(project.work.settings.clone());
        project.open.file = take;
        project
    }

    #[test]
    #[cfg(feature = "viewer")]
    fn a_project_moves_with_its_folder() {
        let root = tempfile::tempdir().unwrap();
        let (old, new) = (root.path().join("old"), root.path().join("new"));
        std::fs::create_dir_all(old.join("projects")).unwrap();
        project_in(&old).save(&old.join("projects/a.footlock")).unwrap();
        std::fs::rename(&old, &new).unwrap();
        assert_eq!(Project::load(&new.join("projects/a.footlock")).unwrap(), project_in(&new));
    }

    #[test]
    fn a_bad_project_names_its_fault() {
        for (text, cause) in [
            ("version = 4\nfiles = 7", "newer footlock"),
            ("files = []", "version"),
            ("version = 1", "no files"),
            ("version = 1\nfiles = [\"a.bvh\"\nframe = 3", "line 3"),
            ("version = 1\nfiles = [\"a.bvh\"]\n[settings]\n\"contact.sped\" = 1", "contact.speed"),
        ] {
            let message = Project::parse(text, Path::new(".")).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_project_saved_by_a_windows_editor_reads_the_same() {
        let parse = |text| Project::parse(text, Path::new(".")).unwrap();
        assert_eq!(
            parse("\u{feff}version = 1\r\nfiles = [\"a.bvh\"]\r\n"),
            parse("version = 1\nfiles = [\"a.bvh\"]")
        );
    }
}
