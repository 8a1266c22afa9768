//! A KTX2 file, as the texture of a triangle.
#![no_main]

const OBJ: &[u8] = b"mtllib model.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
const MTL: &[u8] = b"newmtl skin\nmap_Kd skin.ktx2\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rigreel_fuzz::exercise(&[("model.obj", OBJ), ("model.mtl", MTL), ("skin.ktx2", bytes)]);
});
