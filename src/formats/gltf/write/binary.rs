use gltf::json::accessor::{ComponentType, Type};
use serde_json::{Value, json};

use crate::formats::bytes::Spool;
use crate::formats::gltf::json::append;

/// Buffer view targets.
pub(super) const VERTICES: Option<u32> = Some(gltf::json::buffer::ARRAY_BUFFER);
pub(super) const INDICES: Option<u32> = Some(gltf::json::buffer::ELEMENT_ARRAY_BUFFER);

/// A document, and the one buffer that new data is appended to.
pub(super) struct Builder {
    pub(super) json: Value,
    pub(super) bytes: Spool,
    /// The index that `bytes` has, or will have, among the document's buffers.
    pub(super) buffer: usize,
}

impl Builder {
    pub(super) fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        self.bytes.align(0);
        let mut view =
            json!({"buffer": self.buffer, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.push(bytes);
        append(&mut self.json, "bufferViews", view)
    }

    pub(super) fn accessor(
        &mut self,
        bytes: &[u8],
        component: ComponentType,
        shape: Type,
        target: Option<u32>,
    ) -> usize {
        let count = bytes.len() / component.size() / shape.multiplicity();
        let view = self.view(bytes, target);
        let accessor = json!({"bufferView": view, "componentType": component.as_gl_enum(), "count": count, "type": shape});
        append(&mut self.json, "accessors", accessor)
    }

    pub(super) fn floats(&mut self, values: &[f32], shape: Type, target: Option<u32>) -> usize {
        self.accessor(bytemuck::cast_slice(values), ComponentType::F32, shape, target)
    }

    /// With the bounds that positions and key times must state.
    pub(super) fn bounded_floats(&mut self, values: &[f32], shape: Type, target: Option<u32>) -> usize {
        let index = self.floats(values, shape, target);
        let width = shape.multiplicity();
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bounds =
                (0..width).filter_map(|axis| values.iter().copied().skip(axis).step_by(width).reduce(pick));
            self.json["accessors"][index][key] = bounds.collect();
        }
        index
    }
}
