//! What `fix` says of each clip.

use super::console::notify;
use super::console::one_line;
use super::repairs::with_answers;
use super::repairs::{Made, unmet_wish};
use crate::anim::Part;
use crate::bake::Bake;
use crate::measure::Verdict;
use crate::measure::{Figure, Report};
use crate::pipeline::Fixed;
use crate::pipeline::words::counted;
use crate::settings::Method;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// How many of the flaws that remain are listed.
const WORST_FLAWS: usize = 3;

/// How many of the clips that changed most are listed.
const MOST_CHANGED: usize = 10;

pub(super) fn summaries(fixed: &Fixed) -> String {
    let cycles = fixed.cycle_frames().chain(std::iter::repeat(None));
    fixed.titled_bakes().zip(cycles).map(|((title, bake), cycle)| summary(&title, bake, cycle)).collect()
}

/// What a run of `fix` has done to each clip, from any thread.
#[derive(Default)]
pub(super) struct Tally(Mutex<Vec<Tallied>>);

struct Tallied {
    file: String,
    clip: String,
    /// The clip's name in its source.
    own_name: String,
    pose_change: Option<f32>,
    verdict: Verdict,
}

impl Tally {
    pub(super) fn add(&self, file: &Path, fixed: &Fixed) {
        let tallied = fixed.titled_bakes().map(|(clip, bake)| Tallied {
            own_name: bake.clip.name.clone(),
            file: file.display().to_string(),
            clip,
            pose_change: bake.report.get(Figure::PoseChange),
            verdict: bake.report.verdict,
        });
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(tallied);
    }

    /// Ends a fix of many clips with where to look, and names any of `left_alone` that was never met.
    pub(super) fn finish(self, left_alone: &[String], out: &mut dyn Write) -> std::io::Result<()> {
        let mut clips = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        for name in
            left_alone.iter().filter(|name| !clips.iter().any(|it| it.own_name.eq_ignore_ascii_case(name)))
        {
            notify(format_args!("warning: --leave-alone {name}: no clip has that name"));
        }
        if clips.len() < 2 {
            return Ok(());
        }
        let count = |verdict: Verdict| {
            let count = clips.iter().filter(|it| it.verdict == verdict).count();
            (count > 0).then(|| format!("{count} {}", verdict.name()))
        };
        let counts = [Verdict::Good, Verdict::Flawed, Verdict::Poor, Verdict::Unmeasured]
            .into_iter()
            .filter_map(count);
        writeln!(out, "\n{} clips: {}.", clips.len(), Vec::from_iter(counts).join(", "))?;
        let change = |it: &Tallied| it.pose_change.unwrap_or(0.0);
        clips.retain(|it| change(it) >= 0.05);
        clips.sort_by(|a, b| {
            change(b).total_cmp(&change(a)).then((&a.file, &a.clip).cmp(&(&b.file, &b.clip)))
        });
        for (rank, it) in clips.iter().take(MOST_CHANGED).enumerate() {
            let title = if rank == 0 { "Changed most, by pose_change:\n" } else { "" };
            let name = one_line(format_args!("{}: {}", it.file, it.clip));
            writeln!(out, "{title}{:>8.1} cm  {:<12}{name}", change(it), it.verdict.name())?;
        }
        Ok(())
    }
}

/// A line that names the clip and leads with its soles, and then the details.
fn summary(title: &str, bake: &Bake, cycle: Option<[usize; 2]>) -> String {
    let before = bake.source.report();
    let mut lines = vec![format!("{title}: {}", soles(&before, bake)), toes(&before, bake)];
    let (count, speed) = (bake.clip.frame_count, bake.take.speed);
    lines.extend(cycle.map(|[first, last]| {
        format!("cycle: frames {first}..{last} of the source, closed as {count} frames at {speed:.2} m/s")
    }));
    lines.extend(supports(bake));
    lines.extend(Made::in_bake(bake).iter().map(|made| format!("repair: {made}")));
    lines.extend(unmet_wish(bake).map(str::to_owned));
    lines.extend(bake.describe_restraint());
    lines
        .extend(bake.source.questions.iter().map(|question| format!("question: {}", with_answers(question))));
    lines.extend(
        bake.report.flaws.iter().take(WORST_FLAWS).map(|flaw| format!("flaw: {}", bake.describe_flaw(flaw))),
    );
    if bake.report.flaws.len() > WORST_FLAWS {
        lines.push(format!(
            "and {} more, which `footlock check --json` lists",
            bake.report.flaws.len() - WORST_FLAWS
        ));
    }
    format!("  {}\n", Vec::from_iter(lines.iter().map(one_line)).join("\n    "))
}

fn change(before: &Report, bake: &Bake, figure: Figure) -> String {
    let [was, now] = [before, &bake.report]
        .map(|metrics| metrics.get(figure).map_or("unmeasured".to_owned(), |value| format!("{value:.2}")));
    format!("{} {was} -> {now} {}", figure.key(), figure.unit())
}

fn soles(before: &Report, bake: &Bake) -> String {
    if before.get(Figure::SoleSlide).or(bake.report.get(Figure::SoleSlide)).is_none() {
        return format!("its sliding could not be measured: {}", bake.why_unmeasured());
    }
    let [slide, slip] = [Figure::SoleSlide, Figure::SoleSlip].map(|figure| change(before, bake, figure));
    let moved = bake
        .report
        .get(Figure::PoseChange)
        .map(|moved| format!("pose_change {moved:.1} cm, "))
        .unwrap_or_default();
    format!("{slide}, {slip}, {moved}{} -> {}", before.verdict.name(), bake.report.verdict.name())
}

fn toes(before: &Report, bake: &Bake) -> String {
    let take = &bake.take;
    let slides =
        take.footing.contacts[Part::Toe].legs.iter().flatten().filter(|contact| contact.intended).count();
    let left = if slides > 0 { format!("; {slides} more left to slide, as intended") } else { String::new() };
    let could_hold_soles = matches!(bake.method, Method::Offline | Method::Runtime);
    let only = if could_hold_soles && !take.footing.holds_soles() { "; only toes are held" } else { "" };
    match before.get(Figure::Slip) {
        Some(_) => {
            let contacts = counted(before.contacts.len(), "contact");
            format!("toe {} over {contacts}{left}{only}", change(before, bake, Figure::Slip))
        }
        None if Part::ALL.iter().all(|&part| take.footing.contacts[part].count() == 0)
            && bake.method == Method::None =>
        {
            "no contacts were found, so its legs are unchanged".to_owned()
        }
        None => format!("there are no toe contacts to hold{left}"),
    }
}

/// Only `offline` holds hands and knees.
fn supports(bake: &Bake) -> Option<String> {
    let held = |(part, name)| {
        let count = bake.take.footing.contacts[part].legs.iter().flatten().filter(|it| !it.intended).count();
        (count > 0 && bake.method == Method::Offline).then(|| counted(count, name))
    };
    let held: Vec<String> =
        [(Part::Hand, "hand contact"), (Part::Knee, "knee contact")].into_iter().filter_map(held).collect();
    (!held.is_empty()).then(|| format!("also held: {}", held.join(" and ")))
}
