//! One view that meshopt has compressed. The first five bytes choose its mode, filter, stride and count.
#![no_main]

const MODES: [&str; 3] = ["ATTRIBUTES", "TRIANGLES", "INDICES"];
const FILTERS: [&str; 5] = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[mode, filter, stride, low, high], encoded)) = bytes.split_first_chunk() else { return };
    let mode = MODES[usize::from(mode) % MODES.len()];
    let filter = FILTERS[usize::from(filter) % FILTERS.len()];
    let stride = 2 * usize::from(stride);
    let count = u16::from_le_bytes([low, high]);
    let length = encoded.len();
    let gltf = format!(
        r#"{{
  "asset": {{"version": "2.0"}},
  "extensionsRequired": ["KHR_meshopt_compression"],
  "buffers": [{{"uri": "data.bin", "byteLength": 0}}],
  "bufferViews": [{{"buffer": 0, "byteLength": 0, "extensions": {{"KHR_meshopt_compression": {{
    "buffer": 0, "byteLength": {length}, "mode": "{mode}", "filter": "{filter}", "byteStride": {stride}, "count": {count}
  }}}}}}],
  "accessors": [{{"bufferView": 0, "type": "VEC3", "componentType": 5120, "count": 3}}],
  "nodes": [{{"mesh": 0}}],
  "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}]
}}"#
    );
    rigreel_fuzz::exercise(&[("model.gltf", gltf.as_bytes()), ("data.bin", encoded)]);
});
