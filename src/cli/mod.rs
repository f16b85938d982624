//! The command line. Results go to standard output; progress and warnings to standard error.

mod batch;
mod check;
mod console;
mod contacts;

mod cycles;
mod fix;
mod gather;
mod guard;
mod info;
mod interrupt;
mod options;
mod outcome;
mod outputs;
#[cfg(feature = "viewer")]
mod render;
mod repairs;
mod replay;
mod settings;
mod steps;
mod summary;
mod trace;
mod tune;
mod wildcards;
#[cfg(feature = "viewer")]
mod window;
#[cfg(all(windows, feature = "windows-app"))]
mod windows_app;
mod write_demo;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::pipeline::Options;
use console::{Console, notify_error, one_line};
use outcome::{Outcome, Result};

/// See, measure and remove foot sliding in skeletal animation.
///
/// With no command, opens the window.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Files, folders or a project to open; with none, the bundled demo.
    paths: Vec<PathBuf>,
    /// Plays this many frames in the window, prints how fast it starts, draws and answers a slider, and closes.
    #[cfg(feature = "viewer")]
    #[arg(long, value_name = "FRAMES")]
    measure: Option<usize>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Show what was read from a file, and what was guessed.
    Info(info::Info),
    /// Measure how much clips slide.
    Check(check::Check),
    /// Write a clip's contacts as JSON or CSV.
    Contacts(contacts::Contacts),
    /// Write a clip's footstep events as JSON or CSV.
    Steps(steps::Steps),
    /// List the walks, runs and idles in a take that would make loops.
    Cycles(cycles::Cycles),
    /// Remove the sliding and write the result.
    Fix(fix::Fix),
    /// Draw a still or a video, with no window.
    #[cfg(feature = "viewer")]
    Render(render::Render),
    /// Search a runtime lock's settings over some clips, and write the best as a preset.
    Tune(tune::Tune),
    /// Write what a lock was given and what it did on each frame, to check a port against.
    Trace(trace::Trace),
    /// Write the demo's clips, its rough capture and its robot as files, to try the commands on.
    WriteDemo(write_demo::WriteDemo),
    /// List every key that --set and presets take.
    Settings,
    /// Print a completion script for a shell.
    Completions { shell: clap_complete::Shell },
}

impl Arguments {
    /// Ends the process if they are wrong, or ask for help.
    fn read() -> Self {
        let mut arguments = Self::try_parse().unwrap_or_else(|error| {
            // clap quotes what it refuses, so have it refuse a copy that is safe to print.
            let printable = std::env::args_os().map(|argument| one_line(argument.to_string_lossy()));
            Self::try_parse_from(printable).err().unwrap_or(error).exit()
        });
        match &mut arguments.command {
            Some(Command::Check(check)) => wildcards::expand(&mut check.paths),
            Some(Command::Contacts(contacts)) => wildcards::expand(&mut contacts.paths),
            Some(Command::Fix(fix)) => wildcards::expand(&mut fix.paths),
            Some(Command::Tune(tune)) => {
                [&mut tune.paths, &mut tune.hold_out].into_iter().for_each(wildcards::expand);
            }
            _ => wildcards::expand(&mut arguments.paths),
        }
        arguments
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    #[cfg(all(windows, feature = "windows-app"))]
    windows_app::join_console();
    let outcome = run(Arguments::read(), &mut Console(std::io::stdout())).unwrap_or_else(|error| {
        notify_error(error);
        Outcome::Failure
    });
    ExitCode::from(outcome as u8)
}

fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Outcome> {
    if arguments.command.is_some() {
        interrupt::stop_tidily();
    }
    match arguments.command {
        Some(Command::Info(info)) => info.run(out),
        Some(Command::Check(check)) => check.run(out),
        Some(Command::Contacts(contacts)) => contacts.run(out),
        Some(Command::Steps(steps)) => steps.run(out),
        Some(Command::Cycles(cycles)) => cycles.run(out),
        Some(Command::Fix(fix)) => fix.run(out),
        #[cfg(feature = "viewer")]
        Some(Command::Render(render)) => render.run(out),
        Some(Command::Tune(tune)) => tune.run(out),
        Some(Command::Trace(trace)) => trace.run(out),
        Some(Command::WriteDemo(demo)) => demo.run(out),
        Some(Command::Settings) => settings::list(out),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "footlock", &mut script);
            out.write_all(&script)?;
            Ok(Outcome::Success)
        }
        #[cfg(feature = "viewer")]
        None => {
            let Arguments { paths, options, measure, .. } = arguments;
            let window = || window::run(paths, &options, measure, &Arguments::command(), out);
            #[cfg(all(windows, feature = "windows-app"))]
            let window = || windows_app::with_failure_shown(window);
            window()
        }
        #[cfg(not(feature = "viewer"))]
        None => Err("this build has no window; see `footlock --help` for its commands".into()),
    }
}
