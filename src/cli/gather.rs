//! `footlock fix` of several files onto one character, into one file.

use super::summary::Tally;
use std::io::Write;
use std::path::Path;

use super::batch::Batch;
use super::console::{notify_error, one_line};
use super::guard::Written;
use super::options::print_warnings;
use super::outcome::{Outcome, Result};
use super::summary::summaries;
use crate::formats::inputs::{Input, is_same_file};
use crate::pipeline::gathered::Gathered;

/// Nothing is written unless every input could be fixed, since a missing clip would go unnoticed.
pub(super) fn run(
    batch: &Batch,
    mut inputs: Vec<Input>,

    output: &Path,
    out: &mut dyn Write,
) -> Result<Outcome> {
    let versions = batch.options.export.versions(output);
    for (output, _) in &versions {
        batch.options.guard(output, Written::Animation, inputs.iter().map(|input| &input.path))?;
    }
    super::outputs::refuse_some(versions.iter().map(|(path, _)| path), batch.force)?;
    let outputs = || versions.iter().map(|(path, _)| path.as_path());
    // The character and an earlier result often lie in the folder of the clips.
    let is_no_clip = |path: &Path| {
        batch.options.character.as_deref().into_iter().chain(outputs()).any(|it| is_same_file(path, it))
    };
    inputs.retain(|input| !(input.is_from_folder && is_no_clip(&input.path)));
    if let Some(output) =
        outputs().find(|output| inputs.iter().any(|input| is_same_file(&input.path, output)))
    {
        return Err(format!("{}: this input would be replaced; choose another name", output.display()).into());
    }
    let tally = Tally::default();
    let fix = |input: &Input| -> Result<Option<(Vec<Gathered>, String)>> {
        let Some(pipeline) = batch.options.open_input(input)? else { return Ok(None) };

        let fixed = pipeline.fix()?;
        tally.add(&input.path, &fixed);
        let gathered = versions.iter().map(|&(_, stays)| fixed.staying(stays).gathered());
        Ok(Some((gathered.collect::<std::result::Result<_, _>>()?, summaries(&fixed))))
    };
    let (mut all, mut summaries, mut failures) = (None::<Vec<Gathered>>, String::new(), 0);
    batch.run(&inputs, fix, |_, result| {
        match (result, &mut all) {
            (Ok(Some((gathered, summary))), Some(all)) => {
                all.iter_mut().zip(gathered).for_each(|(all, more)| all.join(more));
                summaries += &summary;
            }
            (Ok(Some((gathered, summary))), None) => (all, summaries) = (Some(gathered), summary),
            (Ok(None), _) => {}
            (Err(error), _) => {
                notify_error(error);
                failures += 1;
            }
        }
        Ok(())
    })?;
    let path = output.display();
    if failures > 0 {
        return Err(format!(
            "{path} was not written, since {failures} of {} files could not be fixed",
            inputs.len()
        )
        .into());
    }
    for (all, output) in all.ok_or("there is no clip to put on the character")?.into_iter().zip(outputs()) {
        print_warnings(output, &all.write(output, batch.force)?.warnings);
        writeln!(out, "{}", one_line(output.display()))?;
    }
    write!(out, "{summaries}")?;
    tally.finish(&batch.options.leave_alone, out)?;
    Ok(Outcome::Success)
}
