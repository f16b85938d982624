//! One page that needs no other file, with the worst clips first.

use crate::cli::repairs::with_answers;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use html_escape::encode_text;

use super::entry::{Entry, Output, shown};
use crate::cli::Result;
use crate::formats::PendingFile;
use crate::measure::Figure;
use crate::settings::Method;

const STYLE: &str = include_str!("report.css");
const SHOWN_FIGURES: [Figure; 7] = [
    Figure::SoleSlide,
    Figure::PoseChange,
    Figure::SoleSlip,
    Figure::SoleSink,
    Figure::Slip,
    Figure::KneeChange,
    Figure::KneePop,
];
/// How many flaws are listed for a clip as it is, and for its fix.
const WORST_FLAWS: usize = 4;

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
             <p class=\"quiet\">Worst first. Sole slide is the mean speed of heels and toes while they bear weight. Bars show when they do, with flaws underlined. \
             Footprints are seen from above, and a <span class=\"bad\">red</span> trail is a heel or toe sliding. Point at either for its figures.</p>\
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
        let causes = clip.causes.iter().map(|[cause, _]| cause.clone()).chain(clip.left_undone.clone());
        let repairs = clip.repairs.iter().map(|made| {
            format!(
                "<p><b>Repair.</b> {} <span class=\"quiet\">To switch off: <code>{}</code></span></p>",
                encode_text(&made.description),
                made.switch_off
            )
        });
        let notes: String = fault
            .chain(causes.map(|cause| format!("<p>{}</p>", encode_text(&cause))))
            .chain(
                clip.questions
                    .iter()
                    .map(|it| format!("<p><b>Question.</b> {}</p>", encode_text(&with_answers(it)))),
            )
            .chain(repairs)
            .collect();
        let slide = match clip.before.report.get(Figure::SoleSlide) {
            Some(slide) => format!("{slide:.1} cm/s"),
            None => format!("not measured: {}", clip.before.why_unmeasured.unwrap_or_default()),
        };
        let [before, after] = clip.verdicts();
        let flaws = ["Flaws as it is", "Flaws once fixed"].into_iter().zip(clip.both()).filter_map(
            |(title, judged)| {
                let items: String = judged?
                    .worst_flaws(WORST_FLAWS)
                    .map(|flaw| format!("<li>{}</li>", encode_text(&flaw)))
                    .collect();
                (!items.is_empty())
                    .then(|| format!("<div><span class=\"quiet\">{title}</span><ul>{items}</ul></div>"))
            },
        );
        let flaws: String = flaws.collect();
        let method = if clip.after.is_some() { self.method.name() } else { "" };
        let (strip, footprints) =
            clip.plots.as_ref().map_or(("", ""), |plots| (&plots.strip, &plots.footprints));
        format!(
            "<article><header><h2>{}</h2><span class=\"quiet\">{}</span><b class=\"{before}\">{slide}</b></header>\
             <section><table><tr><th></th><th>as it is</th><th>{method}</th></tr>\
             <tr><th>Verdict</th><td class=\"{before}\">{before}</td><td class=\"{after}\">{after}</td></tr>{rows}</table>{notes}</section>\
             <section>{footprints}{strip}<div class=\"flaws\">{flaws}</div></section></article>\n",
            encode_text(&clip.name),
            encode_text(&clip.file),
        )
    }
}

impl Output for Page {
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
