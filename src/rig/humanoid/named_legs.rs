//! The legs of a bone map.

use crate::rig::Character;
use crate::settings::{BoneNames, LegNames, Limb, RigChoices, Role};

impl Character {
    /// `choices` with the pelvis and the leg joints that are `named`. This character supplies the others.
    ///
    /// Legs belong to the [`Character`], since the solvers use them too. Make it again with the result.
    pub(crate) fn choices_with(&self, named: &BoneNames, choices: &RigChoices) -> RigChoices {
        let name_of = |joint: usize| self.skeleton().joints[joint].name.clone();
        let leg = |side: usize| {
            let found = self.rig().legs.get(side);
            let joint = |limb, found: Option<usize>| match named.get(Role::on(side, limb)) {
                Some(name) => (!name.is_empty()).then(|| name.to_owned()),
                None => found.map(name_of),
            };
            let toe = joint(Limb::Toe, found.and_then(|leg| leg.toe));
            let keeps_foot =
                [Limb::Ankle, Limb::Toe].iter().all(|&limb| named.get(Role::on(side, limb)).is_none());
            Some(LegNames {
                name: ["left", "right"][side].to_owned(),
                hip: joint(Limb::Hip, found.map(|leg| leg.hip))?,
                knee: joint(Limb::Knee, found.map(|leg| leg.knee))?,
                ankle: joint(Limb::Ankle, found.map(|leg| leg.ankle))?,
                toe,
                toe_end: found.and_then(|leg| leg.toe_end).filter(|_| keeps_foot).map(name_of),
            })
        };
        let names_a_leg =
            (0..2).any(|side| Limb::LEG.iter().any(|&limb| named.get(Role::on(side, limb)).is_some()));
        let mut choices = choices.clone();
        if names_a_leg {
            choices.legs = (0..2).map(leg).collect::<Option<_>>().or(choices.legs);
        }
        choices.pelvis =
            named.get(Role::Pelvis).filter(|name| !name.is_empty()).map(str::to_owned).or(choices.pelvis);
        choices
    }
}
