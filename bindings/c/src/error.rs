//! Status codes and messages, and the checks that stand between C and Rust.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What became of a call. After any but the first, `footlock_last_error` says more.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum FootlockStatus {
    Ok = 0,
    /// A pointer is null, a count is wrong, or a value is none of those allowed.
    BadArgument = 1,
    /// The skeleton has no legs that can be used.
    BadRig = 2,
    /// A setting's key or value, or a preset, is wrong.
    BadSetting = 3,
    /// The lock refused the frame, and left the pose as it was.
    BadFrame = 4,
    /// A fault in footlock itself. Reset the lock.
    Panic = 5,
}

pub(crate) type Outcome<T = ()> = Result<T, FootlockStatus>;

const LONGEST_MESSAGE: usize = 511;

thread_local! {
    // A fixed buffer, so that not even a frame that fails allocates.
    static MESSAGE: Cell<[u8; LONGEST_MESSAGE + 1]> = const { Cell::new([0; LONGEST_MESSAGE + 1]) };
}

/// The message of this thread's last failed call, in UTF-8. It lasts until the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn footlock_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

impl FootlockStatus {
    /// Keeps `message` for the caller.
    pub(crate) fn because(self, message: impl Display) -> Self {
        let mut bytes = [0; LONGEST_MESSAGE + 1];
        // A message that does not fit is cut short, at a whole character.
        _ = write!(&mut bytes[..LONGEST_MESSAGE], "{message}");
        if let Err(cut) = str::from_utf8(&bytes) {
            bytes[cut.valid_up_to()] = 0;
        }
        MESSAGE.set(bytes);
        self
    }
}

/// Runs `work`, and lets no panic out.
pub(crate) fn guard(work: impl FnOnce() -> Outcome) -> FootlockStatus {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.err().unwrap_or(FootlockStatus::Ok),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            FootlockStatus::Panic.because(text.unwrap_or("footlock panicked"))
        }
    }
}

pub(crate) fn given<T>(pointed_at: Option<T>, name: &str) -> Outcome<T> {
    pointed_at.ok_or_else(|| FootlockStatus::BadArgument.because(format_args!("{name} is null")))
}

pub(crate) unsafe fn slice<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    given((!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count) }), name)
}

pub(crate) unsafe fn slice_mut<'a, T>(first: *mut T, count: usize, name: &str) -> Outcome<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    given((!first.is_null()).then(|| unsafe { std::slice::from_raw_parts_mut(first, count) }), name)
}

pub(crate) unsafe fn text<'a>(first: *const c_char, name: &str) -> Outcome<&'a str> {
    let text = given((!first.is_null()).then(|| unsafe { CStr::from_ptr(first) }), name)?;
    text.to_str().map_err(|_| FootlockStatus::BadArgument.because(format_args!("{name} is not UTF-8")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_error() -> &'static str {
        unsafe { text(footlock_last_error(), "") }.ok().unwrap()
    }

    #[test]
    fn a_panic_becomes_a_status() {
        assert!(matches!(guard(|| panic!("lost {}", last_error().len())), FootlockStatus::Panic));
        assert_eq!(last_error(), "lost 0");
    }

    #[test]
    fn a_long_message_is_cut_at_a_character() {
        FootlockStatus::BadRig.because("é".repeat(400));
        assert_eq!(last_error(), "é".repeat(255));
    }
}
