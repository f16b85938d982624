//! Where an array's values lie in the bytes of its file. They are read and replaced in place.

/// The type of one value, as in `<f4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scalar {
    /// NumPy's letter for it.
    pub(super) kind: u8,
    pub(super) bytes: usize,
    pub(super) is_big_endian: bool,
}

impl Scalar {
    pub(super) fn parse(description: &str) -> Option<Self> {
        let plain = description.trim_start_matches(['<', '>', '|', '=']);
        let (kind, count) = (*plain.as_bytes().first()?, plain.get(1..)?.parse::<u16>().ok()?);
        let bytes = usize::from(count) * if kind == b'U' { 4 } else { 1 };
        (bytes > 0).then_some(Self { kind, bytes, is_big_endian: description.starts_with('>') })
    }

    pub(super) fn holds_motion(self) -> bool {
        matches!((self.kind, self.bytes), (b'f', 2 | 4 | 8))
    }

    /// The number that `bytes` start with.
    pub(super) fn get(self, bytes: &[u8]) -> Option<f64> {
        let mut little = [0; 8];
        let own = little.get_mut(..self.bytes)?;
        own.copy_from_slice(&bytes[..self.bytes]);
        if self.is_big_endian {
            own.reverse();
        }
        let (bits, unused) = (u64::from_le_bytes(little), 64 - 8 * self.bytes);
        match (self.kind, self.bytes) {
            (b'f', 2) => Some(half::f16::from_bits(bits as u16).to_f64()),
            (b'f', 4) => Some(f32::from_bits(bits as u32).into()),
            (b'f', 8) => Some(f64::from_bits(bits)),
            (b'i', _) => Some(((bits << unused).cast_signed() >> unused) as f64),
            (b'u', _) => Some(bits as f64),
            _ => None,
        }
    }

    /// For a type that [`Self::get`] reads.
    pub(super) fn set(self, bytes: &mut [u8], value: f64) {
        let bits = match (self.kind, self.bytes) {
            (b'f', 2) => half::f16::from_f64(value).to_bits().into(),
            (b'f', 4) => (value as f32).to_bits().into(),
            (b'f', _) => value.to_bits(),
            _ => (value.round() as i64).cast_unsigned(),
        };
        let own = &mut bytes[..self.bytes];
        own.copy_from_slice(&bits.to_le_bytes()[..self.bytes]);
        if self.is_big_endian {
            own.reverse();
        }
    }

    fn text(self, bytes: &[u8]) -> Option<String> {
        let letter = |&bytes: &[u8; 4]| {
            char::from_u32(if self.is_big_endian {
                u32::from_be_bytes(bytes)
            } else {
                u32::from_le_bytes(bytes)
            })
        };
        let text = match self.kind {
            b'U' => bytes[..self.bytes].as_chunks().0.iter().map(letter).collect::<Option<String>>()?,
            b'S' => String::from_utf8_lossy(&bytes[..self.bytes]).into_owned(),
            _ => return None,
        };
        Some(text.trim_end_matches('\0').to_owned())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub(super) length: usize,
    /// In bytes.
    pub(super) stride: usize,
}

/// Every value of it lies within its member's bytes.
#[derive(Clone, Debug)]
pub(super) struct Array {
    pub(super) key: String,
    /// Which file of the bundle holds it.
    pub(super) member: usize,
    pub(super) start: usize,
    pub(super) scalar: Scalar,
    pub(super) axes: Vec<Axis>,
}

impl Array {
    /// `None` unless the values fit in the bytes at `data`. It has no key or member yet.
    pub(super) fn new(
        scalar: Scalar,
        shape: &[usize],
        is_fortran: bool,
        data: std::ops::Range<usize>,
    ) -> Option<Self> {
        let mut axes: Vec<Axis> = shape.iter().map(|&length| Axis { length, stride: 0 }).collect();
        let mut bytes = scalar.bytes;
        for place in 0..axes.len() {
            let axis = &mut axes[if is_fortran { place } else { shape.len() - 1 - place }];
            axis.stride = bytes;
            bytes = bytes.checked_mul(axis.length)?;
        }
        (bytes <= data.len()).then_some(Self {
            key: String::new(),
            member: 0,
            start: data.start,
            scalar,
            axes,
        })
    }

    pub(super) fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.length).collect()
    }

    /// The part at `index` of the first axis.
    pub(super) fn part(&self, index: usize) -> Self {
        Self {
            start: self.start + index * self.axes[0].stride,
            axes: self.axes[1..].to_vec(),
            ..self.clone()
        }
    }

    /// The bytes from each value on, for a single value or a short list.
    fn items<'a>(&self, members: &'a [Vec<u8>]) -> Option<impl Iterator<Item = &'a [u8]>> {
        let Axis { length, stride } = match self.axes[..] {
            [] => Axis { length: 1, stride: 0 },
            [axis] if axis.length <= LONGEST_LIST => axis,
            _ => return None,
        };
        let bytes = &members[self.member][self.start..];
        Some((0..length).map(move |index| &bytes[index * stride..]))
    }

    pub(super) fn numbers(&self, members: &[Vec<u8>]) -> Option<Vec<f64>> {
        self.items(members)?.map(|bytes| self.scalar.get(bytes)).collect()
    }

    pub(super) fn texts(&self, members: &[Vec<u8>]) -> Option<Vec<String>> {
        self.items(members)?.map(|bytes| self.scalar.text(bytes)).collect()
    }
}

pub(super) fn find<'a>(arrays: &'a [Array], key: &str) -> Option<&'a Array> {
    arrays.iter().find(|array| array.key == key)
}

/// The array under the first of `keys` that there is.
pub(super) fn find_any<'a>(arrays: &'a [Array], keys: &[&str]) -> Option<&'a Array> {
    keys.iter().find_map(|key| find(arrays, key))
}

/// Lists have an item for each joint or take, and neither comes in greater numbers.
pub(super) const LONGEST_LIST: usize = 100_000;

/// As in `poses (120, 72) f4`.
impl std::fmt::Display for Array {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shape: Vec<String> = self.axes.iter().map(|axis| axis.length.to_string()).collect();
        let key = if self.key.is_empty() { "one array" } else { &self.key };
        write!(
            formatter,
            "{key} ({}) {}{}",
            shape.join(", "),
            char::from(self.scalar.kind),
            self.scalar.bytes
        )
    }
}
