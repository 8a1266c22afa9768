//! A GLB file as it is put together: lists of JSON, and one buffer.

use serde_json::{Map, Value, json};

#[derive(Clone, Copy)]
pub enum Usage {
    Vertices,
    Indices,
    Other,
}

#[derive(Default)]
pub struct Container {
    pub root: Map<String, Value>,
    pub buffer: Vec<u8>,
}

impl Container {
    /// Adds to one of the top-level lists, none of which may be empty, and returns the index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        append(self.root.entry(list).or_insert(Value::Null), entry)
    }

    pub fn node(&mut self, node: usize) -> &mut Value {
        &mut self.root["nodes"][node]
    }

    pub fn adopt(&mut self, parent: usize, child: usize) {
        append(&mut self.node(parent)["children"], child.into());
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, usage: Usage) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start});
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        match usage {
            Usage::Vertices => view["target"] = 34962.into(),
            Usage::Indices => view["target"] = 34963.into(),
            Usage::Other => {}
        }
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, view: usize, component: u32, count: usize, width: usize) -> usize {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "count": count, "type": kind}),
        )
    }

    /// With its `min` and `max`, which positions and times must have.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]], usage: Usage) -> usize {
        let view = self.view(elements.as_flattened().iter().flat_map(|value| value.to_le_bytes()), usage);
        let index = self.accessor(view, 5126, elements.len(), N);
        for (name, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let extreme = |lane: usize| elements.iter().map(|element| element[lane]).reduce(pick);
            self.root["accessors"][index][name] = Value::from_iter((0..N).map(extreme));
        }
        index
    }

    pub fn joints(&mut self, elements: &[[u16; 4]]) -> usize {
        let view =
            self.view(elements.as_flattened().iter().flat_map(|value| value.to_le_bytes()), Usage::Vertices);
        self.accessor(view, 5123, elements.len(), 4)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(indices.iter().flat_map(|index| index.to_le_bytes()), Usage::Indices);
        self.accessor(view, 5125, indices.len(), 1)
    }

    pub fn finish(mut self) -> Vec<u8> {
        if !self.buffer.is_empty() {
            self.push("buffers", json!({"byteLength": self.buffer.len()}));
        }
        let mut json = Value::from(self.root).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let mut file = b"glTF\x02\0\0\0size".to_vec();
        for (kind, chunk) in
            [(b"JSON", json), (b"BIN\0", self.buffer)].into_iter().filter(|(_, chunk)| !chunk.is_empty())
        {
            file.extend((chunk.len() as u32).to_le_bytes().iter().chain(kind));
            file.extend(chunk);
        }
        let size = file.len() as u32;
        file[8..12].copy_from_slice(&size.to_le_bytes());
        file
    }
}

/// `list` may be `null`. Returns the entry's index.
pub fn append(list: &mut Value, entry: Value) -> usize {
    let mut entries = if let Value::Array(entries) = list.take() { entries } else { Vec::new() };
    entries.push(entry);
    let index = entries.len() - 1;
    *list = entries.into();
    index
}
