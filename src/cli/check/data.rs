//! The reports that programs read.

use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::entry::{Entry, Report};
use crate::cli::Result;
use crate::cli::console::{printing, rounded};
use crate::formats::{PendingFile, csv_text};
use crate::measure::{ContactSlip, Figure, Metrics};
use crate::pipeline::bake::Cause;
use crate::solve::settings::Method;

/// One JSON object, printed a clip at a time.
pub(super) struct Json<'a> {
    out: &'a mut dyn Write,
    separator: &'static str,
    errors: Vec<Value>,
}

impl<'a> Json<'a> {
    pub(super) fn start(out: &'a mut dyn Write, method: Method) -> Result<Self> {
        write!(out, "{{\"version\": 1, \"method\": {}, \"clips\": [", json!(method))?;
        Ok(Self { out, separator: "", errors: Vec::new() })
    }
}

impl Report for Json<'_> {
    fn add_clip(&mut self, clip: &Entry) -> Result<()> {
        let figures = |metrics: &Metrics| -> Value {
            Figure::ALL.iter().map(|&figure| (figure.key(), metrics.get(figure).map(rounded))).collect()
        };
        let contact = |contact: &ContactSlip| json!({"foot": clip.feet[contact.leg], "start_frame": contact.start, "end_frame": contact.end, "slip": rounded(contact.slip)});
        let clip = json!({
            "file": clip.file,
            "clip": clip.name,
            "failed": clip.fault,
            "causes": clip.causes.iter().map(Cause::to_string).collect::<Value>(),
            "figures": figures(&clip.before),
            "fixed": clip.after.as_ref().map(figures),
            "contacts": clip.before.contacts.iter().map(contact).collect::<Value>(),
        });
        let separator = std::mem::replace(&mut self.separator, ", ");
        Ok(printing(|| write!(self.out, "{separator}{clip:#}"))?)
    }

    fn add_failure(&mut self, file: &Path, error: &str) -> Result<()> {
        self.errors.push(json!({"file": file.to_string_lossy(), "error": error}));
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(writeln!(self.out, "], \"errors\": {:#}}}", Value::Array(self.errors))?)
    }
}

/// A row for each clip as it is, and for each file that could not be checked.
pub(super) struct Csv(csv::Writer<PendingFile>);

impl Csv {
    pub(super) fn create(path: &Path, overwrite: bool) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(PendingFile::create(path, overwrite)?);
        let figures = Figure::ALL.iter().map(|figure| figure.key());
        writer.write_record(["file", "clip", "contacts"].into_iter().chain(figures).chain(["problem"]))?;
        Ok(Self(writer))
    }

    fn write_row(&mut self, names: [&str; 2], metrics: Option<&Metrics>, problem: &str) -> Result<()> {
        let contacts = metrics.map(|metrics| metrics.contacts.len().to_string());
        let figures = Figure::ALL.iter().map(|&figure| Some(rounded(metrics?.get(figure)?).to_string()));
        let numbers = [contacts].into_iter().chain(figures).map(Option::unwrap_or_default);
        Ok(self.0.write_record(names.map(csv_text).into_iter().chain(numbers).chain([csv_text(problem)]))?)
    }
}

impl Report for Csv {
    fn add_clip(&mut self, clip: &Entry) -> Result<()> {
        // The figures of a fix describe its damage, so a clip as it is has none of those.
        self.write_row(
            [&clip.file, &clip.name],
            Some(&clip.before),
            clip.fault.as_deref().unwrap_or_default(),
        )
    }

    fn add_failure(&mut self, file: &Path, error: &str) -> Result<()> {
        self.write_row([&file.to_string_lossy(), ""], None, error)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.0.into_inner().map_err(|failure| failure.into_error())?.keep()?)
    }
}
