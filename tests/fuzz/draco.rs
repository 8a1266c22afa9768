//! Draco's data, as a `.drc` file has it, in a glTF that takes positions and colours from it.
#![no_main]

const GLTF: &str = r#"{
  "asset": {"version": "2.0"},
  "extensionsRequired": ["KHR_draco_mesh_compression"],
  "buffers": [{"uri": "data.bin", "byteLength": 0}],
  "bufferViews": [{"buffer": 0, "byteLength": LENGTH}],
  "accessors": [{"type": "VEC3", "componentType": 5126, "count": 3}],
  "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{
    "attributes": {"POSITION": 0, "COLOR_0": 0},
    "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0, "COLOR_0": 1}}}
  }]}]
}"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let gltf = GLTF.replace("LENGTH", &bytes.len().to_string());
    rigreel_fuzz::exercise(&[("model.gltf", gltf.as_bytes()), ("data.bin", bytes)]);
});
