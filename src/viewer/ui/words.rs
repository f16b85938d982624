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
    format!("{}{}", sentence_case(text), if text.ends_with(['.', '?']) { "" } else { "." })
}

/// Such as "Front left" for the leg "front_left".
pub(super) fn leg_title(name: &str) -> String {
    sentence_case(&name.replace('_', " "))
}

/// Such as "L" for "left", "FL" for "front_left", or "P3L" for "pair3_left".
pub(super) fn initials(name: &str) -> String {
    let letters = name.split([' ', '_']).flat_map(|word| word.chars().enumerate());
    letters
        .filter(|&(place, letter)| place == 0 || letter.is_numeric())
        .flat_map(|(_, letter)| letter.to_uppercase())
        .collect()
}

/// A joint's name, cut from the front until it `fits`. Names that share a prefix differ at their ends.
pub(super) fn shortened(name: &str, fits: impl Fn(&str) -> bool) -> String {
    let own = name.rsplit([':', '|']).next().unwrap_or(name);
    let own = own.strip_prefix("mixamorig").filter(|rest| !rest.is_empty()).unwrap_or(own);
    let ends = own.char_indices().skip(1).map(|(start, _)| format!("…{}", &own[start..]));
    [name.to_owned(), own.to_owned()].into_iter().chain(ends).find(|text| fits(text)).unwrap_or_default()
}

/// An error, with what the window offers in place of the flags that it names.
pub(super) fn without_flags(text: &str) -> String {
    const OFFERS: [(&str, &str); 6] = [
        ("choose one with --clip (`footlock info` lists them)", "choose one in the list"),
        ("choose one with --clip,", "export only the open clip,"),
        ("in a --preset, or pick them in the window", "in a preset, or pick them under Rig"),
        (" (--force replaces it)", ""),
        (" (--fps overrules it)", ""),
        ("; use --force to replace it", ""),
    ];
    let text = OFFERS.iter().fold(text.to_owned(), |text, (flag, own)| text.replace(flag, own));
    text.rsplit_once(" was probably meant (--fps ")
        .map_or(text.clone(), |(start, _)| format!("{start} was probably meant"))
}
