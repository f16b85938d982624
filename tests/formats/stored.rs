//! What each release saved still opens whole. The files in `tests/stored` never change.

use std::path::{Path, PathBuf};

use footlock::settings::Preset;
use footlock::{Pipeline, formats};
use serde_json::Value;

fn stored(extension: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored"));
    let files = files.sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
}

/// Each contact as text, in an order that does not depend on its file's.
fn listed(contacts: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let [start, end] = [&it["start"], &it["end"]].map(|time| time.as_f64().unwrap());
        let part = it["part"].as_str().unwrap_or("toe");
        format!("{} {part} {start:.4} {end:.4} {}", it["foot"], it["intended"] == true)
    };
    let mut lines: Vec<String> = contacts.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn every_project_opens_and_is_fixed_with_nothing_left_out() {
    let projects = stored("footlock");
    assert_eq!(projects.len(), 11);
    for project in projects {
        let pipeline = Pipeline::open(&project).unwrap_or_else(|error| panic!("{error}"));
        let mut warnings = pipeline.warnings().into_iter().map(|it| it.to_string());
        assert_eq!(warnings.find(|it| it.contains("left out")), None, "{}", project.display());
        let folder = tempfile::tempdir().unwrap();
        pipeline.fix().unwrap().save(folder.path().join("fixed.glb")).unwrap();
    }
}

#[test]
fn every_preset_keeps_each_setting_that_still_exists() {
    let presets = stored("toml");
    assert_eq!(presets.len(), 5);
    for file in presets {
        let text = std::fs::read_to_string(&file).unwrap();
        let (settings, table) =
            (Preset::from_toml(&text).unwrap().settings, text.parse::<toml::Table>().unwrap());
        for parameter in settings.parameters() {
            let saved = table.get(parameter.group()).and_then(|group| group.get(parameter.name()));
            let number = saved.and_then(|it| it.as_float().or(it.as_integer().map(|it| it as f64)));
            if let Some(saved) = number.or(saved.and_then(toml::Value::as_bool).map(f64::from)) {
                assert_eq!(settings.get(parameter.key), Some(saved as f32), "{}", parameter.key);
            }
        }
    }
}

#[test]
fn every_contact_is_read_from_contact_files_and_from_glb_marks() {
    let files = stored("json");
    assert_eq!(files.len(), 3);
    for file in files {
        let saved: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let read = serde_json::to_value(formats::read_contacts(&file).unwrap()).unwrap();
        assert_eq!(listed(&read), listed(&saved["contacts"]), "{}", file.display());
    }
    for file in stored("glb").into_iter().filter(|file| file.ends_with("fixed.glb")) {
        let saved = gltf::Glb::from_slice(&std::fs::read(&file).unwrap()).unwrap().json.into_owned();
        let saved: Value = serde_json::from_slice(&saved).unwrap();
        let clips = formats::open(&file).unwrap().asset.clips.clone();
        assert!(clips.iter().any(|clip| clip.marks.is_some()));
        for (clip, saved) in clips.iter().zip(saved["animations"].as_array().unwrap()) {
            let saved = saved["extras"].get("footlock").map(|it| listed(&it["contacts"]));
            let read = clip.marks.as_ref().map(|marks| listed(&serde_json::to_value(marks).unwrap()));
            assert_eq!(read, saved, "{} of {}", clip.name, file.display());
        }
    }
}
