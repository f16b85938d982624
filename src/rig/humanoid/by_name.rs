//! Arms, fingers and the head from names: a name finds one joint, and the hierarchy gives the rest.

use std::cmp::Reverse;

use crate::rig::{Body, Side, sided_words};
use crate::settings::Limb;

/// What a name says of a joint above the waist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    /// Between the wrist and a knuckle.
    Palm,
    Finger(Limb),
    Forearm,
    UpperArm,
    Hand,
    /// The upper arm in some rigs and the collarbone in others.
    Shoulder,
    /// The upper arm, unless every joint of the arm is called so.
    Arm,
    Head,
    Neck,
}

/// Earlier rows win: `LeftHandIndex1` is a finger.
const WORDS: &[(Word, &[&str])] = &[
    (Word::Finger(Limb::Thumb), &["thumb", "親指"]),
    (Word::Palm, &["palm", "metacarpal", "carpal", "meta", "inhand"]),
    (Word::Finger(Limb::Little), &["little", "pinky", "pinkie", "小指"]),
    (Word::Finger(Limb::Index), &["index", "人指", "人差指"]),
    (Word::Finger(Limb::Middle), &["middle", "mid", "中指"]),
    (Word::Finger(Limb::Ring), &["ring", "薬指"]),
    (Word::Forearm, &["forearm", "elbow", "lowerarm", "lowarm", "loarm", "armlower", "radius", "ひじ", "肘"]),
    (Word::UpperArm, &["upperarm", "uparm", "uprarm", "armupper", "humerus", "shldr", "bicep", "腕"]),
    (Word::Hand, &["hand", "wrist", "手首"]),
    (Word::Shoulder, &["shoulder"]),
    (Word::Arm, &["arm"]),
    (Word::Head, &["head", "頭"]),
    (Word::Neck, &["neck", "首"]),
];

/// A skeleton's names, understood.
pub(super) struct Names<'a> {
    body: &'a Body<'a>,
    meanings: Vec<(Option<Side>, Option<Word>)>,
}

impl<'a> Names<'a> {
    pub(super) fn new(body: &'a Body<'a>) -> Self {
        let meaning = |name: &str| {
            let (side, words) = sided_words(name, |word| WORDS.iter().any(|(_, list)| list.contains(&word)));
            let row = WORDS.iter().find(|(_, list)| words.iter().any(|word| list.contains(&word.as_str())));
            (side, row.map(|&(word, _)| word))
        };
        Self { body, meanings: body.skeleton.joints.iter().map(|joint| meaning(&joint.name)).collect() }
    }

    /// What a real joint is called; controls, helpers and tips are nothing.
    pub(super) fn word(&self, joint: usize) -> Option<Word> {
        self.meanings[joint].1.filter(|_| self.body.is_plain(joint))
    }

    fn is(&self, joint: usize, side: usize, word: Word) -> bool {
        self.word(joint) == Some(word) && self.meanings[joint].0 == Some([Side::Left, Side::Right][side])
    }

    /// Rigs with controls have several chains for each limb, and a file may hold several characters.
    /// The chain that moves the skin, on the body that has this `pelvis`, is wanted.
    fn rank(&self, joint: usize, pelvis: usize) -> impl Ord + use<> {
        let skeleton = self.body.skeleton;
        let shared = skeleton.lineage(pelvis).filter(|&above| skeleton.is_under(joint, above)).count();
        let moves_skin = self.body.is_skinned[joint];
        (moves_skin, shared, self.body.meanings[joint].is_deform, Reverse(joint))
    }

    /// The shoulder and the elbow of one side. A bone that is split into parts starts at its first.
    pub(super) fn shoulder_and_elbow(&self, side: usize, pelvis: usize) -> Option<[usize; 2]> {
        let above = |joint| self.body.skeleton.lineage(joint).skip(1);
        let topmost = |joint, word| above(joint).filter(|&above| self.is(above, side, word)).last();
        let elbows = self
            .body
            .bones()
            .filter(|&joint| self.is(joint, side, Word::Forearm) && topmost(joint, Word::Forearm).is_none());
        let arms = elbows.filter_map(|elbow| {
            let shoulder = (topmost(elbow, Word::UpperArm).or_else(|| topmost(elbow, Word::Arm)))
                .or_else(|| above(elbow).find(|&above| self.is(above, side, Word::Shoulder)))?;
            Some([shoulder, elbow])
        });
        arms.max_by_key(|&[_, elbow]| self.rank(elbow, pelvis))
    }

    /// The first hand under `elbow`, or else one that hangs from the root, as the hands of IK rigs do.
    pub(super) fn wrist(&self, side: usize, elbow: usize) -> Option<usize> {
        let is_hand = |&joint: &usize| self.is(joint, side, Word::Hand);
        let detached = || self.body.bones().filter(is_hand).find(|&joint| self.body.is_skinned[joint]);
        self.body.descendants(elbow).into_iter().find(is_hand).or_else(detached)
    }

    /// Where the palm starts on a forearm that carries its fingers with no hand between.
    pub(super) fn palm(&self, elbow: usize) -> Option<usize> {
        let knuckle = self.finger(Limb::Middle, elbow).or_else(|| self.finger(Limb::Index, elbow))?;
        let skeleton = self.body.skeleton;
        skeleton
            .lineage(knuckle)
            .take_while(|&joint| joint != elbow)
            .filter(|&joint| self.body.is_plain(joint))
            .last()
    }

    /// The first joint of `finger` under `joint`.
    pub(super) fn finger(&self, finger: Limb, joint: usize) -> Option<usize> {
        self.body.descendants(joint).into_iter().find(|&joint| self.word(joint) == Some(Word::Finger(finger)))
    }

    /// The first joint that is called a head.
    pub(super) fn head(&self, pelvis: usize) -> Option<usize> {
        let heads = self.body.bones().filter(|&joint| self.word(joint) == Some(Word::Head));
        heads.max_by_key(|&joint| self.rank(joint, pelvis))
    }
}
