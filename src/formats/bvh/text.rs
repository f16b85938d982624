//! Lines, words and numbers. These run once for each value of a file, so they avoid allocation.

use std::io::Write;
use std::ops::Range;

use crate::formats::bytes::{Bytes, PART_BYTES};
use crate::formats::error::Problem;
use crate::formats::limits;

/// Rows are read and written in parallel, this many at a time.
pub(super) const ROWS_PER_JOB: usize = 64;
/// Only so many values are held in memory as text.
const VALUES_PER_BATCH: usize = 1 << 20;
/// Decimals in every number that an export writes.
const DECIMALS: usize = 6;

/// An error at the byte `offset` of `text`.
pub(super) fn syntax_error(text: &[u8], offset: usize, message: impl Into<String>) -> Problem {
    Problem::Syntax { line: 1 + line_ends(text, offset), message: message.into() }
}

/// The same, for a text that is read a part at a time.
pub(super) fn error_at(text: &Bytes, offset: usize, message: impl Into<String>) -> Problem {
    // One byte more shows whether a carriage return has a line feed after it.
    let count = |start: usize| {
        let length = PART_BYTES.min(offset - start);
        Ok(line_ends(&text.within(start..start + length + 1).read()?, length))
    };
    match (0..offset).step_by(PART_BYTES).map(count).sum::<Result<usize, Problem>>() {
        Ok(ends) => Problem::Syntax { line: 1 + ends, message: message.into() },
        Err(problem) => problem,
    }
}

/// How many lines end in the first `length` bytes of `text`.
fn line_ends(text: &[u8], length: usize) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text[..length]);
    ends.filter(|&at| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n')).count()
}

/// Splits the frames of a clip of `columns` values a row into batches that are read or written together.
pub(super) fn batches(frames: usize, columns: usize) -> impl Iterator<Item = Range<usize>> {
    let rows = (VALUES_PER_BATCH / columns.max(1)).max(ROWS_PER_JOB);
    (0..frames).step_by(rows).map(move |first| first..frames.min(first + rows))
}

/// Whether a length or an angle is small enough to compute with.
#[inline]
pub(super) fn is_in_range(value: f64) -> bool {
    value.abs() <= limits::MAGNITUDE.most as f64
}

/// The start of `word`, fit for a message.
pub(super) fn quoted(word: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&word[..word.len().min(40)]))
}

/// The lines of `text` that are not blank.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text);
    ends.chain([text.len()])
        .scan(0, |next, end| Some(std::mem::replace(next, end + 1)..end))
        .filter(|line| !text[line.clone()].iter().all(|&byte| is_space(byte)))
}

/// Space, tabs and line ends, and the control bytes that old tools pad a file with.
#[inline]
pub(super) fn is_space(byte: u8) -> bool {
    byte <= b' '
}

#[inline]
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())
}

/// The finite number that `word` spells.
#[inline]
pub(super) fn number(word: &[u8]) -> Option<f64> {
    fast_float2::parse::<f64, _>(word).ok().filter(|value| (*value as f32).is_finite())
}

/// Takes the next word off `line`: its number, or the word itself if it is not one. This passes
/// over the text once, where [`words`] and [`number`] would twice.
#[inline]
pub(super) fn take_number<'a>(line: &mut &'a [u8]) -> Option<Result<f64, &'a [u8]>> {
    let rest = &line[line.iter().position(|&byte| !is_space(byte))?..];
    match fast_float2::parse_partial::<f64, _>(rest) {
        Ok((value, length)) if is_in_range(value) && rest.get(length).is_none_or(|&byte| is_space(byte)) => {
            *line = &rest[length..];
            Some(Ok(value))
        }
        _ => words(rest).next().map(Err),
    }
}

/// Why `word` is not a number, or not one in range.
pub(super) fn not_a_number(word: &[u8]) -> String {
    if number(word).is_some() {
        return format!(
            "{} is too large for a length or an angle; the limit is {}",
            quoted(word),
            limits::MAGNITUDE.most
        );
    }
    let hint =
        if word.contains(&b',') { " (BVH has decimal points, and spaces between numbers)" } else { "" };
    format!("expected a finite number, found {}{hint}", quoted(word))
}

/// Appends `value`, several times faster than `write!` would.
pub(super) fn push_number(out: &mut Vec<u8>, value: f64) {
    let millionths = value.abs() * 1e6 + 0.5;
    if !(0.0..1e18).contains(&millionths) {
        // Writing to a vector cannot fail.
        let _ = write!(out, "{value:.DECIMALS$}");
        return;
    }
    let mut rest = millionths as u64;
    if value < 0.0 && rest > 0 {
        out.push(b'-');
    }
    let mut digits = [b'0'; 20];
    let mut start = digits.len();
    while rest > 0 {
        start -= 1;
        digits[start] += (rest % 10) as u8;
        rest /= 10;
    }
    let point = digits.len() - DECIMALS;
    out.extend_from_slice(&digits[start.min(point - 1)..point]);
    out.push(b'.');
    out.extend_from_slice(&digits[point..]);
}

/// Appends a number of the source with its value exact, padded to the usual decimals.
#[inline]
pub(super) fn push_source_number(out: &mut Vec<u8>, word: &[u8]) {
    out.extend_from_slice(word);
    let decimals = word.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let head = &word[..word.len() - decimals];
    if head.ends_with(b".") {
        out.resize(out.len() + DECIMALS.saturating_sub(decimals), b'0');
    } else if matches!(head, b"" | b"-" | b"+") {
        out.extend_from_slice(b".000000");
    }
}
