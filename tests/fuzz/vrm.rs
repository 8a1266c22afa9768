//! A VRM avatar or a VRM animation, as text or as GLB. It is used as an actor, and as a motion for another.
#![no_main]

const SCENE: &str = r#"{"duration": 1, "actors": [
    {"model": "model.vrm", "animation": "builtin:humanoid#walk", "plant": true},
    {"model": "builtin:humanoid", "animation": "model.vrm"}]}"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rigreel_fuzz::exercise(&[("model.vrm", bytes), ("scene.json", SCENE.as_bytes())]);
    rigreel_fuzz::exercise(&[("scene.json", SCENE.as_bytes())]);
});
