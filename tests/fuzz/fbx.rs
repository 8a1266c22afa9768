//! FBX as text or in its binary form.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rigreel_fuzz::exercise(&[("model.fbx", bytes)]));
