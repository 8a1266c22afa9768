//! A level is recognised by its content, so one target serves all four formats, and Tiled's JSON and XML. After zero
//! bytes come the tileset `set.tsx` and the template `object.tx`, which a Tiled map can name.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A PNG is full of zero bytes.
    let count = if bytes.starts_with(b"\x89PNG") { 1 } else { 3 };
    let mut parts = bytes.splitn(count, |&byte| byte == 0);
    let files = ["level.json", "set.tsx", "object.tx"].map(|name| (name, parts.next().unwrap_or_default()));
    rigreel_fuzz::exercise(&files);
});
