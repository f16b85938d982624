//! The keys of an `AnimationCurve` record.

use super::record::Record;

/// A third on either side, packed into the bits of a float. Only cubic keys use it.
const USUAL_WEIGHTS: u32 = 0x0d05_0d05;
const KEY_VERSION: i32 = 4008;
const CUBIC: i32 = 0x8;

/// How a curve leaves a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Style {
    flags: i32,
    /// The bits of two slopes, of their weights and of their velocities.
    data: [u32; 4],
}

impl Style {
    pub(super) const STEPPED: Self = Self { flags: 0x2, data: [0, 0, USUAL_WEIGHTS, 0] };
    /// With automatic tangents, should an animator make it cubic.
    pub(super) const LINEAR: Self = Self { flags: 0x104, ..Self::STEPPED };

    pub(super) fn is_stepped(self) -> bool {
        self.flags & Self::STEPPED.flags != 0
    }

    pub(super) fn is_cubic(self) -> bool {
        self.flags & CUBIC != 0
    }

    /// The same shape over `stretch` times as long.
    pub(super) fn stretched(mut self, stretch: f64) -> Self {
        self.data[..2]
            .iter_mut()
            .for_each(|slope| *slope = (f32::from_bits(*slope) / stretch as f32).to_bits());
        self
    }
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) tick: i64,
    pub(super) value: f32,
    pub(super) style: Style,
}

/// `None` where the arrays are missing or of unusual types.
pub(super) fn decode(curve: &Record) -> Option<Vec<Key>> {
    let (ticks, values) = (curve.child_array::<i64>("KeyTime")?, curve.child_array::<f32>("KeyValueFloat")?);
    let (flags, counts) =
        (curve.child_array::<i32>("KeyAttrFlags")?, curve.child_array::<i32>("KeyAttrRefCount")?);
    let data = curve.child_array::<f32>("KeyAttrDataFloat")?;
    let runs = flags.into_iter().zip(data.as_chunks::<4>().0).zip(counts);
    let styles = runs.flat_map(|((flags, data), count)| {
        std::iter::repeat_n(Style { flags, data: data.map(f32::to_bits) }, count.max(0) as usize)
    });
    Some(
        ticks
            .into_iter()
            .zip(values)
            .zip(styles)
            .map(|((tick, value), style)| Key { tick, value, style })
            .collect(),
    )
}

/// The children of a curve with these keys.
pub(super) fn encode<'a>(keys: &[Key]) -> [Record<'a>; 7] {
    let runs: Vec<&[Key]> = keys.chunk_by(|a, b| a.style == b.style).collect();
    let data: Vec<f32> = runs.iter().flat_map(|run| run[0].style.data.map(f32::from_bits)).collect();
    [
        Record::new("Default").number(keys.first().map_or(0.0, |key| key.value)),
        Record::new("KeyVer").int(KEY_VERSION),
        Record::new("KeyTime").array(&Vec::from_iter(keys.iter().map(|key| key.tick))),
        Record::new("KeyValueFloat").array(&Vec::from_iter(keys.iter().map(|key| key.value))),
        Record::new("KeyAttrFlags").array(&Vec::from_iter(runs.iter().map(|run| run[0].style.flags))),
        Record::new("KeyAttrDataFloat").array(&data),
        Record::new("KeyAttrRefCount").array(&Vec::from_iter(runs.iter().map(|run| run.len() as i32))),
    ]
}
