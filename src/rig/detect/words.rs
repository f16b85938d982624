//! What a joint's name says about it, in the conventions of any common rig.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Pelvis,
    /// The pelvis, the thigh or a spacer between them, depending on the rig.
    Hip,
    Thigh,
    /// The thigh in some rigs and the shin in others.
    Leg,
    Shin,
    /// The ankle, or the ball where it hangs under an ankle.
    Foot,
    /// The ankle in a few rigs, but mostly a pivot under it.
    Heel,
    Toe,
    Head,
    Tail,
}

/// A word or two of a name that give its role. Earlier rows win: `LeftFootToe` is a toe.
const ROLES: &[(Role, &[&str])] = &[
    (Role::Toe, &["toe", "toes", "toebase", "ball", "つま先", "足先"]),
    (Role::Heel, &["heel"]),
    (Role::Foot, &["foot", "ankle", "talus", "足首"]),
    (Role::Shin, &["shin", "calf", "knee", "tibia", "lowerleg", "lowleg", "loleg", "leglower", "ひざ", "膝"]),
    (Role::Thigh, &["thigh", "femur", "upleg", "upperleg", "uprleg", "legupper"]),
    (Role::Leg, &["leg", "足"]),
    (Role::Pelvis, &["pelvis", "hips"]),
    (Role::Hip, &["hip"]),
    (Role::Head, &["head", "neck", "頭", "首"]),
    (Role::Tail, &["tail"]),
];
/// Bones that an animator or a constraint drives, beside the ones that deform.
const CONTROLS: &[&str] = &[
    "ik",
    "fk",
    "ctrl",
    "ctl",
    "control",
    "controller",
    "pole",
    "target",
    "mch",
    "tweak",
    "socket",
    "effector",
    "vis",
    "vb",
    "ＩＫ",
];
/// Bones that smooth the skin between the real joints.
const HELPERS: &[&str] = &["twist", "roll", "share", "helper", "corrective", "correctiveroot"];
const ENDS: &[&str] = &["end", "nub", "tip", "leaf", "site"];
const FRONTS: &[&str] = &["front", "fore"];
const SIDES: [(Side, &[&str]); 2] = [
    (Side::Left, &["left", "lft", "lf", "lt", "l", "左"]),
    (Side::Right, &["right", "rgt", "rt", "r", "右"]),
];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meaning {
    pub(super) side: Option<Side>,
    pub(super) role: Option<Role>,
    pub(super) is_front: bool,
    pub(crate) is_control: bool,
    pub(crate) is_helper: bool,
    pub(super) is_end: bool,
    /// Rigify marks the bones that carry the skin.
    pub(crate) is_deform: bool,
}

impl Meaning {
    pub(super) fn of(name: &str) -> Self {
        let (side, words) = sided_words(name, |word| ROLES.iter().any(|(_, list)| list.contains(&word)));
        let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        Self {
            side,
            role: ROLES.iter().find(|(_, list)| has(list)).map(|&(role, _)| role),
            is_front: has(FRONTS),
            is_control: has(CONTROLS),
            is_helper: has(HELPERS),
            is_end: has(ENDS),
            is_deform: has(&["def"]),
        }
    }
}

/// The side that `name` gives, and its other words, singly and in pairs. A side may be joined on to
/// any word that `is_role`.
pub(crate) fn sided_words(name: &str, is_role: impl Fn(&str) -> bool) -> (Option<Side>, Vec<String>) {
    let mut words = split(name.rsplit([':', '|']).next().unwrap_or(name));
    let side = take_side(&mut words, is_role);
    let pairs: Vec<String> = words.windows(2).map(<[String]>::concat).collect();
    words.extend(pairs);
    (side, words)
}

/// Lower-case words, broken at anything but a letter and at each change of case: `Bip01LToe0`
/// gives `bip`, `l` and `toe`.
fn split(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && !letters[index - 1].is_uppercase();
        let leads_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (follows_lower || leads_lower)) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Removes the side from `words`, whether it stands alone or is joined on, as in `lfemur`.
fn take_side(words: &mut Vec<String>, is_role: impl Fn(&str) -> bool) -> Option<Side> {
    let spellings =
        || SIDES.iter().flat_map(|&(side, list)| list.iter().map(move |&spelling| (side, spelling)));
    let alone = spellings().filter_map(|(side, spelling)| {
        Some((spelling.len(), words.iter().rposition(|word| word == spelling)?, side))
    });
    if let Some((_, index, side)) = alone.max_by_key(|&(length, index, _)| (length, index)) {
        words.remove(index);
        return Some(side);
    }
    words.iter_mut().filter(|word| !is_role(word)).find_map(|word| {
        let (side, rest) = spellings().find_map(|(side, spelling)| {
            let rest = word.strip_prefix(spelling).filter(|rest| is_role(rest));
            Some((side, rest.or(word.strip_suffix(spelling).filter(|rest| is_role(rest)))?.to_owned()))
        })?;
        *word = rest;
        Some(side)
    })
}
