//! glTF documents put together by hand.

use footlock::anim::Asset;
use footlock::formats::Document;
use footlock::internals::formats::encode_glb;
use serde_json::{Value, json};

pub const BYTE: u32 = 5120;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const FLOAT: u32 = 5126;

#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Glb {
    pub fn new(nodes: Value) -> Self {
        Self {
            json: json!({"asset": {"version": "2.0"}, "nodes": nodes, "buffers": [{}]}),
            binary: Vec::new(),
        }
    }

    pub fn of(asset: &Asset) -> Self {
        Self::parse(&encode_glb(asset).unwrap())
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let glb = gltf::Glb::from_slice(bytes).unwrap();
        Self {
            json: serde_json::from_slice(&glb.json).unwrap(),
            binary: glb.bin.unwrap_or_default().into_owned(),
        }
    }

    /// One node with one triangle, whose primitive is `meshes[0].primitives[0]`.
    pub fn triangle() -> Self {
        let mut glb = Self::new(json!([{"name": "part", "mesh": 0}]));
        let positions = glb.floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0], "VEC3");
        glb.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
        glb
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, key: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(key).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view<T: bytemuck::Pod>(&mut self, values: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(values)});
        self.binary.extend(bytemuck::cast_slice::<T, u8>(values));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, values: &[T], component: u32, shape: &str) -> usize {
        let width = if shape == "MAT4" { 16 } else { shape[3..].parse().unwrap_or(1) };
        let view = self.view(values);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "count": values.len() / width, "type": shape}))
    }

    pub fn floats(&mut self, values: &[f32], shape: &str) -> usize {
        self.accessor(values, FLOAT, shape)
    }

    /// Adds an unnamed animation with one channel.
    pub fn animate(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        times: &[f32],
        values: &[f32],
    ) -> usize {
        let shape = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let sampler = json!({"input": self.floats(times, "SCALAR"), "output": self.floats(values, shape), "interpolation": interpolation});
        self.push("animations", json!({"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb {
            header,
            json: self.json.to_string().into_bytes().into(),
            bin: Some((&self.binary).into()),
        }
        .to_vec()
        .unwrap()
    }

    pub fn load(&self) -> Document {
        super::load("test.glb", self.bytes())
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        super::assert_refused("test.glb", self.bytes(), cause);
    }
}

/// A picture of one colour, in a format such as `png`.
pub fn picture(width: u32, color: [u8; 4], extension: &str) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let format = image::ImageFormat::from_extension(extension).unwrap();
    image::RgbaImage::from_pixel(width, 1, color.into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}
