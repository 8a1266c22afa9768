//! A scene file, or any JSON that a scene is made from.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rigreel_fuzz::exercise(&[("scene.json", bytes)]));
