//! Middles and means.

use glam::Vec3;

/// The value that `share` (0 to 1) of `values` lie under, interpolated. `None` if there are none.
pub fn percentile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    // Whole numbers in the order of `f32::total_cmp` are quicker to compare. The mapping is its own reverse.
    let flipped = |bits: i32| bits ^ ((bits >> 31).cast_unsigned() >> 1).cast_signed();
    let value_of = |key: i32| f32::from_bits(flipped(key).cast_unsigned());
    let (values, mut keys) = (values.into_iter(), Vec::new());
    keys.reserve(values.size_hint().0);
    values.for_each(|value| keys.push(flipped(value.to_bits().cast_signed())));
    let position = share * keys.len().checked_sub(1)? as f32;
    let (_, &mut below, above) = keys.select_nth_unstable(position as usize);
    let (below, next) = (value_of(below), value_of(above.iter().copied().min().unwrap_or(below)));
    Some(below + (next - below) * position.fract())
}

/// The middle one of `values`. `None` if there are none.
pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    percentile(values, 0.5)
}

/// The middle of `values` along each axis. Zero if there are none.
pub(crate) fn median_by_axis(values: impl Iterator<Item = Vec3> + Clone) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| median(values.clone().map(|value| value[axis])).unwrap_or(0.0)))
}

/// The mean of `values`. `None` if there are none.
pub fn mean(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0_usize), |(sum, count), value| (sum + f64::from(value), count + 1));
    (count > 0).then(|| (sum / count as f64) as f32)
}

/// The weighted mean of the middle half of `values`. Unlike a median, it moves only a little when a weight does.
pub(crate) fn midmean(values: impl IntoIterator<Item = (f32, f32)>) -> Option<f32> {
    let mut values: Vec<(f32, f32)> = values.into_iter().collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (total, mut below, mut sum) = (values.iter().map(|it| it.1).sum::<f32>(), 0.0, 0.0);
    for (value, weight) in values {
        let inside = |place: f32| place.clamp(0.25 * total, 0.75 * total);
        sum += value * (inside(below + weight) - inside(below));
        below += weight;
    }
    (total > 0.0).then(|| 2.0 * sum / total)
}
