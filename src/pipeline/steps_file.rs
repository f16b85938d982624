//! Footstep events, for a game's sounds and effects.

use std::path::Path;

use serde::Serialize;

use crate::bake::{Bake, Footstep};
use crate::formats::{FormatError, Problem, csv_text, encode_csv, write_whole};

#[derive(Serialize)]
struct Row<'a> {
    foot: &'a str,
    time: f64,
    frame: i64,
    position: [f32; 3],
}

#[derive(Serialize)]
struct StepsFile<'a> {
    version: u32,
    steps: Vec<Row<'a>>,
}

/// Writes the steps of `bake` as JSON or CSV, by the extension of `path`: each one's foot, its time
/// in seconds, its frame, and its position in metres with Y up.
pub fn write_steps(bake: &Bake, path: &Path, overwrite: bool) -> Result<(), FormatError> {
    let row = |step: Footstep| Row {
        foot: &bake.take.character.rig().legs[step.leg].name,
        time: (step.frame as f64 * bake.clip.frame_time * 1e6).round() / 1e6,
        frame: step.frame,
        position: step.position.to_array(),
    };
    let steps: Vec<Row> = bake.steps().into_iter().map(row).collect();
    let cells = |row: &Row| {
        let when = [csv_text(row.foot), row.time.to_string(), row.frame.to_string()];
        when.into_iter().chain(row.position.map(|metres| metres.to_string())).collect()
    };
    let bytes = match path.extension().map(std::ffi::OsStr::to_ascii_lowercase) {
        Some(kind) if kind == "json" => serde_json::to_vec_pretty(&StepsFile { version: 1, steps })
            .map_err(|error| Problem::Io(error.into())),
        Some(kind) if kind == "csv" => {
            encode_csv(&["foot", "time", "frame", "x", "y", "z"], steps.iter().map(cells))
                .map_err(Problem::Io)
        }
        _ => Err(Problem::Unsupported("steps are written to files that end in .json or .csv".into())),
    };
    write_whole(path, &bytes.map_err(|problem| problem.in_file(path))?, overwrite)
}
