//! Ctrl+C, and being told to stop.

use super::console::{notify_now, one_line};
use crate::formats::unfinished;

/// What shells report for a process that Ctrl+C ended.
const INTERRUPTED: i32 = 130;

/// Has either end the process at once, whatever it is doing, with no half-written file left and the whole ones listed.
pub(super) fn stop_tidily() {
    unfinished::list_finished();
    // Without a handler, a signal still ends the process.
    _ = ctrlc::set_handler(|| stop(INTERRUPTED));
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        std::thread::spawn(move || signals.forever().for_each(|signal| stop(128 + signal)));
    }
}

fn stop(status: i32) {
    let written = unfinished::abandon_all();
    let list: String = written.iter().map(|path| format!("\n  {}", one_line(path.display()))).collect();
    notify_now(format_args!("\ninterrupted; files written: {}{list}", written.len()));
    std::process::exit(status);
}
