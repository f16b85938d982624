//! Marks where each heel and toe landed, smeared red as far as it then slid.

use glam::{Vec2, Vec3};

use super::stays::point_of;
use super::{Color, Overlay, Pen, Stay, ground};
use crate::anim::Part;
use crate::bake::Bake;
use crate::footing::Floor;
use crate::math::{horizontal, smoothstep};
use crate::rig::Sole;
use crate::settings::Method;

/// Seconds that a footprint stays after the foot has left it.
const LIFETIME_SECONDS: f32 = 4.0;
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
/// The same for the front of the shoe alone,
const FOREFOOT: [(f32, f32); 6] =
    [(0.028, -0.075), (0.046, -0.055), OUTLINE[5], OUTLINE[6], OUTLINE[7], OUTLINE[8]];
/// and for its heel alone, ahead of the point that the heel rolls about.
const HEEL: [(f32, f32); 5] = [(0.012, -0.032), (0.031, -0.02), (0.04, 0.008), (0.039, 0.045), (0.03, 0.055)];
/// The same for a hoof, a point or a paw on its toes.
const POINT: [(f32, f32); 4] = [(0.014, -0.035), (0.035, -0.014), (0.035, 0.014), (0.014, 0.035)];

/// How much of its colour a print keeps once its part has lifted.
const LIFTED_COLOR_SHARE: f32 = 0.35;

/// One contact of a heel or a toe, as it lies on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The contact and its slip, in the clip's own frames and first pass.
    pub contact: Stay,
    /// The ground under the part as it landed, in the pass that is on show.
    pub ball: Vec3,
    /// Whether the part is still down.
    pub is_down: bool,
    /// Where the animation has it, and its direction there, if a person has placed it.
    pub was: Option<(Vec3, Vec3)>,
    /// Half of its outline. A toe has the whole shoe's where heels have no contacts.
    half: &'static [(f32, f32)],
    /// From there to where the part has slid so far.
    slid: Vec3,
    /// Unit vectors: from heel to toe, and out of the ground.
    ahead: Vec3,
    up: Vec3,
    /// How much the outline is stretched: across, behind the part and ahead of it.
    stretch: Vec3,
    scale: f32,
    opacity: f32,
}

impl Footprint {
    /// Its middle.
    pub fn center(&self) -> Vec3 {
        let [back, front] =
            [self.half[0].1 * self.stretch.y, self.half[self.half.len() - 1].1 * self.stretch.z];
        self.ball + self.ahead * back.midpoint(front)
    }

    /// Its outline, were its part at `ball` and its tip toward `ahead`.
    fn outline(&self, ball: Vec3, ahead: Vec3) -> Vec<Vec3> {
        let mirrored = self.half.iter().rev().map(|&(across, ahead)| Vec2::new(-across, ahead));
        let outline = self.half.iter().copied().map(Vec2::from).chain(mirrored);
        let place = |point: Vec2| {
            let along = point.y * if point.y < 0.0 { self.stretch.y } else { self.stretch.z };
            ball + self.up.cross(ahead) * point.x * self.stretch.x + ahead * along
        };
        outline.map(place).collect()
    }

