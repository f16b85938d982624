//! The records of a binary FBX file. Their values stay as bytes, so whatever is not edited is
//! written back exactly, and no mesh is unpacked or packed again.

use std::borrow::Cow;
use std::io::Read;

use bytemuck::Pod;

/// A name, some values and some children.
#[derive(Clone)]
pub(super) struct Record<'a> {
    pub(super) name: &'a [u8],
    pub(super) value_count: usize,
    pub(super) values: Cow<'a, [u8]>,
    pub(super) children: Vec<Self>,
    /// Whether an end mark follows even with no children. Autodesk's reader drops an object without one.
    pub(super) is_block: bool,
}

/// A number that arrays hold.
pub(super) trait Element: Pod {
    const CODE: u8;
}

impl Element for i32 {
    const CODE: u8 = b'i';
}
impl Element for i64 {
    const CODE: u8 = b'l';
}
impl Element for f32 {
    const CODE: u8 = b'f';
}
impl Element for f64 {
    const CODE: u8 = b'd';
}

impl<'a> Record<'a> {
    pub(super) fn new(name: &'static str) -> Self {
        Self {
            name: name.as_bytes(),
            value_count: 0,
            values: Cow::default(),
            children: Vec::new(),
            is_block: false,
        }
    }

    /// One entry of a `Properties70`, still without its value.
    pub(super) fn property(name: &str, kind: &str, label: &str, flags: &str) -> Self {
        Self::new("P").text(name).text(kind).text(label).text(flags)
    }

    fn value(mut self, code: u8, parts: &[&[u8]]) -> Self {
        let values = self.values.to_mut();
        values.reserve(1 + parts.iter().map(|part| part.len()).sum::<usize>());
        values.push(code);
        parts.iter().for_each(|part| values.extend_from_slice(part));
        self.value_count += 1;
        self
    }

    pub(super) fn int(self, value: i32) -> Self {
        self.value(b'I', &[&value.to_le_bytes()])
    }

    pub(super) fn long(self, value: i64) -> Self {
        self.value(b'L', &[&value.to_le_bytes()])
    }

    pub(super) fn number(self, value: impl Into<f64>) -> Self {
        self.value(b'D', &[&value.into().to_le_bytes()])
    }

    pub(super) fn vector(self, value: glam::Vec3) -> Self {
        self.number(value.x).number(value.y).number(value.z)
    }

    pub(super) fn text(self, value: &str) -> Self {
        self.value(b'S', &[&(value.len() as u32).to_le_bytes(), value.as_bytes()])
    }

    pub(super) fn raw(self, value: &[u8]) -> Self {
        self.value(b'R', &[&(value.len() as u32).to_le_bytes(), value])
    }

    pub(super) fn array<T: Element>(self, values: &[T]) -> Self {
        let [count, packing, length] =
            [values.len(), 0, size_of_val(values)].map(|word| (word as u32).to_le_bytes());
        self.value(T::CODE, &[&count, &packing, &length, bytemuck::cast_slice(values)])
    }

    pub(super) fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self.is_block = true;
        self
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.name == name.as_bytes()
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.is(name))
    }

    /// The child called `name`, which is added if need be.
    pub(super) fn child_mut(&mut self, name: &'static str) -> &mut Self {
        let index = self.children.iter().position(|child| child.is(name)).unwrap_or(self.children.len());
        if index == self.children.len() {
            self.children.push(Self::new(name).with([]));
        }
        &mut self.children[index]
    }

    /// Adds `property` to this record's `Properties70`, in place of any of its name.
    pub(super) fn set_property(&mut self, property: Self) {
        let list = &mut self.child_mut("Properties70").children;
        match list.iter_mut().find(|old| old.text_at(0) == property.text_at(0)) {
            Some(old) => *old = property,
            None => list.push(property),
        }
    }

    /// The type code and the bytes of the value at `index`.
    fn value_at(&self, index: usize) -> Option<(u8, &[u8])> {
        let mut rest = &self.values[..];
        let next = || {
            let code = *rest.split_off_first()?;
            let length = match code {
                b'B' | b'C' | b'Z' => 1,
                b'Y' => 2,
                b'I' | b'F' => 4,
                b'L' | b'D' => 8,
                b'S' | b'R' => 4 + word(rest, 0)?,
                _ => 12 + word(rest, 2)?,
            };
            Some((code, rest.split_off(..length)?))
        };
        std::iter::from_fn(next).nth(index)
    }

    pub(super) fn long_at(&self, index: usize) -> Option<i64> {
        match self.value_at(index)? {
            (b'L', bytes) => Some(i64::from_le_bytes(bytes.try_into().ok()?)),
            (b'I', bytes) => Some(i32::from_le_bytes(bytes.try_into().ok()?).into()),
            _ => None,
        }
    }

    pub(super) fn text_at(&self, index: usize) -> Option<&[u8]> {
        self.value_at(index).filter(|(code, _)| *code == b'S').map(|(_, bytes)| &bytes[4..])
    }

    /// The array that the child called `name` holds, if it is of this type.
    pub(super) fn child_array<T: Element>(&self, name: &str) -> Option<Vec<T>> {
        let (_, bytes) = self.child(name)?.value_at(0).filter(|(code, _)| *code == T::CODE)?;
        let (length, is_packed) = (word(bytes, 0)? * size_of::<T>(), word(bytes, 1)? != 0);
        let mut data = Cow::Borrowed(&bytes[12..]);
        if is_packed {
            let mut unpacked = Vec::new();
            flate2::bufread::ZlibDecoder::new(&*data).take(length as u64).read_to_end(&mut unpacked).ok()?;
            data = unpacked.into();
        }
        Some(data.get(..length)?.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }
}

/// The 32-bit count at `index` among those that `bytes` starts with.
fn word(bytes: &[u8], index: usize) -> Option<usize> {
    bytes.as_chunks().0.get(index).map(|&word| u32::from_le_bytes(word) as usize)
}
