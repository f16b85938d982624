//! A clip's contacts over time, and its footprints from above, as SVG.

use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};
use html_escape::encode_text;

use crate::measure::ContactSlip;
use crate::pipeline::bake::Take;

const WIDTH: f32 = 740.0;
const FLOOR_HEIGHT: f32 = 150.0;
const MARGIN: f32 = 16.0;
const LANE_HEIGHT: usize = 15;
const LANE_START: f32 = 64.0;
/// Only the worst are drawn, so that an hour's take does not swell the page.
const MOST_CONTACTS: usize = 400;
const PATH_POINTS: usize = 200;
const TRAIL_POINTS: usize = 10;
/// Slips under this many cm leave no trail.
const VISIBLE_SLIP: f32 = 0.5;
/// The style sheet has a colour for this many legs.
const LEG_COLORS: usize = 4;

pub(super) struct Plots {
    pub(super) strip: String,
    pub(super) footprints: String,
}

impl Plots {
    /// `contacts` come worst first. Those that slip more than `limit` cm are flagged.
    pub(super) fn draw(take: &Take, contacts: &[ContactSlip], limit: Option<f32>) -> Self {
        let contacts = &contacts[..contacts.len().min(MOST_CONTACTS)];
        Self {
            strip: strip(take, contacts, limit),
            footprints: if contacts.is_empty() { String::new() } else { footprints(take, contacts) },
        }
    }
}

/// `shapes` in the colour of the contact's leg, with its figures as a tooltip.
fn labelled(take: &Take, contact: &ContactSlip, shapes: &str) -> String {
    let ContactSlip { leg, start, end, slip, .. } = contact;
    let foot = encode_text(&take.character.rig().legs[*leg].name);
    format!(
        "<g class=\"leg{}\"><title>{foot}, frames {start} to {end}: {slip:.2} cm</title>{shapes}</g>",
        leg % LEG_COLORS
    )
}

fn strip(take: &Take, contacts: &[ContactSlip], limit: Option<f32>) -> String {
    let (legs, frames) = (&take.character.rig().legs, take.tracks.timeline().len);
    let bar = |class: &str, leg: usize, from: usize, to: usize, height: usize| {
        let per_frame = (WIDTH - LANE_START) / frames as f32;
        let (x, width) = (LANE_START + from as f32 * per_frame, ((to - from) as f32 * per_frame).max(0.5));
        format!(
            "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{}\" width=\"{width:.1}\" height=\"{height}\"/>",
            leg * LANE_HEIGHT
        )
    };
    let lanes = legs.iter().enumerate().map(|(index, leg)| {
        let label = format!("<text y=\"{}\">{}</text>", index * LANE_HEIGHT + 10, encode_text(&leg.name));
        label + &bar("lane", index, 0, frames, LANE_HEIGHT - 3)
    });
    let bars = contacts.iter().map(|contact| {
        // One that crosses a loop's seam goes on from the left.
        let spans =
            [(contact.start, (contact.end + 1).min(frames)), (0, (contact.end + 1).saturating_sub(frames))];
        let is_over = limit.is_some_and(|limit| contact.slip > limit);
        let shapes = spans.into_iter().filter(|(from, to)| from < to).map(|(from, to)| {
            bar("contact", contact.leg, from, to, LANE_HEIGHT - 3)
                + &if is_over { bar("over", contact.leg, from, to, 4) } else { String::new() }
        });
        labelled(take, contact, &shapes.collect::<String>())
    });
    let (shapes, bottom) = (lanes.chain(bars).collect::<String>(), legs.len() * LANE_HEIGHT + 10);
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

fn footprints(take: &Take, contacts: &[ContactSlip]) -> String {
    let tracks = &take.tracks;
    let path: Vec<Vec3> =
        thinned(0, tracks.frame_count() - 1, PATH_POINTS).map(|frame| tracks.pelvis[frame]).collect();
    let shapes = |contact: &ContactSlip| {
        let poses = &tracks.legs[contact.leg];
        let toe = |frame: usize| tracks.continued(frame as isize, |frame| poses[frame].toe);
        let trail: Vec<Vec3> = thinned(contact.start, contact.end, TRAIL_POINTS).map(toe).collect();
        let landed = &poses[contact.start];
        ([landed.heel, landed.toe_end], trail)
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
