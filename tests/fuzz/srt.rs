//! An SRT file, as the subtitles of an empty scene.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rigreel_fuzz::exercise(&[("scene.json", br#"{"subtitles": "words.srt"}"#), ("words.srt", bytes)]);
});
