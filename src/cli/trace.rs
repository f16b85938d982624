//! `footlock trace`.

use std::io::Write;
use std::path::PathBuf;

use glam::Vec3;

use super::guard::Written;
use super::{Options, Outcome, Result};
use crate::formats::{self, csv_text, encode_csv};
use crate::pipeline::bake::Bake;
use crate::solve::settings::Method;

const POINTS: [&str; 8] = ["pelvis", "hip", "knee", "heel", "toe", "target", "anchor", "solved_toe"];

#[derive(clap::Args)]
pub(super) struct Trace {
    file: PathBuf,
    /// Where to write a row for each frame and foot, in metres with Y up.
    #[arg(short, long, value_name = "F.csv")]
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
        // A port is checked against the lock itself, so it runs even on a clip with no contacts.
        let bake = Bake::solve(pipeline.take(clip)?, self.method, &pipeline.settings_of(clip));
        let axes: Vec<String> =
            POINTS.iter().flat_map(|point| ["x", "y", "z"].map(|axis| format!("{point}_{axis}"))).collect();
        let plain = ["frame", "dt", "foot", "contact", "time_to_contact", "state", "reason", "weight"];
        let header: Vec<&str> = plain.into_iter().chain(axes.iter().map(String::as_str)).collect();
        formats::write_whole(&self.output, &encode_csv(&header, rows(&bake))?, self.force)?;
        writeln!(
            out,
            "{}: {} frames",
            self.output.display(),
            bake.clip.frame_count - bake.tracks.first_frame
        )?;
        Ok(Outcome::Success)
    }
}

fn rows(bake: &Bake) -> impl Iterator<Item = Vec<String>> {
    let (take, legs) = (&bake.take, &bake.take.character.rig().legs);
    let contacts: Vec<_> = (0..legs.len()).map(|leg| take.contact_inputs(leg)).collect();
    let cell = |number: Option<f32>| number.map_or(String::new(), |number| format!("{number:.6}"));
    let row = move |(frame, leg): (usize, usize)| {
        let (input, report, contact) = (
            &take.tracks.legs[leg][frame],
            &bake.reports[leg][frame],
            contacts[leg][frame % contacts[leg].len()],
        );
        let given =
            [take.tracks.pelvis[frame], input.hip, input.knee, input.heel, input.toe, report.targets.toe]
                .map(Some);
        let points = given.into_iter().chain([report.anchor, Some(bake.tracks.legs[leg][frame].toe)]);
        let plain = [
            frame.to_string(),
            cell(Some(take.step(frame))),
            csv_text(&legs[leg].name),
            u8::from(contact.in_contact).to_string(),
            cell(contact.time_to_contact),
            report.state.name().to_owned(),
            report.reason.map_or("", |reason| reason.name()).to_owned(),
            cell(Some(report.weight)),
        ];
        let axes = |point: Option<Vec3>| [0, 1, 2].map(|axis| cell(point.map(|point| point[axis])));
        plain.into_iter().chain(points.flat_map(axes)).collect()
    };
    (take.tracks.first_frame..bake.clip.frame_count)
        .flat_map(move |frame| (0..legs.len()).map(move |leg| (frame, leg)))
        .map(row)
}
