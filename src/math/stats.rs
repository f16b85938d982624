//! Middles and means.

use glam::Vec3;

/// Whole numbers in the order of `f32::total_cmp` are quicker to compare.
#[inline]
fn key_of(value: f32) -> i32 {
    flipped(value.to_bits().cast_signed())
}

#[inline]
fn value_of(key: i32) -> f32 {
    f32::from_bits(flipped(key).cast_unsigned())
}

/// It is its own reverse.
#[inline]
fn flipped(bits: i32) -> i32 {
    bits ^ ((bits >> 31).cast_unsigned() >> 1).cast_signed()
}

/// The value that `share` (0 to 1) of `values` lie under, interpolated. `None` if there are none.
pub fn percentile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let (values, mut keys) = (values.into_iter(), Vec::new());
    keys.reserve(values.size_hint().0);
    values.for_each(|value| keys.push(key_of(value)));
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
    let packed = |(value, weight): (f32, f32)| i64::from(key_of(value)) << 32 | i64::from(weight.to_bits());
    let mut keys = Vec::from_iter(values.into_iter().map(packed));
    keys.sort_unstable();
    let values = keys.iter().map(|&key| (value_of((key >> 32) as i32), f32::from_bits(key as u32)));
    let (total, mut below, mut sum) = (values.clone().map(|it| it.1).sum::<f32>(), 0.0, 0.0);
    for (value, weight) in values {
        let inside = |place: f32| place.clamp(0.25 * total, 0.75 * total);
        sum += value * (inside(below + weight) - inside(below));
        below += weight;
    }
    (total > 0.0).then(|| 2.0 * sum / total)
}

/// [`midmean`] of values that weigh the same, which need not be sorted.
pub(crate) fn even_midmean(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut keys = Vec::from_iter(values.into_iter().map(key_of));
    let (count, outer) = (keys.len(), keys.len() / 4);
    if count < 2 {
        return keys.pop().map(value_of);
    }
    let (_, &mut low, rest) = keys.select_nth_unstable(outer);
    let (inner, &mut high, _) = rest.select_nth_unstable(count - 2 * outer - 2);
    let ends = (value_of(low) + value_of(high)) * (1.0 - (0.25 * count as f32).fract());
    Some(2.0 * (ends + inner.iter().map(|&key| value_of(key)).sum::<f32>()) / count as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_even_midmean_is_the_weighted_one_for_every_count() {
        let mut random = fastrand::Rng::with_seed(1);
        assert_eq!(even_midmean([]), None);
        assert_eq!(midmean([(9.0, 1.0), (-1.0, 2.0), (-70.0, 1.0)]), Some(-1.0));
        for count in 1..14 {
            let values = Vec::from_iter((0..count).map(|_| random.f32() - 0.5));
            let weighted = midmean(values.iter().map(|&value| (value, 1.0))).unwrap();
            assert!((even_midmean(values).unwrap() - weighted).abs() < 1e-6, "{count}");
        }
    }
}
