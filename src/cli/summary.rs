//! What `fix` says of each clip.

use super::console::one_line;
use super::repairs::{Made, unmet_wish};
use crate::anim::Part;
use crate::bake::Bake;
use crate::measure::{Figure, Report};
use crate::pipeline::Fixed;
use crate::pipeline::words::counted;
use crate::settings::Method;

/// How many of the flaws that remain are listed.
const WORST_FLAWS: usize = 3;

pub(super) fn summaries(fixed: &Fixed) -> String {
    fixed.titled_bakes().map(|(title, bake)| summary(&title, bake)).collect()
}

/// A line that names the clip and leads with its soles, and then the details.
fn summary(title: &str, bake: &Bake) -> String {
    let before = bake.source.report();
    let mut lines = vec![format!("{title}: {}", soles(&before, bake)), toes(&before, bake)];
    lines.extend(supports(bake));
    lines.extend(Made::in_bake(bake).iter().map(|made| format!("repair: {made}")));
    lines.extend(unmet_wish(bake).map(str::to_owned));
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
    format!("{slide}, {slip}, {} -> {}", before.verdict.name(), bake.report.verdict.name())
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
