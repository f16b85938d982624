//! The values of options, as people type them.

use crate::formats::ContactsAs;

/// In m/s.
pub(super) fn parse_speed(text: &str) -> Result<f32, String> {
    let speed = text.trim().to_lowercase().trim_end_matches("m/s").trim().parse().ok();
    speed
        .filter(|it: &f32| it.is_normal() && *it > 0.0)
        .ok_or_else(|| "expected a speed above zero, such as 1.8 or 1.8m/s".to_owned())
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

pub(crate) fn parse_name(text: &str) -> Result<String, &'static str> {
    let name = Some(text.trim()).filter(|name| !name.is_empty() && !name.contains(char::is_control));
    name.map(str::to_owned).ok_or("expected a name")
}
