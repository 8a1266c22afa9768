//! A Gang Garrison 2 map's text is compressed and checksummed, so it is mutated here before it is put in its PNG.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut map = Vec::new();
    let mut encoder = png::Encoder::new(&mut map, 8, 8);
    let text = bytes.iter().map(|&byte| char::from(byte)).collect();
    encoder.add_ztxt_chunk("Gang Garrison 2 Level Data".into(), text).unwrap();
    encoder.write_header().unwrap().write_image_data(&[128; 64]).unwrap();
    rigreel_fuzz::exercise(&[("map.png", &map)]);
});
