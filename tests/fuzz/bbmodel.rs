//! A Blockbench project, with its Molang.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rigreel_fuzz::exercise(&[("model.bbmodel", bytes)]));
