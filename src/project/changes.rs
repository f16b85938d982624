//! Names the difference between two revisions of the work, for an undo step.

use super::model::{ClipEdits, SourceEdits, Work};
use super::tuning::Tuning;
use crate::settings::Settings;

impl Work {
    /// What was done to `before` to make this, such as "Change blend in".
    pub fn change_from(&self, before: &Self) -> String {
        if self.settings != before.settings {
            return format!("{} for all clips", settings_change(&self.settings, &before.settings));
        }
        if self.terrain != before.terrain {
            return "Change the ground for all clips".to_owned();
        }
        let none = SourceEdits::default();
        let change = |file| {
            let [after, before] = [self, before].map(|work| work.sources.get(file).unwrap_or(&none));
            source_change(after, before)
        };
        let mut files = self.sources.keys().chain(before.sources.keys());
        files.find_map(change).unwrap_or_else(|| "Change the project".to_owned())
    }
}

fn source_change(after: &SourceEdits, before: &SourceEdits) -> Option<String> {
    let none = ClipEdits::default();
    let of_clip = |name| {
        let [after, before] = [after, before].map(|source| source.clips.get(name).unwrap_or(&none));
        clip_change(after, before)
    };
    let of_file = first_change([
        (after.character != before.character, "Change the character"),
        (after.made.len() > before.made.len(), "Make a clip"),
        (after.made.len() < before.made.len(), "Remove a clip"),
        (after.made != before.made, "Change a made clip"),
        (after.fps != before.fps, "Change the frame rate"),
        (after.rig != before.rig, "Change the rig"),
        (after.bones != before.bones, "Change the bone map"),
    ]);
    of_file.or_else(|| after.clips.keys().chain(before.clips.keys()).find_map(of_clip))
}

fn clip_change(after: &ClipEdits, before: &ClipEdits) -> Option<String> {
    let source_differs =
        (&after.contacts, after.detect_contacts) != (&before.contacts, before.detect_contacts);
    let edit = first_change([
        (after.range != before.range, "Change the frames to fix"),
        (after.terrain != before.terrain, "Change the ground"),
        (source_differs, "Use other contacts"),
        (after.edits != before.edits, "Edit contacts"),
        (after.steps != before.steps, "Edit added steps"),
        (after.knees != before.knees, "Nudge a knee"),
        (after.chains != before.chains, "Change chains"),
    ]);
    edit.or_else(|| {
        (after.settings != before.settings).then(|| settings_change(&after.settings, &before.settings))
    })
}

fn first_change<const N: usize>(changes: [(bool, &str); N]) -> Option<String> {
    changes.into_iter().find(|(has_changed, _)| *has_changed).map(|(_, name)| name.to_owned())
}

fn settings_change(after: &Tuning, before: &Tuning) -> String {
    let mut changed = Settings::default().parameters();
    changed.retain(|parameter| after.0.get(parameter.key) != before.0.get(parameter.key));
    match changed[..] {
        [one] => format!("Change {}", one.label.to_lowercase()),
        _ => format!("Change {} settings", changed.len()),
    }
}
