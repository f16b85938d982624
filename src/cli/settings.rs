//! `footlock settings`: the parameter reference, as Markdown.

use std::io::Write;

use super::{Outcome, Result};
use crate::settings::{Settings, Unit};

pub(super) fn list(out: &mut dyn Write) -> Result<Outcome> {
    writeln!(
        out,
        "# Settings\n\nThis page is the output of `footlock settings`. Give a key to `--set KEY=VALUE` or put it in a preset."
    )?;
    writeln!(
        out,
        "Distances and speeds are shown for a 0.83 m leg. Their defaults and ranges scale with the open rig's leg,\nand the values that you give are real metres for that rig."
    )?;
    let parameters = Settings::default().parameters();
    for (group, title) in Settings::GROUPS {
        writeln!(out, "\n## {title}\n\n| Key | Default | Range | What it does |\n|---|---|---|---|")?;
        for parameter in parameters.iter().filter(|parameter| parameter.group() == *group) {
            let (default, range) = match parameter.unit {
                Unit::Switch => ((parameter.default != 0.0).to_string(), String::new()),
                Unit::Choice => {
                    let words = Settings::choices(parameter.key);
                    (words[parameter.default as usize].to_owned(), words.join(", "))
                }
                unit => (
                    format!("{} {}", parameter.default, unit.symbol()),
                    format!("{} to {}", parameter.min, parameter.max),
                ),
            };
            writeln!(out, "| `{}` | {} | {range} | {} |", parameter.key, default.trim_end(), parameter.help)?;
        }
    }
    Ok(Outcome::Success)
}
