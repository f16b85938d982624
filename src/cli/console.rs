//! Standard output and error. Everything that a command prints goes through here.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use indicatif::ProgressBar;

/// It shows only during a batch, and only on a terminal.
pub(super) static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// Prints control characters as text, since a name from a file could otherwise command the terminal.
pub(super) struct Console<W>(pub W);

impl<W: Write> Write for Console<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let shown = escaped(&String::from_utf8_lossy(bytes), &['\n', '\t']);
        unless_closed(self.0.write_all(shown.as_bytes()))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

fn escaped(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && !kept.contains(&letter) {
            // Spelt as in JSON, which so stays valid.
            shown += &format!("\\u{:04x}", u32::from(letter));
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// `text` with its line breaks spelt out too, so that a name in it cannot pass for a line of ours.
pub(super) fn one_line(text: impl Display) -> String {
    escaped(&text.to_string(), &['\t'])
}

/// `writeln!` for a line that holds a name or a path.
macro_rules! write_line {
    ($out:expr, $($format:tt)+) => {
        writeln!($out, "{}", $crate::cli::console::one_line(format_args!($($format)+)))
    };
}
pub(super) use write_line;

/// A reader such as `head` has seen enough. The work goes on, and ends with the exit code that it earns.
fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    /// One of Windows's ways to say so, which Rust does not class as a broken pipe.
    const PIPE_NOT_CONNECTED: i32 = 233;
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(PIPE_NOT_CONNECTED) => Ok(()),
        written => written,
    }
}

/// Prints a line to standard error, clear of the progress bar.
pub(super) fn notify(line: impl Display) {
    printing(|| notify_now(one_line(line)));
}

/// An error may quote a file over several lines, which are indented under its first.
pub(super) fn notify_error(error: impl Display) {
    printing(|| notify_now(format!("error: {error}").trim_end().replace('\n', "\n  ")));
}

/// Like [`notify`], without waiting for the bar, which a write to a full pipe may be holding.
pub(super) fn notify_now(line: impl Display) {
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
