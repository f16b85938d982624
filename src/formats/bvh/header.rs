//! Everything above the rows: the hierarchy, the frame count and the frame time.

use std::ops::Range;

use glam::Vec3;

use super::channels::{Channel, Channels, Part};
use super::text::{is_in_range, is_space, not_a_number, number, quoted, syntax_error};
use crate::anim::{Joint, Skeleton};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;
use crate::math::Transform;
use crate::warning::{Warning, WarningKind};

/// From 10,000 frames a second to one a minute.
const FRAME_TIMES: std::ops::RangeInclusive<f64> = 1e-4..=60.0;
/// No motion is sampled with more seconds than this between frames.
const LONGEST_LIKELY_FRAME: f64 = 1.0;
/// A rate this close to a whole number, as a share of it, is that number: 29.97 is, and 33.3 is not.
const WHOLE_RATE_SHARE: f64 = 0.005;

pub(super) struct Header {
    /// With each joint at its `OFFSET`.
    pub(super) skeleton: Skeleton,
    pub(super) channels: Vec<Channels>,
    pub(super) hierarchy_end: usize,
    pub(super) declared_frames: usize,
    pub(super) frame_time: f64,
    /// The rows start where this ends.
    pub(super) frame_time_text: Range<usize>,
}

impl Header {
    /// How many values make a row.
    pub(super) fn columns(&self) -> usize {
        self.channels.iter().map(|channels| channels.0.len()).sum()
    }
}

pub(super) fn parse(
    text: &[u8],
    given_frame_time: Option<f64>,
    warnings: &mut Vec<Warning>,
) -> Result<Header> {
    let mut cursor = Cursor { text, word: 0..0 };
    cursor.expect("HIERARCHY")?;
    let (skeleton, channels) = parse_hierarchy(&mut cursor)?;
    let hierarchy_end = cursor.word.start;
    if str::from_utf8(&text[..hierarchy_end]).is_err() {
        warnings.push(WarningKind::Irregular.warn("some names are not UTF-8, but in an older encoding such as Shift JIS, and show as �; a BVH export keeps them as they are"));
    }

    cursor.expect("Frames")?;
    let declared_frames = cursor.count()?;
    limits::FRAMES.check(declared_frames)?;
    limits::JOINT_FRAMES.check(declared_frames.saturating_mul(channels.len()))?;
    cursor.expect("Frame")?;
    cursor.expect("Time")?;
    let stated = cursor.number()?;
    let frame_time = given_frame_time.unwrap_or(stated);
    if !FRAME_TIMES.contains(&frame_time) {
        let (least, most) = FRAME_TIMES.into_inner();
        let hint = what_was_meant(frame_time).map_or(" (--fps overrules it)".into(), |rate| {
            format!("; {rate} frames a second was probably meant (--fps {rate})")
        });
        return Err(cursor
            .error(format!("the frame time is {frame_time}, and must be {least} to {most} seconds{hint}")));
    }
    if let Some(rate) = what_was_meant(frame_time) {
        let message = format!(
            "the frame time is {frame_time} seconds, where {rate} frames a second was probably meant"
        );
        warnings.push(WarningKind::FrameRate(Some(rate)).warn(message));
    }
    Ok(Header {
        skeleton,
        channels,
        hierarchy_end,
        declared_frames,
        frame_time,
        frame_time_text: cursor.word,
    })
}

/// Writers put the rate, or milliseconds, where the seconds of one frame belong.
fn what_was_meant(frame_time: f64) -> Option<f64> {
    let is_whole = |rate: f64| (rate / rate.round() - 1.0).abs() < WHOLE_RATE_SHARE;
    let from_milliseconds = 1e3 / frame_time;
    let rate = if !is_whole(frame_time) && is_whole(from_milliseconds) {
        from_milliseconds.round()
    } else {
        frame_time
    };
    (frame_time > LONGEST_LIKELY_FRAME).then_some(rate)
}

fn moving_joints(channels: &[Channels]) -> usize {
    channels.iter().filter(|channels| !channels.0.is_empty()).count()
}

