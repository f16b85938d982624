//! Being heard from a Windows program that has no console of its own.

use std::os::windows::io::AsRawHandle;
use std::panic::{AssertUnwindSafe, catch_unwind};

use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};

use super::{Outcome, Result};

/// Prints to the terminal that started the program, if one did.
pub(super) fn join_console() {
    // SAFETY: these calls take no pointers, and each handle goes back to the stream that it came from.
    unsafe {
        let inherited = [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(|stream| (stream, GetStdHandle(stream)));
        if AttachConsole(ATTACH_PARENT_PROCESS) != 0 {
            // Attaching can undo a redirection to a file or a pipe.
            for (stream, handle) in inherited.into_iter().filter(|(_, handle)| !handle.is_null()) {
                SetStdHandle(stream, handle);
            }
        }
    }
}

/// Runs the window, and shows a failure in a dialog where it could not be printed.
///
/// Commands never open one, since it would hold up a script that nobody watches.
pub(super) fn with_failure_shown(window: impl FnOnce() -> Result<Outcome>) -> Result<Outcome> {
    if !std::io::stderr().as_raw_handle().is_null() {
        return window();
    }
    let ended = catch_unwind(AssertUnwindSafe(window)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(format!("an internal error: {}", cause.unwrap_or("its cause is unknown")).into())
    });
    ended.inspect_err(|error| {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("footlock")
            .set_description(format!("footlock has to close.\n\n{error}"))
            .show();
    })
}
