//! Legs from names: a name finds the foot, and the hierarchy around it gives the rest.

use std::cmp::Reverse;

use super::body::Body;
use super::words::{Role, Side};
use crate::rig::Leg;

/// A crowd has many feet of one name; the first few are enough to choose from.
const MOST_CANDIDATES: usize = 32;
/// A control sits within this share of the body's size of the joint that follows it.
const SAME_PLACE: f32 = 0.005;

/// The best leg of each side, hind before front.
pub(super) fn legs(body: &Body) -> Vec<Leg> {
    let mut legs: Vec<Leg> = Vec::new();
    for (is_front, side) in
        [(false, Side::Left), (false, Side::Right), (true, Side::Left), (true, Side::Right)]
    {
        let name = if is_front { format!("front_{}", side.name()) } else { side.name().to_owned() };
        let search = Search { body, side, is_front };
        let best = search.ankles().filter_map(|ankle| search.leg(&name, ankle)).filter_map(|leg| {
            // With several characters in a file, stay on the one that the first leg is from.
            let fork = body.fork_of(legs.iter().chain([&leg]))?;
            let closeness = if legs.is_empty() { 0 } else { body.skeleton.lineage(fork).count() };
            Some((rank(body, &leg, closeness), leg))
        });
        legs.extend(best.max_by_key(|(rank, _)| *rank).map(|(_, leg)| leg));
    }
    legs
}

/// A robot's hip and ankle are each a row of hinges that are named after their axes. The leg has them all.
pub(super) fn take_in_gimbals(body: &Body, leg: &mut Leg) {
    let is_motor = |joint: usize| {
        let name = body.skeleton.joints[joint].name.to_lowercase();
        (name.contains("hip") || name.contains("ank"))
            && ["pitch", "roll", "yaw"].iter().any(|axis| name.contains(axis))
    };
    let only_child =
        |joint: usize| <[usize; 1]>::try_from(&body.children[joint][..]).ok().map(|[child]| child);
    let is_row = |above: usize| is_motor(above) && only_child(above).is_some_and(is_motor);
    while let Some(above) = body.skeleton.joints[leg.hip].parent.filter(|&above| is_row(above)) {
        leg.hip = above;
    }
    while let Some(under) = only_child(leg.ankle).filter(|_| is_row(leg.ankle)) {
        leg.ankle = under;
        if leg.toe == Some(under) {
            leg.toe = leg.toe_end.take_if(|&mut tip| !body.is_tip(tip));
        }
    }
}

/// Rigs with controls have several chains for each leg. The one that moves the skin is wanted.
fn rank(body: &Body, leg: &Leg, closeness: usize) -> impl Ord + Copy + use<> {
    let is_attached = body.skeleton.is_under(leg.ankle, leg.knee);
    let is_foot = body.role(leg.ankle) == Some(Role::Foot);
    let is_deform = body.meanings[leg.ankle].is_deform;
    (body.is_skinned[leg.ankle], is_deform, is_attached, closeness, is_foot, Reverse(leg.ankle))
}

struct Search<'a> {
    body: &'a Body<'a>,
    side: Side,
    is_front: bool,
}

impl Search<'_> {
    fn has_role(&self, joint: usize, roles: &[Role]) -> bool {
        self.body.meanings[joint].side == Some(self.side)
            && self.body.role(joint).is_some_and(|role| roles.contains(&role))
    }

    fn named(&self, roles: &'static [Role]) -> impl Iterator<Item = usize> {
        (self.body.bones())
            .filter(move |&joint| {
                self.has_role(joint, roles) && self.body.meanings[joint].is_front == self.is_front
            })
            .take(MOST_CANDIDATES)
    }

    fn above(&self, joint: usize) -> impl Iterator<Item = usize> {
        self.body.skeleton.lineage(joint).skip(1)
    }

    /// Feet that do not hang under another foot, unless that is only their control.
    fn ankles(&self) -> impl Iterator<Item = usize> {
        const FEET: &[Role] = &[Role::Foot, Role::Heel];
        let body = self.body;
        let controls = move |above: usize, joint: usize| {
            body.is_skinned[joint]
                && !body.is_skinned[above]
                && body.distance(above, joint) < SAME_PLACE * body.size()
        };
        self.named(FEET).filter(move |&joint| {
            !self.above(joint).any(|above| self.has_role(above, FEET) && !controls(above, joint))
        })
    }

    fn leg(&self, name: &str, ankle: usize) -> Option<Leg> {
        let knee = self.segment_above(ankle, Role::Shin).or_else(|| self.detached_knee(ankle))?;
        let hip = self.body.real_hip(self.segment_above(knee, Role::Thigh)?, knee);
        let leg = Leg { name: name.to_owned(), hip, knee, ankle, toe: None, toe_end: None };
        self.body.can_bend(&leg).then(|| self.body.with_toe_end(Leg { toe: self.toe(&leg), ..leg }))
    }

    /// The top of the shin or thigh that ends at `joint`. One split into parts starts at its first.
    fn segment_above(&self, joint: usize, role: Role) -> Option<usize> {
        let vague: &[Role] = if role == Role::Shin { &[Role::Leg] } else { &[Role::Leg, Role::Hip] };
        let exact = self.above(joint).filter(|&above| self.has_role(above, &[role])).last();
        exact.or_else(|| self.above(joint).find(|&above| self.has_role(above, vague)))
    }

    /// The knee of a foot that hangs from the root, as the feet of IK rigs do.
    fn detached_knee(&self, ankle: usize) -> Option<usize> {
        let knees = self
            .named(&[Role::Shin, Role::Leg])
            .filter(|&knee| self.segment_above(knee, Role::Thigh).is_some());
        let family = |knee| self.above(ankle).position(|above| self.body.skeleton.is_under(knee, above));
        // A rigid part called "leg" may hang from the thigh, beside the shin.
        let doubts = |knee| {
            [self.body.deforms[knee], self.has_role(knee, &[Role::Shin]), self.body.is_skinned[knee]]
                .map(|sign| !sign)
        };
        knees.min_by_key(|&knee| (doubts(knee), family(knee).unwrap_or(usize::MAX)))
    }

    /// The first joint under the heel that is called a toe, or else the child that reaches furthest.
    fn toe(&self, leg: &Leg) -> Option<usize> {
        let body = self.body;
        let is_usable = |&joint: &usize| {
            let meaning = body.meanings[joint];
            !meaning.is_control
                && !meaning.is_helper
                && !body.is_tip(joint)
                && meaning.role != Some(Role::Heel)
                && body.is_apart(joint, leg.ankle, leg)
        };
        let mut under = body.descendants(leg.ankle).into_iter().filter(is_usable);
        under.find(|&joint| body.role(joint) == Some(Role::Toe)).or_else(|| {
            let children = body.children[leg.ankle].iter().copied().filter(is_usable);
            children.max_by(|&a, &b| body.distance(a, leg.ankle).total_cmp(&body.distance(b, leg.ankle)))
        })
    }
}
