//! An OBJ file, and after the first zero byte, the MTL file that it names.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = bytes.splitn(2, |&byte| byte == 0);
    let obj = [b"mtllib model.mtl\n", files.next().unwrap_or_default()].concat();
    let mtl = files.next().unwrap_or_default();
    rigreel_fuzz::exercise(&[("model.obj", &obj), ("model.mtl", mtl)]);
});
