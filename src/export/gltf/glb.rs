//! Puts a GLB file together: its JSON, with one scene of nodes, and its one binary buffer.

use serde_json::{Map, Value, json};

use crate::base::error::Result;
use crate::base::math::Transform;
use crate::export::check_size;

// OpenGL's numbers, which glTF uses, for the targets of buffer views and the types of components.
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

const GLB_VERSION: u32 = 2;
const FILE_HEADER_BYTES: usize = 12;
/// Chunks and buffer views start at a multiple of this many bytes.
const ALIGNMENT: usize = 4;

/// What a buffer view holds.
#[derive(Clone, Copy)]
pub enum ViewUsage {
    Vertices,
    Indices,
    /// Keys, matrices or an image.
    Other,
}

/// Each `add` method returns the index of its new entry.
pub struct GlbBuilder {
    json: Map<String, Value>,
    buffer: Vec<u8>,
    /// The nodes that have no parent.
    roots: Vec<usize>,
}

impl GlbBuilder {
    pub fn new() -> Self {
        let mut glb = Self { json: Map::new(), buffer: Vec::new(), roots: Vec::new() };
        let generator = concat!("rigreel ", env!("CARGO_PKG_VERSION"));
        glb.set("asset", json!({"version": "2.0", "generator": generator}));
        glb
    }

    /// Sets a top-level property.
    fn set(&mut self, property: &str, value: Value) {
        self.json.insert(property.to_owned(), value);
    }

    /// Adds to a top-level array. An array is made with its first entry, since glTF allows none to be empty.
    pub fn add(&mut self, array: &str, entry: Value) -> usize {
        append(self.json.entry(array).or_insert(Value::Null), entry)
    }

    /// Declares an extension, which must not have been declared before.
    pub fn use_extension(&mut self, name: &str) {
        self.add("extensionsUsed", name.into());
    }

    /// The node is not in the scene until it is given to `push_root` or `push_child`.
    pub fn add_node(&mut self, name: &str, transform: Transform) -> usize {
        let mut node = json!({"name": name});
        if transform != Transform::IDENTITY {
            node["translation"] = json!(transform.translation.to_array());
            node["rotation"] = json!(transform.rotation.normalize().to_array());
            node["scale"] = json!(transform.scale.to_array());
        }
        self.add("nodes", node)
    }

    /// Gives a node its `mesh`, `skin` or `camera`.
    pub fn link_node(&mut self, node: usize, property: &str, index: usize) {
        self.json["nodes"][node][property] = index.into();
    }

    pub fn push_root(&mut self, node: usize) {
        self.roots.push(node);
    }

    pub fn push_child(&mut self, parent: usize, child: usize) {
        append(&mut self.json["nodes"][parent]["children"], child.into());
    }

    /// Appends the bytes to the buffer, and adds a buffer view of them.
    pub fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>, usage: ViewUsage) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start});
        self.buffer.resize(self.buffer.len().next_multiple_of(ALIGNMENT), 0);
        match usage {
            ViewUsage::Vertices => view["target"] = ARRAY_BUFFER.into(),
            ViewUsage::Indices => view["target"] = ELEMENT_ARRAY_BUFFER.into(),
            ViewUsage::Other => {}
        }
        self.add("bufferViews", view)
    }

    /// Adds an accessor of floats. It has the `min` and `max` that positions and times must have.
    pub fn add_floats<const N: usize>(&mut self, elements: &[[f32; N]], usage: ViewUsage) -> usize {
        let view = self.add_view(elements.as_flattened().iter().flat_map(|value| value.to_le_bytes()), usage);
        let components = |index: usize| elements.iter().map(move |element| element[index]);
        let mut accessor = accessor(view, FLOAT, elements.len(), N);
        accessor["min"] = (0..N).map(|index| components(index).reduce(f32::min)).collect();
        accessor["max"] = (0..N).map(|index| components(index).reduce(f32::max)).collect();
        self.add("accessors", accessor)
    }

    /// Adds an accessor of four joints for each vertex.
    pub fn add_joints(&mut self, joints: &[[u16; 4]]) -> usize {
        let bytes = joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes());
        let view = self.add_view(bytes, ViewUsage::Vertices);
        self.add("accessors", accessor(view, UNSIGNED_SHORT, joints.len(), 4))
    }

    /// Adds an accessor of triangles' corners.
    pub fn add_indices(&mut self, indices: &[u32]) -> usize {
        let view = self.add_view(indices.iter().flat_map(|index| index.to_le_bytes()), ViewUsage::Indices);
        self.add("accessors", accessor(view, UNSIGNED_INT, indices.len(), 1))
    }

    /// Fails if the buffer would be over the limit for a file with `more` bytes, so that no more work is spent on it.
    pub fn check_size_with(&self, more: usize) -> Result<()> {
        check_size(self.buffer.len() + more)
    }

    /// The bytes of the file.
    pub fn finish(mut self) -> Vec<u8> {
        let scene = self.add("scenes", json!({"nodes": self.roots}));
        self.set("scene", scene.into());
        if !self.buffer.is_empty() {
            self.add("buffers", json!({"byteLength": self.buffer.len()}));
        }
        let mut json = Value::from(self.json).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(ALIGNMENT), b' ');

        let chunk_header = |kind: &[u8; 4], data: &[u8]| [(data.len() as u32).to_le_bytes(), *kind].concat();
        let mut chunks = [chunk_header(b"JSON", &json), json].concat();
        if !self.buffer.is_empty() {
            chunks.extend(chunk_header(b"BIN\0", &self.buffer));
        }
        let length = FILE_HEADER_BYTES + chunks.len() + self.buffer.len();
        let header = [*b"glTF", GLB_VERSION.to_le_bytes(), (length as u32).to_le_bytes()].concat();
        // The buffer is nearly all of a long film's file, so it is not copied.
        self.buffer.splice(0..0, [header, chunks].concat());
        self.buffer
    }
}

/// An accessor of `count` elements that fill a buffer view. An element has from 1 to 4 components, or 16.
fn accessor(view: usize, component_type: u32, count: usize, components: usize) -> Value {
    let element_type = match components {
        1 => "SCALAR".to_owned(),
        16 => "MAT4".to_owned(),
        _ => format!("VEC{components}"),
    };
    json!({"bufferView": view, "componentType": component_type, "count": count, "type": element_type})
}

/// Adds to an array, or makes one in place of `null`. Returns the entry's index.
fn append(array: &mut Value, entry: Value) -> usize {
    if let Value::Array(entries) = array {
        entries.push(entry);
        entries.len() - 1
    } else {
        *array = Value::Array(vec![entry]);
        0
    }
}
