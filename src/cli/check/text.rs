//! Every figure of a single clip, or several clips ranked by how their soles slide.

use crate::cli::repairs::with_answers;
use std::io::Write;
use std::path::Path;

use super::entry::{Entry, Output, shown};
use crate::cli::Result;
use crate::cli::console::{one_line, write_line};
use crate::cli::repairs::Made;
use crate::measure::Figure;
use crate::pipeline::words::counted;
use crate::settings::Method;

/// How many flaws, and how many contacts, are listed.
const WORST: usize = 10;

pub(super) struct Table<'a> {
    out: &'a mut dyn Write,
    method: Method,
    /// The first clip in full, in case it is the only one.
    details: Vec<u8>,
    rows: Vec<(f32, Box<str>)>,
    /// The sum of each column of figures, and how many clips have that figure.
    sums: [(f64, usize); 5],
    /// A line for each repair, with its clip's name.
    repairs: Vec<String>,
    /// The same for each question.
    questions: Vec<String>,
    failures: usize,
}

impl<'a> Table<'a> {
    pub(super) fn new(out: &'a mut dyn Write, method: Method) -> Self {
        let (details, rows, sums, repairs, questions) = Default::default();
        Self { out, method, details, rows, sums, repairs, questions, failures: 0 }
    }

    fn row(
        &self,
        figures: [Option<f32>; 5],
        [verdict, fixed_verdict]: [&str; 2],
        contacts: &str,
        title: &str,
    ) -> String {
        let [slide, slip, fixed_slide, moved, toe_slip] = figures.map(shown);
        let fixed = if self.method == Method::None {
            String::new()
        } else {
            format!("{fixed_slide:>10}{moved:>16}  {fixed_verdict:12}")
        };
        format!("{slide:>15}{slip:>14}  {verdict:12}{fixed}{toe_slip:>11}{contacts:>10}  {title}")
    }

    /// A clip that could not be measured counts for nothing, and not as zero.
    fn means(&self) -> String {
        let means = self.sums.map(|(sum, count)| (count > 0).then(|| (sum / count as f64) as f32));
        let is_whole = self.sums.iter().all(|&(_, count)| count == 0 || count == self.rows.len());
        self.row(
            means,
            ["", ""],
            "",
            if is_whole { "mean" } else { "mean of the clips that have each figure" },
        )
    }
}

impl Output for Table<'_> {
    fn add_clip(&mut self, clip: &Entry) -> Result<()> {
        if self.rows.is_empty() {
            write_details(clip, self.method, &mut self.details)?;
        }
        let [slide, fixed_slide] = clip.figure(Figure::SoleSlide);
        let [slip, toe_slip] = [Figure::SoleSlip, Figure::Slip].map(|figure| clip.before.report.get(figure));
        let figures = [slide, slip, fixed_slide, clip.figure(Figure::PoseChange)[1], toe_slip];
        for ((sum, count), value) in self.sums.iter_mut().zip(figures) {
            (*sum, *count) = (*sum + f64::from(value.unwrap_or(0.0)), *count + usize::from(value.is_some()));
        }
        let contacts = match clip.before.report.contacts.len() {
            0 => "none".to_owned(),
            count => count.to_string(),
        };
        let row = self.row(figures, clip.verdicts(), &contacts, &format!("{}: {}", clip.file, clip.name));
        self.rows.push((clip.rank(), row.into()));
        self.questions.extend(
            clip.questions
                .iter()
                .map(|it| one_line(format_args!("  {}: {}: {}", clip.file, clip.name, with_answers(it)))),
        );
        self.repairs.extend(
            clip.repairs.iter().map(|made| one_line(format_args!("  {}: {}: {made}", clip.file, clip.name))),
        );
        Ok(())
    }

    fn add_failure(&mut self, _: &Path, _: &str) -> Result<()> {
        self.failures += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.rows.len() <= 1 {
            return Ok(self.out.write_all(&self.details)?);
        }
        self.rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let fixed = if self.method == Method::None { "" } else { "fixed cm/s  pose_change cm  fixed       " };
        writeln!(self.out, "sole_slide cm/s  sole_slip cm  verdict     {fixed}toe slip cm  contacts  clip")?;
        self.rows.iter().try_for_each(|(_, row)| write_line!(self.out, "{row}"))?;
        let means = self.means();
        writeln!(self.out, "{means}")?;
        if !self.repairs.is_empty() {
            writeln!(self.out, "\nThe fixed figures are after these repairs:\n{}", self.repairs.join("\n"))?;
        }
        if !self.questions.is_empty() {
            writeln!(self.out, "\nThese wait for an answer:\n{}", self.questions.join("\n"))?;
        }
        let failures = if self.failures > 0 {
            format!("; files that could not be checked: {}", self.failures)
        } else {
            String::new()
        };
        writeln!(
            self.out,
            "\n{} clips{failures}. Check one alone, with --clip, for all its figures.",
            self.rows.len()
        )?;
        Ok(())
    }
}

fn write_details(clip: &Entry, method: Method, out: &mut dyn Write) -> std::io::Result<()> {
    match clip.before.report.contacts.len() {
        0 => write_line!(out, "{}: {}, no contacts found", clip.file, clip.name)?,
        count => write_line!(out, "{}: {}, {}", clip.file, clip.name, counted(count, "contact"))?,
    }
    if let Some(why) = clip.before.why_unmeasured {
        write_line!(out, "  Its sliding could not be measured: {why}.")?;
    }
    clip.causes.iter().try_for_each(|[_, cause]| write_line!(out, "  {cause}"))?;
    let fixed = |cell: &str| if clip.after.is_some() { format!("{cell:>17}") } else { String::new() };
    writeln!(out, "  {:16}{:>10}{}", "", "as it is", fixed(method.name()))?;
    let [verdict, fixed_verdict] = clip.verdicts();
    writeln!(out, "  {:16}{verdict:>10}{}", "verdict", fixed(fixed_verdict))?;
    for &figure in Figure::ALL.iter().filter(|&&figure| clip.figure(figure) != [None, None]) {
        let [before, after] = clip.figure(figure).map(shown);
        writeln!(out, "  {:16}{before:>10}{}  {}", figure.key(), fixed(&after), figure.unit())?;
    }
    let repairs = clip.repairs.iter().map(Made::to_string).chain(clip.left_undone.clone());
    for (rank, repair) in repairs.enumerate() {
        write_line!(out, "  {:18}{repair}", if rank == 0 { "repairs" } else { "" })?;
    }
    clip.questions
        .iter()
        .try_for_each(|question| write_line!(out, "  {:18}{}", "question", with_answers(question)))?;
    for (title, judged) in ["flaws as it is", "flaws once fixed"].into_iter().zip(clip.both()) {
        for (rank, flaw) in judged.iter().flat_map(|judged| judged.worst_flaws(WORST)).enumerate() {
            write_line!(out, "  {:18}{flaw}", if rank == 0 { title } else { "" })?;
        }
    }
    for (rank, contact) in clip.before.report.contacts.iter().take(WORST).enumerate() {
        let (title, foot) = (if rank == 0 { "worst toe slips" } else { "" }, &clip.feet[contact.leg]);
        write_line!(
            out,
            "  {title:16}{:>10.2} cm  {foot}, frames {} to {}",
            contact.slip,
            contact.start,
            contact.end
        )?;
    }
    Ok(())
}
