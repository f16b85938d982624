//! Curves that cost the same to draw however long the clip is.

use egui::{Mesh, Pos2, Rangef, Shape, Stroke, pos2};

use super::axis::TimeAxis;

/// A value for each frame, with the extremes of every block of 2, 4, 8... frames.
#[derive(Clone, Debug, Default)]
pub(crate) struct Envelope {
    values: Vec<f32>,
    blocks: Vec<Vec<Rangef>>,
}

fn join(a: Rangef, b: Rangef) -> Rangef {
    Rangef::new(a.min.min(b.min), a.max.max(b.max))
}

/// Those of `points`, which run left to right, that a line needs to stay within a fifth of a point of all.
/// A software adapter pays for each piece of a line.
fn corners(points: impl Iterator<Item = Pos2>) -> Vec<Pos2> {
    const TOLERANCE: f32 = 0.2;
    let (mut kept, mut slopes) = (Vec::<Pos2>::new(), Rangef::EVERYTHING);
    for point in points {
        if let [.., from, _] = kept[..]
            && slopes.contains((point.y - from.y) / (point.x - from.x))
        {
            kept.pop();
        } else {
            slopes = Rangef::EVERYTHING;
        }
        if let Some(&from) = kept.last() {
            let step = point - from;
            slopes = slopes
                .intersection(Rangef::new((step.y - TOLERANCE) / step.x, (step.y + TOLERANCE) / step.x));
        }
        kept.push(point);
    }
    kept
}

impl Envelope {
    pub fn new(values: impl IntoIterator<Item = f32>) -> Self {
        let values: Vec<f32> = values.into_iter().collect();
        let pairs: Vec<_> =
            values.chunks_exact(2).map(|pair| join(Rangef::point(pair[0]), Rangef::point(pair[1]))).collect();
        let blocks = std::iter::successors(Some(pairs), |finer| {
            (finer.len() > 1).then(|| finer.chunks_exact(2).map(|pair| join(pair[0], pair[1])).collect())
        });
        Self { blocks: blocks.collect(), values }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn at(&self, frame: usize) -> f32 {
        self.values.get(frame).copied().unwrap_or(0.0)
    }

    /// The least and greatest value from `first` to `last`, in logarithmic time.
    pub fn extremes(&self, first: usize, last: usize) -> Rangef {
        let (mut frame, end) = (first, (last + 1).min(self.values.len()));
        let mut extremes = Rangef::NOTHING;
        while frame < end {
            let level = frame.trailing_zeros().min((end - frame).ilog2()) as usize;
            let block = match level {
                0 => Rangef::point(self.values[frame]),
                _ => self.blocks[level - 1][frame >> level],
            };
            extremes = join(extremes, block);
            frame += 1 << level;
        }
        extremes
    }

    /// The visible frames, in at most two points a pixel that miss no peak.
    pub fn shape(&self, axis: &TimeAxis, stroke: Stroke, y_of: impl Fn(f32) -> f32) -> Shape {
        let (first, last) = axis.visible();
        let frames = first.saturating_sub(1)..(last + 2).min(self.values.len());
        if axis.pixels_per_frame() >= 0.5 {
            let points = frames.map(|frame| pos2(axis.x(frame as f64), y_of(self.values[frame])));
            return Shape::line(corners(points), stroke);
        }
        // A band between the extremes of each column, since a line would go over itself many times.
        // Columns start on multiples of their width, so that panning does not make them shimmer.
        let width = (2.0 / axis.pixels_per_frame()).ceil() as usize;
        let (mut band, color) = (Mesh::default(), stroke.color.gamma_multiply(0.7));
        for start in (frames.start / width * width..frames.end).step_by(width) {
            let Rangef { min, max } = self.extremes(start, start + width);
            let (x, next) = (axis.x(start as f64 + width as f64 / 2.0), band.vertices.len() as u32);
            band.colored_vertex(pos2(x, y_of(max) - stroke.width / 2.0), color);
            band.colored_vertex(pos2(x, y_of(min) + stroke.width / 2.0), color);
            if next > 0 {
                band.indices.extend([next - 2, next - 1, next, next - 1, next + 1, next]);
            }
        }
        band.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extremes_equal_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(1);
        let values: Vec<f32> = (0..777).map(|_| random.f32()).collect();
        let envelope = Envelope::new(values.clone());
        for _ in 0..500 {
            let first = random.usize(..777);
            let last = random.usize(first..777);
            let plain = values[first..=last].iter().map(|&value| Rangef::point(value)).reduce(join);
            assert_eq!(Some(envelope.extremes(first, last)), plain);
        }
    }

    #[test]
    fn a_line_keeps_only_its_corners() {
        let points =
            [0.0, 0.0, 0.1, 0.0, 5.0, 10.0, 10.0].into_iter().zip(0_u8..).map(|(y, x)| pos2(x.into(), y));
        assert_eq!(corners(points), [pos2(0.0, 0.0), pos2(3.0, 0.0), pos2(5.0, 10.0), pos2(6.0, 10.0)]);
    }

    #[test]
    fn an_hour_draws_a_point_a_pixel_and_keeps_a_one_frame_peak() {
        let envelope = Envelope::new((0..432_000).map(|frame| f32::from(frame == 123_457)));
        let mut axis = TimeAxis::default();
        axis.lay_out(Rangef::new(0.0, 1000.0), 432_000);
        let Shape::Mesh(band) = envelope.shape(&axis, Stroke::NONE, |value| value) else {
            panic!("not a band")
        };
        assert!(band.vertices.len() <= 1002, "{} points", band.vertices.len());
        assert_eq!(band.vertices.iter().filter(|vertex| vertex.pos.y == 1.0).count(), 1);
    }
}
