//! Typed values out of buffers: strided, sparse, quantized or compressed.

use std::borrow::Cow;
use std::cell::Cell;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::{Checked, USize64};
use serde_json::Value;

use super::compression;
use crate::formats::bytes::Bytes;
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::json::{as_index, lookup, typed};
use crate::formats::limits;

pub(super) struct Accessors {
    accessors: Vec<Accessor>,
    /// Each buffer view's bytes and stride.
    views: Vec<(Bytes, Option<usize>)>,
    /// All the buffers' bytes together.
    bytes_held: usize,
    /// Items can share data, so a small file could otherwise ask for endless copies of it.
    values_read: Cell<usize>,
}

/// How an accessor's bytes are laid out.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    count: usize,
}

/// How much reading an accessor would give.
#[derive(Default)]
pub(super) struct Promised {
    pub(super) elements: usize,
    pub(super) values: usize,
}

impl Accessors {
    pub(super) fn new(json: &Value, buffers: &[Bytes]) -> Result<Self> {
        let mut views = Vec::new();
        let mut unpacked = 0;
        for (index, view) in typed::<View>(json, "bufferViews")?.into_iter().enumerate() {
            let bytes = if let Some(extension) = compression::meshopt_extension(&json["bufferViews"][index]) {
                let decoded = compression::decode_meshopt(extension, buffers);
                unpacked += decoded.as_ref().map_or(0, Vec::len);
                limits::FILE_BYTES.check(unpacked)?;
                decoded.map(Bytes::from)
            } else {
                let buffer = lookup(buffers, view.buffer.value(), "buffers")?;
                let fault =
                    if buffer.is_empty() { "its buffer is missing" } else { "it runs past its buffer's end" };
                buffer.part(offset(view.byte_offset), view.byte_length.0).ok_or(fault)
            };
            let bytes = bytes.map_err(|fault| Problem::Invalid(format!("bufferViews[{index}]: {fault}")))?;
            views.push((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)));
        }
        let bytes_held = buffers.iter().map(Bytes::len).sum();
        Ok(Self { accessors: typed(json, "accessors")?, views, bytes_held, values_read: Cell::new(0) })
    }

    pub(super) fn view(&self, index: usize) -> Result<Cow<'_, [u8]>> {
        lookup(&self.views, index, "bufferViews")?.0.read()
    }

    /// Whether the data is too large to be held in memory.
    pub(super) fn are_on_disk(&self) -> bool {
        self.views.iter().any(|(bytes, _)| bytes.is_on_disk())
    }

    /// False where the values are all zero, or lie in some extension.
    pub(super) fn has_data(&self, index: usize) -> Result<bool> {
        let accessor = lookup(&self.accessors, index, "accessors")?;
        Ok(accessor.buffer_view.is_some() || accessor.sparse.is_some())
    }

    /// Nothing for a broken accessor, or one with more elements than there are bytes. Reading it names its fault.
    pub(super) fn promised(&self, index: &Value) -> Promised {
        let layout = as_index(index).and_then(|index| self.layout(index).ok());
        let unpacked = self.views.iter().map(|(bytes, _)| bytes.len());
        let is_held =
            |layout: &Layout| layout.count <= self.bytes_held || unpacked.max() >= Some(layout.count);
        let promised =
            |layout: Layout| Promised { elements: layout.count, values: layout.count * layout.width };
        layout.filter(is_held).map(promised).unwrap_or_default()
    }

    pub(super) fn get(&self, index: usize) -> Result<&Accessor> {
        lookup(&self.accessors, index, "accessors")
    }

    /// The components in one element.
    pub(super) fn width(&self, index: usize) -> Result<usize> {
        Ok(self.layout(index)?.width)
    }

    /// Every component as a finite number, element after element.
    pub(super) fn floats(&self, index: usize) -> Result<Vec<f32>> {
        let mut values = self.components(index, |value| value as f32)?;
        self.normalise(index, &mut values)?;
        if values.iter().all(|value| value.is_finite()) {
            Ok(values)
        } else {
            Err(fault(index, "it holds a NaN or an infinity"))
        }
    }

    /// [`Self::floats`] of an accessor that has been read before, and so is counted already.
    pub(super) fn floats_again(&self, index: usize) -> Result<Vec<f32>> {
        let counted = self.values_read.take();
        let values = self.floats(index);
        self.values_read.set(counted);
        values
    }

    pub(super) fn integers(&self, index: usize) -> Result<Vec<u32>> {
        self.components(index, |value| value as u32)
    }

    /// Takes whole numbers to the range 0 to 1, or -1 to 1, if the accessor is marked so.
    pub(super) fn normalise(&self, index: usize, values: &mut [f32]) -> Result<()> {
        let largest = match self.layout(index)?.component {
            ComponentType::I8 => f32::from(i8::MAX),
            ComponentType::U8 => f32::from(u8::MAX),
            ComponentType::I16 => f32::from(i16::MAX),
            ComponentType::U16 => f32::from(u16::MAX),
            ComponentType::U32 | ComponentType::F32 => return Ok(()),
        };
        if self.accessors[index].normalized {
            values.iter_mut().for_each(|value| *value = (*value / largest).max(-1.0));
        }
        Ok(())
    }

    fn layout(&self, index: usize) -> Result<Layout> {
        let accessor = lookup(&self.accessors, index, "accessors")?;
        let (Checked::Valid(component), Checked::Valid(shape)) = (accessor.component_type, accessor.type_)
        else {
            return Err(fault(index, "its type is unknown"));
        };
        let count = accessor.count.0.try_into().unwrap_or(usize::MAX);
        Ok(Layout { component: component.0, width: shape.multiplicity(), count })
    }

    fn components<T: Copy + Default>(
        &self,
        index: usize,
        convert: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<T>> {
        let (layout, accessor) = (self.layout(index)?, &self.accessors[index]);
        let mut values = match accessor.buffer_view {
            Some(view) => {
                self.elements(index, view.value(), offset(accessor.byte_offset), layout, convert)?
            }
            None if layout.count > self.bytes_held => {
                return Err(fault(index, "it promises more than the file holds"));
            }
            None => vec![T::default(); self.count_values(layout)?],
        };
        if let Some(Sparse { count, indices, values: changes, .. }) = &accessor.sparse {
            let Checked::Valid(component) = indices.component_type else {
                return Err(fault(index, "the type of its sparse indices is unknown"));
            };
            let count = count.0.try_into().unwrap_or(usize::MAX);
            let places = Layout { component: component.0, width: 1, count };
            let places =
                self.elements(index, indices.buffer_view.value(), indices.byte_offset.0, places, |place| {
                    place as usize
                })?;
            let changes = self.elements(
                index,
                changes.buffer_view.value(),
                changes.byte_offset.0,
                Layout { count, ..layout },
                convert,
            )?;
            for (place, change) in places.into_iter().zip(changes.chunks_exact(layout.width)) {
                let element = values.chunks_exact_mut(layout.width).nth(place);
                element
                    .ok_or_else(|| fault(index, "a sparse index is out of range"))?
                    .copy_from_slice(change);
            }
        }
        Ok(values)
    }

    fn elements<T>(
        &self,
        index: usize,
        view: usize,
        offset: u64,
        layout: Layout,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>> {
        let (bytes, stride) = lookup(&self.views, view, "bufferViews")?;
        let size = layout.component.size();
        let element = size * layout.width;
        let stride = stride.unwrap_or(element);
        let length =
            layout.count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(element));
        let bytes = bytes.part(offset, length as u64).filter(|_| stride >= element);
        let bytes = bytes.ok_or_else(|| fault(index, "it promises more than its buffer view holds"))?;
        let mut values = Vec::with_capacity(self.count_values(layout)?);
        for bytes in bytes.read()?.chunks(stride) {
            values.extend(
                bytes[..element].chunks_exact(size).map(|bytes| convert(component(layout.component, bytes))),
            );
        }
        Ok(values)
    }

    fn count_values(&self, layout: Layout) -> Result<usize> {
        let values = layout.count * layout.width;
        self.values_read.update(|read| read + values);
        limits::VALUES.check(self.values_read.get())?;
        Ok(values)
    }
}

#[inline]
fn component(kind: ComponentType, bytes: &[u8]) -> f64 {
    match kind {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}

fn offset(offset: Option<USize64>) -> u64 {
    offset.map_or(0, |offset| offset.0)
}

pub(super) fn fault(index: usize, what: &str) -> Problem {
    Problem::Invalid(format!("accessors[{index}]: {what}"))
}
