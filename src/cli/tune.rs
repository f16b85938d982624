//! `footlock tune`.

use std::io::Write;
use std::path::PathBuf;

use super::batch::{Batch, with_progress};
use super::console::one_line;
use super::guard::{self, Written};
use super::{Outcome, Result};
use crate::formats::{PendingFile, encode_csv, inputs};
use crate::lab::tune::{Condition, Score, Search, Subject, Suite, Trial, Tuned, searched_keys, sweep};
use crate::pipeline::parse::{parse_assignment, parse_finite};
use crate::settings::{Method, Preset, Settings};

/// How many of the best trade-offs are printed.
const SHOWN_TRADE_OFFS: usize = 10;

#[derive(clap::Args)]
pub(super) struct Tune {
    #[arg(required = true, value_name = "FILE|FOLDER|PROJECT")]
    pub paths: Vec<PathBuf>,
    /// The preset to write.
    #[arg(
        short,
        long,
        value_name = "PRESET.toml",
        required_unless_present = "sweep",
        conflicts_with = "sweep"
    )]
    output: Option<PathBuf>,
    /// runtime or article-runtime.
    #[arg(long, default_value_t = Method::Runtime)]
    method: Method,
    /// Something that the game does to every clip, such as game.turn=30,game.frame_rate=30, or `none`.
    /// May be repeated. By default: as it is, root at 0.75, root at 1.25, and wandering.
    #[arg(long, value_name = "KEY=VALUE,...|none", value_parser = parse_condition)]
    condition: Vec<Condition>,
    /// Clips that only the result is scored on; by default, every fourth input.
    #[arg(long, value_name = "FILE|FOLDER", num_args = 1..)]
    pub hold_out: Vec<PathBuf>,
    /// How many sets of parameters to try.
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    trials: u32,
    /// The same seed gives the same preset.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many cm/s of sole slide one cm of damage to the pose is worth.
    #[arg(long, value_name = "W", default_value_t = 1.0, value_parser = parse_finite)]
    damage_weight: f32,
    /// In place of a search, take one setting across its range.
    #[arg(long, value_name = "KEY")]
    sweep: Option<String>,
    /// Also write every trial to a CSV file.
    #[arg(long, value_name = "F")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    batch: Batch,
}

fn parse_condition(text: &str) -> Result<Condition, String> {
    let mut settings = Settings::default();
    let mut change = |text: &str| -> Result<(String, f32)> {
        let (key, value) = parse_assignment(text)?;
        let parameter = settings.parameter(&key)?;
        if !matches!(parameter.group(), "motion" | "game") {
            return Err(format!(
                "{} is not something that a game does; use a motion or game setting",
                parameter.key
            )
            .into());
        }
        settings.set_text(parameter.key, &value)?;
        Ok((parameter.key.to_owned(), settings.get(parameter.key).unwrap_or(parameter.default)))
    };
    let changes = text.split(',').filter(|_| text != "none").map(&mut change).collect::<Result<_>>();
    changes.map(Condition).map_err(|error| error.to_string())
}

