//! The `footlock` command.

#![cfg_attr(feature = "windows-app", windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    footlock::cli::main()
}
