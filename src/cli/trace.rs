//! `footlock trace`.

use std::io::Write;
use std::path::PathBuf;

use glam::Vec3;

use super::console::write_line;
use super::guard::Written;
use super::{Options, Outcome, Result};
use crate::bake::Bake;
use crate::formats::{self, csv_text, encode_csv};
use crate::lock::SoleInput;
use crate::rig::Sole;
use crate::settings::Method;

const POINTS: [&str; 8] = ["pelvis", "hip", "knee", "heel", "toe", "target", "anchor", "solved_toe"];
/// What a lock that holds the whole sole is also told, and what it does with the heel.
const SOLE_COLUMNS: [&str; 8] = [
    "heel_contact",
    "heel_time_to_contact",
    "heel_above_rest",
    "heel_above_least",
    "toe_above_rest",
    "toe_above_least",
    "tip_above_least",
    "heel_state",
];
/// The back of the sole as it was animated, where it is held, and where it ended up.
const SOLE_POINTS: [&str; 3] = ["sole_heel", "heel_anchor", "solved_sole_heel"];

#[derive(clap::Args)]
pub(super) struct Trace {
    #[arg(value_name = "FILE|PROJECT")]
    file: PathBuf,
    /// Where to write a row for each frame and foot, in metres with Y up. A name that ends in .json gets all
    /// that a port needs to play each frame of the runtime lock again.
    #[arg(short, long, value_name = "F.csv|F.json")]
    output: PathBuf,
    /// none, runtime, offline, article-runtime or article-offline.
    #[arg(long, default_value_t = Method::Runtime)]
    method: Method,
    /// Replace an existing output.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: Options,
}

impl Trace {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        self.options.guard(&self.output, Written::Report, [&self.file])?;
        let (pipeline, clip) = self.options.open_clip(&self.file)?;
        if self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            if self.method != Method::Runtime {
                return Err(
                    format!("a JSON trace is of the runtime lock; write {} as CSV", self.method).into()
                );
            }
            let take = pipeline.take(clip)?;
            let trace = super::replay::record(&take, &pipeline.settings_of(clip))?;
            formats::write_whole(&self.output, &serde_json::to_vec(&trace)?, self.force)?;
            write_line!(
                out,
                "{}: {} frames",
                self.output.display(),
                take.clip.frame_count - take.tracks.first_frame
            )?;
            return Ok(Outcome::Success);
        }
        // A port is checked against the lock itself, so it runs even on a clip with no contacts.
        let bake = Bake::solve(pipeline.take(clip)?, self.method, &pipeline.settings_of(clip));
        let plain = ["frame", "dt", "foot", "contact", "time_to_contact", "state", "reason", "weight"];
        let header: Vec<String> =
            titles(&plain, &POINTS).chain(titles(&SOLE_COLUMNS, &SOLE_POINTS)).collect();
        let header: Vec<&str> = header.iter().map(String::as_str).collect();
        formats::write_whole(&self.output, &encode_csv(&header, rows(&bake))?, self.force)?;
        write_line!(
            out,
            "{}: {} frames",
            self.output.display(),
            bake.clip.frame_count - bake.tracks.first_frame
        )?;
        Ok(Outcome::Success)
    }
}

fn titles<'a>(plain: &'a [&str], points: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    let axes = points.iter().flat_map(|point| ["x", "y", "z"].map(|axis| format!("{point}_{axis}")));
    plain.iter().map(|&title| title.to_owned()).chain(axes)
}

fn cell(number: Option<f32>) -> String {
    number.map_or(String::new(), |number| format!("{number:.6}"))
}

fn axes(point: Option<Vec3>) -> [String; 3] {
    [0, 1, 2].map(|axis| cell(point.map(|point| point[axis])))
}

/// The cells of [`SOLE_COLUMNS`] and [`SOLE_POINTS`]. There is no `input` where only toes are held.
fn sole_cells(
    bake: &Bake,
    (frame, leg): (usize, usize),
    sole: &Sole,
    input: Option<SoleInput>,
) -> impl Iterator<Item = String> + use<> {
    let (report, SoleInput { heel, toe, tip_above_least, .. }) =
        (&bake.locks[leg][frame], input.unwrap_or_default());
    let numbers = [
        heel.time_to_contact,
        heel.above_rest,
        heel.above_least,
        toe.above_rest,
        toe.above_least,
        tip_above_least,
    ];
    let [animated, solved] =
        [&bake.source.tracks, &bake.tracks].map(|tracks| Some(sole.heel(&tracks.legs[leg][frame])));
    let plain = [u8::from(heel.in_contact).to_string()].into_iter().chain(numbers.map(cell));
    plain
        .chain([report.heel_state.name().to_owned()])
        .chain([animated, report.heel_anchor, solved].into_iter().flat_map(axes))
}

fn rows(bake: &Bake) -> impl Iterator<Item = Vec<String>> {
    let (take, source, legs) = (&bake.take, &bake.source.tracks, &bake.take.character.rig().legs);
    let holds_soles =
        take.footing.holds_soles() && !matches!(bake.method, Method::ArticleRuntime | Method::ArticleOffline);
    let soles = Sole::all(&take.character);
    let inputs: Vec<_> = (0..legs.len()).map(|leg| take.sole_inputs(leg)).collect();
    let row = move |(frame, leg): (usize, usize)| {
        let (input, report) = (&source.legs[leg][frame], &bake.locks[leg][frame]);
        let whole = inputs[leg][frame % inputs[leg].len()];
        let (toe, whole) = (whole.toe, holds_soles.then_some(whole));
        let given = [source.pelvis[frame], input.hip, input.knee, input.ankle, input.toe, report.targets.toe]
            .map(Some);
        let points = given.into_iter().chain([report.anchor, Some(bake.tracks.legs[leg][frame].toe)]);
        let plain = [
            frame.to_string(),
            cell(Some(take.step(frame))),
            csv_text(&legs[leg].name),
            u8::from(toe.in_contact).to_string(),
            cell(toe.time_to_contact),
            report.state.name().to_owned(),
            report.reason.map_or("", |reason| reason.name()).to_owned(),
            cell(Some(report.weight)),
        ];
        plain
            .into_iter()
            .chain(points.flat_map(axes))
            .chain(sole_cells(bake, (frame, leg), &soles[leg], whole))
            .collect()
    };
    (take.tracks.first_frame..bake.clip.frame_count)
        .flat_map(move |frame| (0..legs.len()).map(move |leg| (frame, leg)))
        .map(row)
}
