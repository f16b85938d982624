//! Text that several panels show.

pub(super) fn centimetres(value: f32) -> String {
    format!("{value:.1} cm")
}

/// `text` with a capital first letter.
pub(super) fn sentence_case(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `text` with a capital first letter and a full stop.
pub(super) fn sentence(text: &str) -> String {
    format!("{}.", sentence_case(text.trim_end_matches('.')))
}

/// Such as "L" for "left", or "FL" for "front_left".
pub(super) fn initials(name: &str) -> String {
    name.split([' ', '_']).filter_map(|word| word.chars().next()).flat_map(char::to_uppercase).collect()
}
