//! `footlock cycles`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::console::rounded;
use super::outcome::{Outcome, Result};
use crate::cycles::Found;
use crate::pipeline::Options;
use crate::pipeline::parse::parse_frames;

#[derive(clap::Args)]
pub(super) struct Cycles {
    #[arg(value_name = "FILE|PROJECT")]
    file: PathBuf,
    /// Search only these frames, counted from 0 and both included.
    #[arg(long, value_name = "A..B", value_parser = parse_frames)]
    frames: Option<[usize; 2]>,
    /// Print JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

impl Cycles {
    pub(super) fn run(mut self, out: &mut dyn Write) -> Result<Outcome> {
        self.options.export.frames = self.frames;
        let found = self.options.open_clip(&self.file)?.0.cycles()?;
        if self.json {
            let row = |&Found { frames, gait, speed, direction, seam }: &Found| json!({"frames": frames, "gait": gait.name(), "speed": rounded(speed), "direction": rounded(direction), "seam": rounded(seam)});
            writeln!(out, "{:#}", json!({"version": 1, "cycles": Vec::from_iter(found.iter().map(row))}))?;
            return Ok(Outcome::Success);
        }
        writeln!(out, "  N  gait              frames    m/s  direction  seam cm")?;
        for (index, Found { frames: [first, last], gait, speed, direction, seam }) in
            found.into_iter().enumerate()
        {
            let (frames, direction) = (format!("{first}..{last}"), direction.round() as i32);
            writeln!(
                out,
                "{index:>3}  {:<8}{frames:>16}{speed:>7.2}{direction:>10}°{seam:>9.1}",
                gait.name()
            )?;
        }
        Ok(Outcome::Success)
    }
}