/// Reads up to and including the `MOTION` keyword.
fn parse_hierarchy(cursor: &mut Cursor) -> Result<(Skeleton, Vec<Channels>)> {
    let (mut joints, mut channels) = (Vec::<Joint>::new(), Vec::<Channels>::new());
    let mut open: Vec<usize> = Vec::new();
    loop {
        let word = cursor.next("MOTION")?;
        let joint = match (word.to_ascii_uppercase().as_slice(), open.last().copied()) {
            (b"ROOT", None) => Joint::new(cursor.name(joints.len()), None, Transform::IDENTITY),
            (b"JOINT", parent @ Some(_)) => {
                Joint::new(cursor.name(joints.len()), parent, Transform::IDENTITY)
            }
            (b"END", Some(parent)) => {
                cursor.name(joints.len());
                let name = format!("{}_End", joints[parent].name);
                Joint { is_named: false, ..Joint::new(name, Some(parent), Transform::IDENTITY) }
            }
            (b"OFFSET", Some(joint)) => {
                joints[joint].rest.translation = cursor.vector()?;
                continue;
            }
            // Rows follow the order of the CHANNELS lines, which must be that of the joints.
            (b"CHANNELS", Some(joint)) if channels[joint..].iter().all(|later| later.0.is_empty()) => {
                channels[joint] = parse_channels(cursor)?;
                joints[joint].can_translate = channels[joint].axes(Part::Position).count() == 3;
                continue;
            }
            (b"}", Some(_)) => {
                open.pop();
                continue;
            }
            (b"MOTION", None) if moving_joints(&channels) > 0 => return Ok((Skeleton { joints }, channels)),
            (b"MOTION", None) => return Err(cursor.error("no joint has any channels")),
            (b"MOTION", Some(joint)) => {
                return Err(cursor.error(format!("\"{}\" has no closing brace", joints[joint].name)));
            }
            (_, None) => return Err(cursor.unexpected("ROOT or MOTION")),
            (_, Some(_)) => return Err(cursor.unexpected("OFFSET, one CHANNELS, JOINT, End Site or }")),
        };
        cursor.expect("{")?;
        open.push(joints.len());
        joints.push(Joint { can_translate: false, ..joint });
        channels.push(Channels::default());
        limits::NESTING.check(open.len())?;
        limits::JOINTS.check(joints.len())?;
    }
}

fn parse_channels(cursor: &mut Cursor) -> Result<Channels> {
    let mut channels = Vec::new();
    for _ in 0..cursor.count()? {
        let channel = Channel::from_name(cursor.next("a channel")?).filter(|new| !channels.contains(new));
        channels.push(channel.ok_or_else(|| cursor.unexpected("another channel, such as Xrotation"))?);
    }
    Ok(Channels(channels))
}

struct Cursor<'a> {
    text: &'a [u8],
    /// The last word read.
    word: Range<usize>,
}

impl<'a> Cursor<'a> {
    /// The first place from `start` on whose byte does not pass `test`.
    fn skip(&self, start: usize, test: impl Fn(u8) -> bool) -> usize {
        start + self.text[start..].iter().take_while(|&&byte| test(byte)).count()
    }

    /// The next word or brace, past any comment lines. Colons count as space.
    fn next(&mut self, wanted: &str) -> Result<&'a [u8]> {
        let is_gap = |byte| is_space(byte) || byte == b':';
        let mut start = self.skip(self.word.end, is_gap);
        while self.text[start..].starts_with(b"#") || self.text[start..].starts_with(b"//") {
            start = self.skip(self.skip(start, |byte| !b"\r\n".contains(&byte)), is_gap);
        }
        if start == self.text.len() {
            return Err(self.error(format!("the file ends before {wanted}")));
        }
        let end = self.skip(start, |byte| !is_gap(byte) && !b"{}".contains(&byte));
        self.word = start..end.max(start + 1);
        Ok(&self.text[self.word.clone()])
    }

    /// The rest of the line up to any brace, since names may hold spaces.
    fn name(&mut self, index: usize) -> String {
        let start = self.word.end;
        let line = &self.text[start..];
        // In Shift JIS, GBK and Big5, the second byte of a letter can be that of a brace.
        let ends_letter =
            |at: usize| at > 0 && !line[at - 1].is_ascii() && str::from_utf8(&line[..at]).is_err();
        let end =
            memchr::memchr3_iter(b'\r', b'\n', b'{', line).find(|&at| line[at] != b'{' || !ends_letter(at));
        self.word = start..start + end.unwrap_or(line.len());
        match String::from_utf8_lossy(&self.text[self.word.clone()]).trim() {
            "" => format!("joint {index}"),
            name => name.to_owned(),
        }
    }

    fn expect(&mut self, keyword: &str) -> Result<()> {
        let found = self.next(keyword)?.eq_ignore_ascii_case(keyword.as_bytes());
        if found { Ok(()) } else { Err(self.unexpected(keyword)) }
    }

    fn number(&mut self) -> Result<f64> {
        let word = self.next("a number")?;
        number(word).ok_or_else(|| self.error(not_a_number(word)))
    }

    fn vector(&mut self) -> Result<Vec3> {
        let mut length = || match self.number()? {
            length if is_in_range(length) => Ok(length as f32),
            _ => Err(self.error(not_a_number(&self.text[self.word.clone()]))),
        };
        Ok(Vec3::new(length()?, length()?, length()?))
    }

    fn count(&mut self) -> Result<usize> {
        let count = self.number()?;
        if count >= 0.0 && count.fract() == 0.0 {
            Ok(count as usize)
        } else {
            Err(self.unexpected("a count"))
        }
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        self.error(format!("expected {wanted}, found {}", quoted(&self.text[self.word.clone()])))
    }

    fn error(&self, message: impl Into<String>) -> Problem {
        syntax_error(self.text, self.word.start, message)
    }
}