impl Tune {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        if searched_keys(self.method).is_empty() && self.sweep.is_none() {
            return Err(
                format!("{} is not tuned: use --method runtime or article-runtime", self.method).into()
            );
        }
        self.guard_outputs()?;
        let preset_file =
            self.output.as_ref().map(|path| PendingFile::create(path, self.batch.force)).transpose()?;
        let csv_file =
            self.csv.as_ref().map(|path| PendingFile::create(path, self.batch.force)).transpose()?;
        self.batch.start_threads()?;
        let (subjects, held_out) = self.subjects()?;
        let suite = Suite::new(&subjects, &held_out, &self.conditions(&subjects))?;
        let start = subjects[0].settings();
        let (keys, trials) = match (&self.sweep, preset_file) {
            (Some(key), _) => self.sweep(key, &suite, &start, out)?,
            (None, preset_file) => {
                let search = self.search(start);
                let tuned = with_progress(|progress| search.run(&suite, progress))??;
                write_outcome(&search, &suite, &tuned, out)?;
                let preset =
                    Preset { settings: tuned.trials[tuned.best].settings, ..self.batch.options.preset()? };
                preset_file.map(|file| file.keep_with(preset.to_toml().as_bytes())).transpose()?;
                self.output
                    .iter()
                    .try_for_each(|path| writeln!(out, "\nWrote {}", one_line(path.display())))?;
                (search.keys, tuned.trials)
            }
        };
        if let Some(file) = csv_file {
            let header: Vec<&str> = FIGURES.into_iter().chain(keys.iter().copied()).collect();
            let rows =
                trials.iter().map(|trial| numbers(trial, &keys).map(|number| number.to_string()).collect());
            file.keep_with(&encode_csv(&header, rows)?)?;
        }
        Ok(Outcome::Success)
    }

    fn guard_outputs(&self) -> Result<()> {
        guard::differ(self.output.as_deref(), self.csv.as_deref())?;
        let inputs = inputs::expand(&[&self.paths[..], &self.hold_out].concat())?;
        for (output, written) in [(&self.output, Written::Preset), (&self.csv, Written::Report)] {
            if let Some(output) = output {
                self.batch.options.guard(output, written, inputs.iter().map(|input| &input.path))?;
            }
        }
        Ok(())
    }

    /// The clips to search, and those given to hold out. A file named as both is only held out.
    fn subjects(&self) -> Result<(Vec<Subject>, Vec<Subject>)> {
        let (mut searched, held_out) = (inputs::expand(&self.paths)?, inputs::expand(&self.hold_out)?);
        let held: Vec<_> = held_out.iter().filter_map(|input| input.path.canonicalize().ok()).collect();
        searched.retain(|input| !input.path.canonicalize().is_ok_and(|path| held.contains(&path)));
        let open = |inputs: &[inputs::Input]| -> Result<Vec<Subject>> {
            let mut subjects = Vec::new();
            for input in inputs {
                self.batch.options.refuse_all_actors()?;
                if let Some(pipeline) = self.batch.options.open_input(input)? {
                    pipeline.require_motion()?;
                    subjects.extend(Subject::each_of(&pipeline));
                }
            }
            Ok(subjects)
        };
        Ok((open(&searched)?, open(&held_out)?))
    }

    /// Whoever sets a condition with `--root-scale` or `--set` gets just that one.
    fn conditions(&self, subjects: &[Subject]) -> Vec<Condition> {
        let is_provoked = |subject: &Subject| {
            subject.settings().motion.root_scale != 1.0 || subject.settings().game.is_active()
        };
        match &self.condition[..] {
            [] if subjects.iter().any(is_provoked) => vec![Condition::default()],
            [] => Condition::usual(),
            given => given.to_vec(),
        }
    }

    /// What `--set` gives is not searched.
    fn search(&self, start: Settings) -> Search {
        let mut search = Search::new(self.method, start);
        let given: Vec<_> =
            self.batch.options.set.iter().filter_map(|(key, _)| start.parameter(key).ok()).collect();
        search.keys.retain(|key| given.iter().all(|parameter| parameter.key != *key));
        (search.trials, search.seed, search.damage_weight) =
            (self.trials as usize, self.seed, self.damage_weight);
        search
    }

    fn sweep(
        &self,
        key: &str,
        suite: &Suite,
        start: &Settings,
        out: &mut dyn Write,
    ) -> Result<(Vec<&'static str>, Vec<Trial>)> {
        let parameter = start.parameter(key)?;
        if Method::None.uses(parameter.group()) || !self.method.uses(parameter.group()) {
            return Err(format!("{} is not a setting of --method {}", parameter.key, self.method).into());
        }
        let takes = suite.all_clips();
        let trials = with_progress(|progress| sweep(&takes, self.method, start, &parameter, progress))??;
        write_trials(trials.iter().map(|trial| ("", trial)), &[parameter.key], out)?;
        Ok((vec![parameter.key], trials))
    }
}

const FIGURES: [&str; 5] = ["sole_slide", "slide", "damage", "toe_pop", "knee_pop"];

fn figures(score: &Score) -> [f32; FIGURES.len()] {
    [score.sole_slide, score.slide, score.damage, score.toe_pop, score.knee_pop]
}

fn numbers<'a>(trial: &'a Trial, keys: &'a [&str]) -> impl Iterator<Item = f32> + 'a {
    figures(&trial.score).into_iter().chain(keys.iter().filter_map(|key| trial.settings.get(key)))
}

fn write_trials<'a>(
    trials: impl Iterator<Item = (&'a str, &'a Trial)>,
    keys: &[&str],
    out: &mut dyn Write,
) -> std::io::Result<()> {
    let titles: Vec<&str> =
        FIGURES.into_iter().chain(keys.iter().filter_map(|key| key.rsplit('.').next())).collect();
    writeln!(
        out,
        "{:8}{}",
        "",
        titles.iter().map(|title| format!("{title:>8}  ")).collect::<String>().trim_end()
    )?;
    for (label, trial) in trials {
        let cells = numbers(trial, keys)
            .zip(&titles)
            .map(|(number, title)| format!("{number:>0$.3}  ", title.len().max(8)));
        writeln!(out, "{label:8}{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

fn write_outcome(search: &Search, suite: &Suite, tuned: &Tuned, out: &mut dyn Write) -> std::io::Result<()> {
    let (method, count, takes) = (search.method, tuned.trials.len(), suite.searched.len());
    writeln!(
        out,
        "{method}: {count} trials on {takes} takes. Figures are in cm/s, cm and degrees for a 0.83 m leg;"
    )?;
    writeln!(out, "settings are for a {:.2} m leg. The best trade-offs:\n", search.start.leg_length)?;
    let stride = tuned.front.len().div_ceil(SHOWN_TRADE_OFFS).max(1);
    let shown =
        tuned.front.iter().enumerate().filter(|&(place, &trial)| place % stride == 0 || trial == tuned.best);
    let rows =
        shown.map(|(_, &trial)| (if trial == tuned.best { "chosen" } else { "" }, &tuned.trials[trial]));
    write_trials([("start", &tuned.trials[0])].into_iter().chain(rows), &search.keys, out)?;

    writeln!(out, "\nHeld out of the search, {}:\n", suite.held_out_note)?;
    let held_out = tuned.held_out.map(|score| Trial { settings: search.start, score });
    write_trials(["start", "chosen"].into_iter().zip(&held_out), &[], out)
}
