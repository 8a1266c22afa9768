//! A file of Rhubarb's mouth cues, for the one line of a script.
#![no_main]

const SCENE: &[u8] = br#"{
  "actors": [{"name": "a", "model": {"parts": [{"box": 1}]}, "skeleton": {"bones": [{"name": "jaw", "head": [0, 0, 0]}]}}],
  "camera": {"keys": [{"pos": [0, 0, 4], "look": [0, 0, 0]}]},
  "script": [{"who": "a", "say": "Hello.", "cues": "cues.txt"}]
}"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rigreel_fuzz::exercise(&[("scene.json", SCENE), ("cues.txt", bytes)]);
});
