//! A BVH motion, drawn as a stick figure.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rigreel_fuzz::exercise(&[("motion.bvh", bytes)]));
