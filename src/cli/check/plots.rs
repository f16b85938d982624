//! When a clip's heels and toes bear weight, and its footprints from above, as SVG.

use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};
use html_escape::encode_text;

use crate::anim::Part;
use crate::bake::{Bake, Take};
use crate::measure::SoleSlip;
use crate::rig::Sole;

const WIDTH: f32 = 740.0;
const FLOOR_HEIGHT: f32 = 150.0;
const MARGIN: f32 = 16.0;
/// Of one heel or toe.
const ROW_HEIGHT: usize = 11;
/// Of a foot: its two rows, and its flaws under them.
const LANE_HEIGHT: usize = 2 * ROW_HEIGHT + 7;
const LANE_START: f32 = 96.0;
/// Only the worst are drawn, so that an hour's take does not swell the page.
const MOST_CONTACTS: usize = 400;
const PATH_POINTS: usize = 200;
const TRAIL_POINTS: usize = 10;
/// Slips under this many cm leave no trail.
const VISIBLE_SLIP: f32 = 0.5;
/// The style sheet has a colour for this many legs.
const LEG_COLORS: usize = 8;

pub(super) struct Plots {
    pub(super) strip: String,
    pub(super) footprints: String,
}

impl Plots {
    pub(super) fn draw(bake: &Bake) -> Self {
        let (take, contacts) =
            (&*bake.source, &bake.report.sole_slips[..bake.report.sole_slips.len().min(MOST_CONTACTS)]);
        Self {
            strip: strip(bake, contacts),
            footprints: if contacts.is_empty() { String::new() } else { footprints(take, contacts) },
        }
    }
}

/// `shapes` in the colour of the contact's leg, with its figures as a tooltip.
fn labelled(take: &Take, contact: &SoleSlip, shapes: &str) -> String {
    let SoleSlip { leg, part, start, end, slip, .. } = contact;
    let foot = encode_text(&take.character.rig().legs[*leg].name);
    format!(
        "<g class=\"leg{}\"><title>{foot} {}, frames {start} to {end}: {slip:.2} cm</title>{shapes}</g>",
        leg % LEG_COLORS,
        part.name()
    )
}

fn strip(bake: &Bake, contacts: &[SoleSlip]) -> String {
    let take = &bake.source;
    let (legs, frames) = (&take.character.rig().legs, take.tracks.timeline().len);
    // What crosses a loop's seam goes on from the left.
    let bar = |class: &str, [start, end]: [usize; 2], top: usize, height: usize| -> String {
        let per_frame = (WIDTH - LANE_START) / frames as f32;
        let spans = [(start, (end + 1).min(frames)), (0, (end + 1).saturating_sub(frames))];
        let rect = |(from, to): (usize, usize)| {
            let (x, width) =
                (LANE_START + from as f32 * per_frame, ((to - from) as f32 * per_frame).max(1.0));
            format!(
                "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{top}\" width=\"{width:.1}\" height=\"{height}\"/>"
            )
        };
        spans.into_iter().filter(|(from, to)| from < to).map(rect).collect()
    };
    let top = |leg: usize, part: Part| leg * LANE_HEIGHT + usize::from(part.is_toe()) * ROW_HEIGHT;
    let lanes = (0..legs.len()).flat_map(|leg| Part::SOLE.map(|part| (leg, part))).map(|(leg, part)| {
        let label = format!(
            "<text y=\"{}\">{} {}</text>",
            top(leg, part) + 9,
            encode_text(&legs[leg].name),
            part.name()
        );
        label + &bar("lane", [0, frames - 1], top(leg, part), ROW_HEIGHT - 1)
    });
    let bars = contacts.iter().map(|it| {
        labelled(take, it, &bar("contact", [it.start, it.end], top(it.leg, it.part), ROW_HEIGHT - 1))
    });
    let flaws = bake.report.flaws.iter().take(MOST_CONTACTS).map(|flaw| {
        let line = bar("flaw", [flaw.start, flaw.end], top(flaw.leg.unwrap_or(0), Part::Toe) + ROW_HEIGHT, 3);
        format!("<g><title>{}</title>{line}</g>", encode_text(&bake.describe_flaw(flaw)))
    });
    let (shapes, bottom) =
        (lanes.chain(bars).chain(flaws).collect::<String>(), legs.len() * LANE_HEIGHT + 10);
    format!(
        "<svg viewBox=\"0 0 {WIDTH} {}\" role=\"img\" aria-label=\"Contacts\">{shapes}<text x=\"{LANE_START}\" y=\"{bottom}\">0</text>\
         <text x=\"{WIDTH}\" y=\"{bottom}\" text-anchor=\"end\">frame {}, {:.2} s</text></svg>",
        bottom + 3,
        frames - 1,
        (frames - 1) as f32 * take.tracks.frame_time,
    )
}

