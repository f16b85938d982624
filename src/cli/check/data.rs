//! The reports that programs read.

use crate::cli::repairs::flag_of;
use crate::repair::Question;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::entry::{Entry, Judged, Output};
use crate::cli::Result;
use crate::cli::console::{printing, rounded};
use crate::cli::repairs::Made;
use crate::formats::{PendingFile, csv_text};
use crate::measure::{ContactSlip, Figure, Flaw};
use crate::settings::Method;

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

impl Output for Json<'_> {
    fn add_clip(&mut self, clip: &Entry) -> Result<()> {
        let figures = |judged: &Judged| -> Value {
            Figure::ALL.iter().map(|&figure| (figure.key(), judged.report.get(figure).map(rounded))).collect()
        };
        let flaw = |(flaw, _): &(Flaw, String)| {
            json!({
                "kind": flaw.kind.key(),
                "foot": flaw.leg.map(|leg| &clip.feet[leg]),
                "start_frame": flaw.start,
                "end_frame": flaw.end,
                "size": rounded(flaw.size),
                "unit": flaw.kind.unit(),
            })
        };
        let flaws = |judged: &Judged| judged.flaws.iter().map(flaw).collect::<Value>();
        let contact = |contact: &ContactSlip| json!({"foot": clip.feet[contact.leg], "start_frame": contact.start, "end_frame": contact.end, "slip": rounded(contact.slip)});
        let repair = |Made { stage, description, frames, switch_off }: &Made| {
            json!({
                "stage": stage.key(),
                "description": description,
                "frames": frames,
                "switch_off": switch_off,
            })
        };
        let question = |question: &Question| {
            let answer = |(word, meaning): (&str, &str)| json!({"answer": word, "meaning": meaning, "flag": flag_of(question, word)});
            json!({"kind": question.kind.key(), "frames": question.frames, "question": question.to_string(), "answers": question.kind.answers().map(answer)})
        };
        let clip = json!({
            "file": clip.file,
            "clip": clip.name,
            "failed": clip.fault,
            "verdict": clip.before.report.verdict.name(),
            "fixed_verdict": clip.after.as_ref().map(|after| after.report.verdict.name()),
            "causes": clip.causes.iter().map(|[cause, _]| cause.as_str()).collect::<Value>(),
            "repairs": clip.repairs.iter().map(repair).collect::<Value>(),
            "questions": clip.questions.iter().map(question).collect::<Value>(),
            "left_undone": clip.left_undone,
            "figures": figures(&clip.before),
            "fixed": clip.after.as_ref().map(figures),
            "flaws": flaws(&clip.before),
            "fixed_flaws": clip.after.as_ref().map(flaws),
            "contacts": clip.before.report.contacts.iter().map(contact).collect::<Value>(),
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

/// A row for each clip, and for each file that could not be checked.
pub(super) struct Csv(csv::Writer<PendingFile>);

/// What follows the figures of a clip as it is.
const LATER_COLUMNS: [&str; 9] = [
    "verdict",
    "flaws",
    "fixed_sole_slide",
    "fixed_sole_slip",
    "fixed_verdict",
    "fixed_flaws",
    "repairs",
    "pose_change",
    "questions",
];
/// A cell lists no more flaws than this.
const MOST_FLAWS: usize = 10;

impl Csv {
    pub(super) fn create(path: &Path, overwrite: bool) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(PendingFile::create(path, overwrite)?);
        writer
            .write_record(["file", "clip"].into_iter().chain(Self::measured_columns()).chain(["problem"]))?;
        Ok(Self(writer))
    }

    fn figures() -> impl Iterator<Item = Figure> {
        Figure::ALL.iter().copied().filter(|&figure| figure != Figure::PoseChange)
    }

    fn measured_columns() -> impl Iterator<Item = &'static str> {
        ["contacts"].into_iter().chain(Self::figures().map(|figure| figure.key())).chain(LATER_COLUMNS)
    }

    fn write_row(
        &mut self,
        names: [&str; 2],
        measured: impl Iterator<Item = String>,
        problem: &str,
    ) -> Result<()> {
        Ok(self.0.write_record(names.map(csv_text).into_iter().chain(measured).chain([csv_text(problem)]))?)
    }
}

impl Output for Csv {
    fn add_clip(&mut self, clip: &Entry) -> Result<()> {
        let cell = |value: Option<f32>| value.map(|value| rounded(value).to_string()).unwrap_or_default();
        // The figures of a fix describe its damage, so a clip as it is has none of those.
        let figures = Self::figures().map(|figure| cell(clip.before.report.get(figure)));
        let [verdict, fixed_verdict] = clip.verdicts().map(str::to_owned);
        let listed = |judged: &Judged| judged.worst_flaws(MOST_FLAWS).collect::<Vec<_>>().join("; ");
        let [flaws, fixed_flaws] = clip.both().map(|judged| judged.map(listed).unwrap_or_default());
        let [fixed_slide, fixed_slip] =
            [Figure::SoleSlide, Figure::SoleSlip].map(|figure| cell(clip.figure(figure)[1]));
        let repairs = clip.repairs.iter().map(|made| made.description.as_str()).collect::<Vec<_>>().join(" ");
        let later = [
            verdict,
            flaws,
            fixed_slide,
            fixed_slip,
            fixed_verdict,
            fixed_flaws,
            csv_text(&repairs),
            cell(clip.figure(Figure::PoseChange)[1]),
            Vec::from_iter(clip.questions.iter().map(|it| it.kind.key())).join(" "),
        ];
        let measured =
            [clip.before.report.contacts.len().to_string()].into_iter().chain(figures).chain(later);
        self.write_row([&clip.file, &clip.name], measured, clip.fault.as_deref().unwrap_or_default())
    }

    fn add_failure(&mut self, file: &Path, error: &str) -> Result<()> {
        self.write_row([&file.to_string_lossy(), ""], Self::measured_columns().map(|_| String::new()), error)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.0.into_inner().map_err(|failure| failure.into_error())?.keep()?)
    }
}
