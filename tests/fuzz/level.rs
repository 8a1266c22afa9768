//! A level is recognised by its content, so one target serves all four formats.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rigreel_fuzz::exercise(&[("level.json", bytes)]));
