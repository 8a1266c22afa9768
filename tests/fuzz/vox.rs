//! A MagicaVoxel file.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rigreel_fuzz::exercise(&[("model.vox", bytes)]));
