//! glTF as text or as GLB, which is recognised by its first bytes.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rigreel_fuzz::exercise(&[("model.gltf", bytes)]));
