//! `footlock.com`, which runs the `footlock.exe` beside it and waits.
//!
//! A shell does not wait for a program that has no console of its own, so it would lose the exit code.
//! It prefers `.com` to `.exe`, so typing `footlock` runs this one.

use std::process::Command;

const FAILURE: i32 = 2;

fn run() -> std::io::Result<i32> {
    // Ctrl+C reaches both programs, and the prompt must not return before the other has tidied up.
    _ = ctrlc::set_handler(|| {});
    let program = std::env::current_exe()?.with_file_name("footlock.exe");
    Ok(Command::new(program).args(std::env::args_os().skip(1)).status()?.code().unwrap_or(FAILURE))
}

fn main() {
    std::process::exit(run().unwrap_or_else(|error| {
        eprintln!("error: footlock.exe must be beside footlock.com, and could not be started: {error}");
        FAILURE
    }));
}