/// At most about `most` evenly spaced frames from `first` to `last`, both included.
fn thinned(first: usize, last: usize, most: usize) -> impl Iterator<Item = usize> {
    (first..last).step_by((last - first) / most + 1).chain([last])
}

fn footprints(take: &Take, contacts: &[SoleSlip]) -> String {
    let (tracks, soles) = (&take.tracks, Sole::all(&take.character));
    let path: Vec<Vec3> =
        thinned(0, tracks.frame_count() - 1, PATH_POINTS).map(|frame| tracks.pelvis[frame]).collect();
    let shapes = |contact: &SoleSlip| {
        let (poses, sole, is_toe) = (&tracks.legs[contact.leg], &soles[contact.leg], contact.part.is_toe());
        let point = |frame: usize| if is_toe { sole.ball(&poses[frame]) } else { sole.heel(&poses[frame]) };
        let place = |frame: usize| tracks.continued(frame as isize, point);
        let trail: Vec<Vec3> = thinned(contact.start, contact.end, TRAIL_POINTS).map(place).collect();
        let landed = &poses[contact.start];
        let front = if is_toe { sole.tip(landed) } else { sole.heel(landed).lerp(sole.ball(landed), 0.3) };
        ([point(contact.start), front], trail)
    };
    let shapes: Vec<_> = contacts.iter().map(shapes).collect();
    let points: Vec<Vec2> = path
        .iter()
        .chain(shapes.iter().flat_map(|(foot, trail)| foot.iter().chain(trail)))
        .map(|point| point.xz())
        .collect();
    let page_from_floor = fit(&points, 0.2 * take.character.scale());
    let per_metre = page_from_floor.x_axis.length();
    let line = |class: &str, points: &[Vec3]| {
        let places = points.iter().map(|point| page_from_floor.transform_point2(point.xz()));
        format!(
            "<polyline class=\"{class}\" points=\"{}\"/>",
            places.map(|place| format!("{:.1},{:.1} ", place.x, place.y)).collect::<String>()
        )
    };
    // The worst are drawn last, on top.
    let prints = contacts.iter().zip(&shapes).rev().map(|(contact, (foot, trail))| {
        let trail = if contact.slip >= VISIBLE_SLIP { line("trail", trail) } else { String::new() };
        labelled(take, contact, &(line("print", foot) + &trail))
    });
    let ruler = 10.0_f32.powf((0.3 * WIDTH / per_metre).log10().floor());
    format!(
        "<svg viewBox=\"0 0 {WIDTH} {}\" stroke-width=\"{:.1}\" role=\"img\" aria-label=\"Footprints\">{}{}\
         <path class=\"ruler\" stroke-width=\"1\" d=\"M1 {FLOOR_HEIGHT}h{:.1}\"/><text y=\"{}\">{} m</text></svg>",
        FLOOR_HEIGHT + 10.0,
        (0.08 * take.character.scale() * per_metre).max(2.0),
        line("path", &path),
        prints.collect::<String>(),
        ruler * per_metre,
        FLOOR_HEIGHT - 4.0,
        crate::cli::console::rounded(ruler),
    )
}

/// Fits `points` to the plot, with the furthest from the first to its right. They get at least
/// `room` metres around them.
fn fit(points: &[Vec2], room: f32) -> Affine2 {
    let furthest =
        points.iter().map(|&point| point - points[0]).max_by(|a, b| a.length().total_cmp(&b.length()));
    let turn = Affine2::from_angle(-furthest.unwrap_or(Vec2::X).to_angle());
    let turned = points.iter().map(|&point| turn.transform_point2(point));
    let (low, high) =
        turned.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
    let size = Vec2::new(WIDTH, FLOOR_HEIGHT);
    let scale = ((size - MARGIN) / (high - low + room)).min_element();
    Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, size / 2.0 - scale * low.midpoint(high))
        * turn
}
