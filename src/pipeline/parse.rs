//! The values of options, as people type them.

use crate::formats::ContactsAs;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed {
    pub(crate) value: f64,
    /// Whether `m/s` was written after it.
    pub(crate) has_unit: bool,
}

pub(super) fn parse_speed(text: &str) -> Result<Speed, String> {
    let text = text.trim().to_lowercase();
    let number = text.strip_suffix("m/s");
    let value =
        number.unwrap_or(&text).trim().parse().ok().filter(|value: &f64| value.is_normal() && *value > 0.0);
    Ok(Speed {
        value: value.ok_or("expected a speed above zero, such as 1.8 or 1.8m/s")?,
        has_unit: number.is_some(),
    })
}

pub(crate) fn parse_finite(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| "expected a number such as 0.5".to_owned())
}

pub(super) fn parse_unit(text: &str) -> Result<f32, String> {
    match text.trim().to_lowercase().as_str() {
        "m" => Ok(1.0),
        "cm" => Ok(0.01),
        "mm" => Ok(0.001),
        "in" => Ok(0.0254),
        number => {
            parse_finite(number).map_err(|_| "expected m, cm, mm, in, or metres such as 0.056".to_owned())
        }
    }
}

pub(crate) fn parse_frames(text: &str) -> Result<[usize; 2], &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    ends.map(Into::into).ok_or("expected frames such as 10..90, or one frame")
}

pub(crate) fn parse_assignment(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as runtime.blend_in=0.1")?;
    Ok((key.to_owned(), value.to_owned()))
}

pub(super) fn parse_contacts_as(text: &str) -> Result<ContactsAs, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "curves" => Ok(ContactsAs::Curves),
        "events" => Ok(ContactsAs::Events),
        _ => Err("expected curves or events"),
    }
}
