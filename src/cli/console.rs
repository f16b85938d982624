//! Standard output and error. Everything that a command prints goes through here.

use std::io::{self, Write};
use std::sync::LazyLock;

use indicatif::ProgressBar;

/// It shows only during a batch, and only on a terminal.
pub(super) static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// Prints control characters as text, since a name from a file could otherwise command the terminal.
pub(super) struct Console<W>(pub W);

impl<W: Write> Write for Console<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut shown = String::with_capacity(bytes.len());
        for letter in String::from_utf8_lossy(bytes).chars() {
            if letter.is_control() && !matches!(letter, '\n' | '\t') {
                // Spelt as in JSON, which so stays valid.
                shown += &format!("\\u{:04x}", u32::from(letter));
            } else {
                shown.push(letter);
            }
        }
        unless_closed(self.0.write_all(shown.as_bytes()))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

/// A reader such as `head` has seen enough. The work goes on, and ends with the exit code that it earns.
fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Prints a line to standard error, clear of the progress bar.
pub(super) fn notify(line: impl std::fmt::Display) {
    printing(|| notify_now(line));
}

/// Like [`notify`], without waiting for the bar, which a write to a full pipe may be holding.
pub(super) fn notify_now(line: impl std::fmt::Display) {
    // With standard error gone, there is nowhere to say so.
    _ = Console(io::stderr()).write_all(format!("{line}\n").as_bytes());
}

/// Runs `print` clear of the progress bar.
pub(super) fn printing<T>(print: impl FnOnce() -> T) -> T {
    BAR.suspend(print)
}

/// Four decimals, which print without the noise of single precision.
pub(super) fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}
