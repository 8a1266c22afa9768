#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rigreel_fuzz::exercise(&[("scene.json", br#"{"subtitles": "words.srt"}"#), ("words.srt", bytes)]);
});
