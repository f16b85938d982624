//! One page that needs no other file, with the worst clips first.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use html_escape::encode_text;

use super::entry::{Entry, Report, shown};
use crate::cli::Result;
use crate::formats::PendingFile;
use crate::measure::Figure;
use crate::solve::settings::Method;

const STYLE: &str = include_str!("report.css");
const SHOWN_FIGURES: [Figure; 5] =
    [Figure::Slip, Figure::Slip95, Figure::Slide, Figure::Penetration, Figure::KneePop];

pub(super) struct Page {
    page: PendingFile,
    method: Method,
    /// Each clip's markup waits on disk until all can be put in order.
    waiting: File,
    entries: Vec<(f32, Range<u64>)>,
    faults: usize,
    failures: Vec<String>,
}

impl Page {
    pub(super) fn create(path: &Path, overwrite: bool, method: Method) -> Result<Self> {
        let (page, waiting) = (PendingFile::create(path, overwrite)?, tempfile::tempfile()?);
        Ok(Self { page, method, waiting, entries: Vec::new(), faults: 0, failures: Vec::new() })
    }

    fn head(&self) -> String {
        let counts = [
            (self.entries.len(), "clips checked"),
            (self.faults, "over the limit"),
            (self.failures.len(), "files not checked"),
        ];
        let counts: String = (counts.iter().enumerate())
            .filter(|&(index, &(count, _))| index == 0 || count > 0)
            .map(|(index, (count, what))| {
                format!(
                    "<span class=\"{}\">{what}: <b>{count}</b></span>",
                    if index == 0 { "" } else { "bad" }
                )
            })
            .collect();
        let failures: String =
            self.failures.iter().map(|error| format!("<li>{}</li>", encode_text(error))).collect();
        format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
             <meta name=\"generator\" content=\"footlock {}\"><title>Foot sliding report</title><style>{STYLE}</style>\n\
             <h1>Foot sliding report</h1><p class=\"counts\">{counts}</p>\
             <p class=\"quiet\">Worst first. Slip is how far a planted toe gets from where it landed. Bars are contacts over time. \
             Footprints are seen from above, and a <span class=\"bad\">red</span> trail is a toe sliding. Point at either for its figures.</p>\
             <ul class=\"bad\">{failures}</ul><main>\n",
            env!("CARGO_PKG_VERSION")
        )
    }

    fn entry(&self, clip: &Entry) -> String {
        let row = |&figure: &Figure| {
            let [before, after] = clip.figure(figure).map(shown);
            let (label, unit, help) =
                (figure.label(), figure.unit(), html_escape::encode_double_quoted_attribute(figure.help()));
            format!(
                "<tr title=\"{help}\"><th>{label}</th><td>{before}</td><td>{after}</td><th>{unit}</th></tr>"
            )
        };
        let rows: String =
            SHOWN_FIGURES.iter().filter(|&&figure| clip.figure(figure) != [None, None]).map(row).collect();
        let fault = clip.fault.iter().map(|fault| format!("<p class=\"bad\">It {}.</p>", encode_text(fault)));
        let causes = clip.causes.iter().map(|cause| format!("<p>{}</p>", encode_text(&cause.to_string())));
        let notes: String = fault.chain(causes).collect();
        let slip =
            clip.before.get(Figure::Slip).map_or("no contacts".to_owned(), |slip| format!("{slip:.1} cm"));
        let method = if clip.after.is_some() { self.method.name() } else { "" };
        let (strip, footprints) =
            clip.plots.as_ref().map_or(("", ""), |plots| (&plots.strip, &plots.footprints));
        format!(
            "<article><header><h2>{}</h2><span class=\"quiet\">{}</span><b>{slip}</b></header>\
             <section><table><tr><th></th><th>as it is</th><th>{method}</th></tr>{rows}</table>{notes}</section>\
             <section>{footprints}{strip}</section></article>\n",
            encode_text(&clip.name),
            encode_text(&clip.file),
        )
    }
}

impl Report for Page {
    fn add_clip(&mut self, clip: &Entry) -> Result<()> {
        let (entry, start) = (self.entry(clip), self.entries.last().map_or(0, |(_, bytes)| bytes.end));
        self.waiting.write_all(entry.as_bytes())?;
        self.entries.push((clip.rank(), start..start + entry.len() as u64));
        self.faults += usize::from(clip.fault.is_some());
        Ok(())
    }

    fn add_failure(&mut self, _: &Path, error: &str) -> Result<()> {
        self.failures.push(error.to_owned());
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.entries.sort_by(|a, b| b.0.total_cmp(&a.0));
        let head = self.head();
        self.page.write_all(head.as_bytes())?;
        for (_, bytes) in &self.entries {
            self.waiting.seek(SeekFrom::Start(bytes.start))?;
            std::io::copy(&mut (&self.waiting).take(bytes.end - bytes.start), &mut self.page)?;
        }
        self.page.write_all(b"</main></html>\n")?;
        Ok(self.page.keep()?)
    }
}