    pub(super) fn draw(&self, overlay: &mut Overlay) {
        if let Some((ball, ahead)) = self.was {
            let pen = Pen::new(Color::ORIGINAL.faded(self.opacity), 1.5).behind_meshes(0.6);
            overlay.outline(&self.outline(ball, ahead), pen);
            overlay.line(ball, self.ball, pen);
        }
        let points = self.outline(self.ball, self.ahead);
        let hue = Color::of_leg(self.contact.leg).faded(self.opacity);
        self.draw_smear(&points, overlay);
        overlay.fill(&points, hue.faded(if self.is_down { 0.9 } else { LIFTED_COLOR_SHARE }));
        // The shoe hides the print that it stands on, so that one's outline shows through.
        let (width, through) = if self.is_down { (2.0, 0.75) } else { (1.5, 0.0) };
        overlay.outline(&points, Pen::new(hue, width).behind_meshes(through));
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

/// A bake's contacts for each leg and each part of [`Part::SOLE`], in order of time.
#[derive(Debug)]
pub(super) struct Footprints(Vec<[Vec<Stay>; 2]>);

impl Footprints {
    pub fn new(bake: &Bake) -> Self {
        Self(
            (0..bake.tracks.legs.len())
                .map(|leg| Part::SOLE.map(|part| Stay::all(bake, leg, part)))
                .collect(),
        )
    }

    /// The contacts of `leg` that overlap a span of playback positions, each with the frames that
    /// its pass of a loop adds.
    fn within(&self, bake: &Bake, leg: usize, span: [f64; 2]) -> impl Iterator<Item = (Stay, f64)> {
        self.0.get(leg).into_iter().flatten().flat_map(move |contacts| Self::among(contacts, bake, span))
    }

    fn among(contacts: &[Stay], bake: &Bake, [from, to]: [f64; 2]) -> Vec<(Stay, f64)> {
        let period = bake.tracks.cycle.map(|cycle| cycle.period as f64);
        let passes =
            period.map_or(0..=0, |period| (from / period).floor() as i64 - 1..=(to / period).floor() as i64);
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
        let spans = self.within(bake, leg, [frame - reach, frame + reach]);
        let spans =
            spans.map(|(contact, offset)| (contact.start as f64 + offset, contact.end as f64 + offset));
        let gap = |&(start, end): &(f64, f64)| (start - frame).max(frame - end);
        spans.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|(start, end)| start.midpoint(end))
    }

    pub fn recent(&self, bake: &Bake, frame: f64, floor: Floor) -> Vec<Footprint> {
        // A loop that stays in place would stack its passes on one spot.
        let stays =
            bake.tracks.cycle.filter(|cycle| cycle.travel.length() < 0.05 * bake.take.character.scale());
        let lifetime = if stays.is_some() { 0.0 } else { f64::from(LIFETIME_SECONDS) * bake.clip.fps() };
        let contacts = (0..self.0.len()).flat_map(|leg| self.within(bake, leg, [frame - lifetime, frame]));
        contacts.map(|(contact, offset)| footprint(bake, contact, offset, frame, floor)).collect()
    }
}

fn footprint(bake: &Bake, contact: Stay, offset: f64, frame: f64, floor: Floor) -> Footprint {
    let (character, track) = (&bake.take.character, &bake.tracks.legs[contact.leg]);
    let (foot, sole, scale) =
        (&character.feet[contact.leg], Sole::all(character)[contact.leg], character.scale());
    let point = |frame: usize| point_of(contact.part, &sole, &track[frame]).unwrap_or(track[frame].toe);
    let place = |frame: f64| bake.tracks.continued(frame as isize, point);
    let (start, end) = (contact.start as f64 + offset, contact.end as f64 + offset);
    // The foot lies flat early in its toe's contact, and late in its heel's.
    let flat_share = if contact.part.is_toe() { 0.2 } else { 0.6 };
    let flat = &track[bake.take.wrap(start + flat_share * (end - start)).0 as usize];
    let ahead = horizontal(flat.sole_forward).normalize_or(Vec3::Z);
    let length = (horizontal(flat.toe - flat.ankle).length() + foot.heel_overhang).max(0.12 * scale);
    let (width, toes) = (scale.max(length / 0.24), scale.max(flat.toe.distance(flat.toe_end) / 0.07));
    let (half, stretch): (&[_], _) = match contact.part {
        Part::Toe if !foot.has_heel => (&POINT, Vec3::splat(scale)),
        Part::Toe if bake.take.footing.holds_soles() => (&FOREFOOT, Vec3::new(width, width, toes)),
        Part::Toe => (&OUTLINE, Vec3::new(width, length / 0.185, toes)),
        _ => (&HEEL, Vec3::splat(width)),
    };
    let (ball, up) = ground::surface(bake, floor, place(start).with_y(place(start.midpoint(end)).y));
    let (take, in_clip) = (&bake.take, |frame: f64| bake.take.wrap(frame).0 as usize);
    // A heel goes where the toe that is down with it was put.
    let toes =
        take.footing.contacts[Part::Toe].legs[contact.leg].iter().filter(|_| bake.method != Method::None);
    let toes = toes.skip(
        take.footing.contacts[Part::Toe].legs[contact.leg].partition_point(|toe| toe.end < contact.start),
    );
    let placed = toes.take(1).filter(|toe| toe.start <= contact.end + 1).find_map(|toe| {
        let style = take.style_of(Part::Toe, contact.leg, toe);
        (toe.landing.is_some() || style.turn != 0.0 || style.raise != 0.0).then_some(style)
    });
    let was = placed.map(|_| {
        let animated = &take.tracks.legs[contact.leg];
        let point = |at: usize| point_of(contact.part, &sole, &animated[at]).unwrap_or(animated[at].toe);
        let forward = animated[in_clip(start + flat_share * (end - start))].sole_forward;
        (
            take.tracks.continued(start as isize, point).with_y(ball.y),
            horizontal(forward).normalize_or(Vec3::Z),
        )
    });
    let raise = placed.map_or(0.0, |style| style.raise);
    let sole_height = place(start.midpoint(end)).y;
    let (ball, was) = match raise {
        0.0 => (ball, was),
        _ => (ball.with_y(sole_height), was.map(|(ball, ahead)| (ball.with_y(sole_height - raise), ahead))),
    };
    let age = (frame - end) as f32 * bake.tracks.frame_time;
    Footprint {
        contact,
        ball,
        is_down: frame.round() <= end,
        was,
        half,
        slid: horizontal(place(frame.floor().min(end)) - place(start)).reject_from_normalized(up),
        ahead: ahead.reject_from_normalized(up).normalize(),
        up,
        stretch,
        scale,
        opacity: 1.0 - smoothstep(0.6 * LIFETIME_SECONDS, LIFETIME_SECONDS, age),
    }
}
