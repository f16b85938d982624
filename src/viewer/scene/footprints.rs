//! Marks where each foot landed, smeared red as far as it then slid.

use glam::{Vec2, Vec3};

use super::{Color, Overlay, Pen, ground};
use crate::base::math::{horizontal, smoothstep};
use crate::contact::Floor;
use crate::measure::ContactSlip;
use crate::pipeline::bake::Bake;

/// Seconds that a footprint stays after the foot has left it.
const LIFETIME: f32 = 4.0;
/// Half of a shoe's outline from heel to tip, in metres on a person: across it, and ahead of the ball.
const OUTLINE: [(f32, f32); 9] = [
    (0.012, -0.192),
    (0.031, -0.18),
    (0.04, -0.152),
    (0.039, -0.1),
    (0.051, -0.03),
    (0.054, 0.008),
    (0.047, 0.042),
    (0.032, 0.066),
    (0.012, 0.077),
];

/// One contact, as it lies on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The contact and its slip, in the clip's own frames and first pass.
    pub contact: ContactSlip,
    /// The ground under the toe as it landed, in the pass that is on show.
    pub ball: Vec3,
    /// From there to where the toe has slid so far.
    slid: Vec3,
    /// Unit vectors: from heel to toe, and out of the ground.
    ahead: Vec3,
    up: Vec3,
    /// How much [`OUTLINE`] is stretched: across, behind the ball and ahead of it.
    stretch: Vec3,
    scale: f32,
    opacity: f32,
}

impl Footprint {
    /// The middle of the sole.
    pub fn center(&self) -> Vec3 {
        self.ball - self.ahead * 0.06 * self.stretch.y
    }

    pub(super) fn draw(&self, overlay: &mut Overlay) {
        let mirrored = OUTLINE.iter().rev().map(|&(across, ahead)| Vec2::new(-across, ahead));
        let outline = OUTLINE.into_iter().map(Vec2::from).chain(mirrored);
        let place = |point: Vec2| {
            let along = point.y * if point.y < 0.0 { self.stretch.y } else { self.stretch.z };
            self.ball + self.up.cross(self.ahead) * point.x * self.stretch.x + self.ahead * along
        };
        let points: Vec<Vec3> = outline.map(place).collect();
        let hue = Color::of_leg(self.contact.leg).faded(self.opacity);
        self.draw_smear(&points, overlay);
        overlay.fill(&points, hue.faded(0.6));
        overlay.outline(&points, Pen::new(hue, 1.5).behind_meshes(0.0));
    }

    /// Each edge of `outline` that leads the slide sweeps a strip, and together they make the smear.
    fn draw_smear(&self, outline: &[Vec3], overlay: &mut Overlay) {
        let red =
            Color::SLIDING.faded(self.opacity * smoothstep(0.004, 0.015, self.slid.length() / self.scale));
        let pen = Pen::new(red, 1.5).behind_meshes(0.0);
        let edge = |index: usize| [index, index + 1].map(|corner| outline[corner % outline.len()]);
        let leads = |[from, to]: [Vec3; 2]| (from - to).cross(Vec3::Y).dot(self.slid) > 0.0;
        for index in (0..outline.len()).filter(|_| red.0[3] > 0) {
            let [from, to] = edge(index);
            if leads([from, to]) {
                overlay.fill(&[from, to, to + self.slid, from + self.slid], red.faded(0.7));
                overlay.line(from + self.slid, to + self.slid, pen);
            }
            if leads([from, to]) != leads(edge(index + 1)) {
                overlay.line(to, to + self.slid, pen);
            }
        }
    }
}

/// A bake's contacts for each leg, in order of time.
#[derive(Debug)]
pub(super) struct Footprints(Vec<Vec<ContactSlip>>);

impl Footprints {
    pub fn new(bake: &Bake) -> Self {
        let mut legs = vec![Vec::new(); bake.tracks.legs.len()];
        for &contact in &bake.metrics.contacts {
            legs[contact.leg].push(contact);
        }
        legs.iter_mut().for_each(|contacts| contacts.sort_by_key(|contact| contact.start));
        Self(legs)
    }

