//! The small text files that go with clips: contacts and presets.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::disk::read_file;
use super::error::{FormatError, Problem, Result};
use super::pending::write_whole;
use crate::anim::ContactMark;
use crate::settings::Preset;

/// The version of the contacts that this release writes, and the newest that it reads.
pub(super) const CONTACTS_VERSION: u32 = 2;

#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct ContactsFile {
    #[serde(default)]
    version: u32,
    contacts: Vec<ContactMark>,
}

fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_file(path)?).0.into_owned())
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Reads a contacts file of any version, which is JSON.
pub fn read_contacts(path: impl AsRef<Path>) -> Result<Vec<ContactMark>, FormatError> {
    let path = path.as_ref();
    if has_extension(path, "csv") {
        return Err(Problem::Unsupported(
            "contacts are read from .json; the .csv form is only written".into(),
        )
        .in_file(path));
    }
    read_text(path).and_then(|text| parse_contacts(&text)).map_err(|problem| problem.in_file(path))
}

/// Reads the text of a contacts file of any version. A contact that names no part is a toe's.
fn parse_contacts(text: &str) -> Result<Vec<ContactMark>, Problem> {
    let invalid = |error: serde_json::Error| Problem::Invalid(format!("not a contacts file: {error}"));
    let Versioned { version } = serde_json::from_str(text).map_err(invalid)?;
    if let Some(version) = version.filter(|&version| version > CONTACTS_VERSION) {
        return Err(Problem::Unsupported(format!(
            "these contacts are version {version}, from a newer footlock; this one reads up to version {CONTACTS_VERSION}"
        )));
    }
    let ContactsFile { mut contacts, .. } = serde_json::from_str(text).map_err(invalid)?;
    // That is known only beside the motion itself.
    contacts.iter_mut().for_each(|mark| mark.planted = false);
    match contacts.iter().position(|mark| mark.start > mark.end || mark.end < 0.0) {
        Some(index) => Err(Problem::Invalid(format!(
            "contact {} runs from {} s to {} s; it must end after it starts, and after 0",
            index + 1,
            contacts[index].start,
            contacts[index].end
        ))),
        None => Ok(contacts),
    }
}

/// Writes contacts as JSON or as CSV, as the extension of `path` says.
pub fn write_contacts(
    marks: &[ContactMark],
    path: impl AsRef<Path>,
    overwrite: bool,
) -> Result<(), FormatError> {
    let path = path.as_ref();
    let cells = |mark: &ContactMark| {
        let ContactMark { foot, start, end, intended, part, .. } = mark;
        vec![csv_text(foot), start.to_string(), end.to_string(), intended.to_string(), part.name().to_owned()]
    };
    let bytes = if has_extension(path, "json") {
        serde_json::to_string_pretty(&ContactsFile { version: CONTACTS_VERSION, contacts: marks.to_vec() })
            .map(|text| (text + "\n").into_bytes())
            .map_err(|error| Problem::Io(error.into()))
    } else if has_extension(path, "csv") {
        encode_csv(&["foot", "start", "end", "intended", "part"], marks.iter().map(cells))
            .map_err(Problem::Io)
    } else {
        Err(Problem::Unsupported("contacts are written to files that end in .json or .csv".into()))
    };
    write_whole(path, &bytes.map_err(|problem| problem.in_file(path))?, overwrite)
}

/// Reads a preset.
pub fn read_preset(path: impl AsRef<Path>) -> Result<Preset, FormatError> {
    let parse = |text: String| Preset::from_toml(&text).map_err(|error| Problem::Invalid(error.to_string()));
    read_text(path.as_ref()).and_then(parse).map_err(|problem| problem.in_file(path.as_ref()))
}

/// A name for a CSV cell, with an apostrophe before one that a spreadsheet would run as a formula.
pub(crate) fn csv_text(name: &str) -> String {
    // Spreadsheets trim a cell before they look for a formula, and some take the full-width signs too.
    let is_trimmed = |letter: char| letter.is_whitespace() || letter.is_control() || letter == '\u{feff}';
    let is_formula =
        name.trim_start_matches(is_trimmed).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || name.starts_with(['\t', '\r', '\n']) { format!("'{name}") } else { name.to_owned() }
}

pub(crate) fn encode_csv(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header)?;
    for row in rows {
        writer.write_record(row)?;
    }
    writer.into_inner().map_err(|failure| failure.into_error())
}