    /// The contacts of `leg` that overlap a span of playback positions, each with the frames that
    /// its pass of a loop adds.
    fn within(&self, bake: &Bake, leg: usize, [from, to]: [f64; 2]) -> Vec<(ContactSlip, f64)> {
        let period = bake.tracks.cycle.map(|cycle| cycle.period as f64);
        let passes =
            period.map_or(0..=0, |period| (from / period).floor() as i64 - 1..=(to / period).floor() as i64);
        let contacts = self.0.get(leg).map_or(&[][..], Vec::as_slice);
        let in_pass = |pass: i64| {
            let offset = pass as f64 * period.unwrap_or(0.0);
            let first = contacts.partition_point(|contact| contact.end as f64 + offset < from);
            let begun =
                contacts[first..].iter().take_while(move |contact| contact.start as f64 + offset <= to);
            begun.map(move |&contact| (contact, offset))
        };
        passes.flat_map(in_pass).collect()
    }

    /// The playback position in the middle of the contact of `leg` that is nearest to `frame`.
    pub fn nearest_middle(&self, bake: &Bake, leg: usize, frame: f64) -> Option<f64> {
        let reach = 2.0 * bake.clip.fps();
        let spans = self.within(bake, leg, [frame - reach, frame + reach]).into_iter();
        let spans =
            spans.map(|(contact, offset)| (contact.start as f64 + offset, contact.end as f64 + offset));
        let gap = |&(start, end): &(f64, f64)| (start - frame).max(frame - end);
        spans.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|(start, end)| start.midpoint(end))
    }

    pub fn recent(&self, bake: &Bake, frame: f64, floor: Floor) -> Vec<Footprint> {
        // A loop that stays in place would stack its passes on one spot.
        let stays =
            bake.tracks.cycle.filter(|cycle| cycle.travel.length() < 0.05 * bake.take.character.scale());
        let lifetime = if stays.is_some() { 0.0 } else { f64::from(LIFETIME) * bake.clip.fps() };
        let contacts = (0..self.0.len()).flat_map(|leg| self.within(bake, leg, [frame - lifetime, frame]));
        contacts.map(|(contact, offset)| footprint(bake, contact, offset, frame, floor)).collect()
    }
}

fn footprint(bake: &Bake, contact: ContactSlip, offset: f64, frame: f64, floor: Floor) -> Footprint {
    let (track, foot, scale) =
        (&bake.tracks.legs[contact.leg], &bake.take.character.feet[contact.leg], bake.take.character.scale());
    let toe = |frame: f64| bake.tracks.continued(frame as isize, |frame| track[frame].toe);
    let (start, end) = (contact.start as f64 + offset, contact.end as f64 + offset);
    // The heel is still down early in a contact.
    let flat = &track[bake.take.wrap(start + 0.2 * (end - start)).0 as usize];
    let ahead = horizontal(flat.sole_forward).normalize_or(Vec3::Z);
    let length = (horizontal(flat.toe - flat.heel).length() + foot.heel_overhang).max(0.12 * scale);
    let sole = toe(start.midpoint(end)).y - foot.toe_height;
    let (ball, up) = ground::surface(bake, floor, toe(start).with_y(sole));
    let age = (frame - end) as f32 * bake.tracks.frame_time;
    Footprint {
        contact,
        ball,
        slid: horizontal(toe(frame.floor().min(end)) - toe(start)).reject_from_normalized(up),
        ahead: ahead.reject_from_normalized(up).normalize(),
        up,
        stretch: Vec3::new(
            scale.max(length / 0.24),
            length / 0.185,
            scale.max(flat.toe.distance(flat.toe_end) / 0.07),
        ),
        scale,
        opacity: 1.0 - smoothstep(0.6 * LIFETIME, LIFETIME, age),
    }
}
