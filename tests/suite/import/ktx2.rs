//! KTX2 textures. `compressed/make.mjs` makes the files, with Basis Universal's own encoder.

use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::{Loader, Scene, Severity};
use serde_json::json;

use crate::support::fixtures::*;
use crate::support::mutation::*;
use crate::support::*;

const NAMES: [&str; 3] = ["etc1s", "uastc", "zstd"];
/// Red and green above, and blue and a hole below.
const QUARTERS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]];

fn file(name: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("tests/suite/import/compressed/{name}.ktx2"))).unwrap()
}

fn card_with(texture: &[u8]) -> Gltf {
    let mut gltf = Gltf::card();
    gltf.texture(texture)
        .set("/textures/0", json!({"extensions": {"KHR_texture_basisu": {"source": 0}}}))
        .set("/extensionsRequired", json!(["KHR_texture_basisu"]))
        .set("/materials/0/alphaMode", json!("MASK"));
    gltf
}

fn show(gltf: &Gltf) -> Scene {
    Folder::holding("a.gltf", gltf.text()).load(&face_on(json!({"model": "a.gltf"}))).unwrap()
}

#[track_caller]
fn assert_quarters(scene: &Scene, wanted: [[u8; 3]; 4]) {
    assert_eq!(scene.diagnostics().count(Severity::Warning), 0);
    let picture = scene.draw(0.0);
    let found = [(8, 8), (56, 8), (8, 56), (56, 56)].map(|(x, y)| pixel(&picture, x, y));
    let is_near = found.as_flattened().iter().zip(wanted.as_flattened()).all(|(a, b)| a.abs_diff(*b) < 8);
    assert!(is_near, "{found:?}");
}

#[test]
fn each_encoding_gives_its_colours_and_its_holes() {
    for name in NAMES {
        assert_quarters(&show(&card_with(&file(name))), QUARTERS);
    }
    let [red, green, blue, hole] = QUARTERS;
    assert_quarters(&show(&card_with(&file("upward"))), [blue, hole, red, green]);
}

#[test]
fn a_scene_can_name_one_as_a_texture() {
    let folder = Folder::holding("skin.ktx2", file("zstd"));
    folder.write("a.gltf", Gltf::card().text());
    assert_quarters(
        &folder.load(&face_on(json!({"model": "a.gltf", "texture": "skin.ktx2"}))).unwrap(),
        QUARTERS,
    );
}

#[test]
fn a_plain_image_is_preferred() {
    let mut gltf = card_with(&file("etc1s"));
    gltf.set("/images/1", json!({"uri": data_url(&png(1, &[BLUE]))})).set("/textures/0/source", json!(1));
    assert_quarters(&show(&gltf), [[0, 0, 255]; 4]);
}

#[test]
fn import_and_export_write_png() {
    let folder = Folder::holding("a.gltf", card_with(&file("etc1s")).text());
    folder.succeed("import a.gltf -o a.json");
    // The signature of a PNG, in base64.
    position_of(b"data:image/png;base64,iVBORw0KGg", &folder.read("a.json"));
    folder.succeed("export a.gltf -o b.glb");
    position_of(b"\x89PNG", &folder.read("b.glb"));
    assert_quarters(&folder.load(&face_on(json!({"model": "b.glb"}))).unwrap(), QUARTERS);
}

#[test]
fn one_that_cannot_be_decoded_is_a_warning_and_the_model_loads() {
    let changed = |name: &str, at: usize, number: u32| {
        let mut bytes = file(name);
        bytes[at..][..4].copy_from_slice(&number.to_le_bytes());
        bytes
    };
    for (bytes, words) in [
        (changed("uastc", 12, 43), "neither ETC1S nor UASTC"),
        (changed("etc1s", 20, 1 << 30), "over the limit"),
        (changed("uastc", 20, 64), "damaged"),
        (changed("zstd", 20, 64), "damaged"),
        (changed("uastc", 36, 6), "cube map"),
        // The offset of the codebooks is the largest number, on which basisu panics.
        ([&file("etc1s")[..64], &[255; 8], &file("etc1s")[72..]].concat(), "damaged"),
    ] {
        let folder = Folder::holding("a.gltf", card_with(&bytes).text());
        let scene = folder.open("a.gltf").unwrap();
        let warning = scene.diagnostics().iter().find(|found| found.severity() == Severity::Warning).unwrap();
        assert!(warning.message().contains(words), "{}", warning.message());
        assert_eq!(warning.pointer(), Some("/images/0"));
        assert!(!folder.succeed("check a.gltf").stderr.contains("panicked"));
    }
}

#[test]
fn the_unpacked_length_that_a_file_declares_takes_no_memory() {
    let mut bytes = file("zstd");
    bytes[96..104].copy_from_slice(&(1_u64 << 50).to_le_bytes());
    assert_quarters(&show(&card_with(&bytes)), QUARTERS);
}

#[test]
fn one_that_is_cut_short_is_a_warning() {
    for name in NAMES {
        let bytes = file(name);
        for length in (0..bytes.len()).step_by(7) {
            let scene = Loader::new().load_text(&card_with(&bytes[..length]).text(), "a.gltf").unwrap();
            assert_eq!(codes(scene.diagnostics()), ["bad-texture"], "{name} at {length}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_model_loads_whatever_bytes_are_changed(name in prop::sample::select(&NAMES[..]), changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = file(name);
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        let loaded = small_loader().load_text(&card_with(&bytes).text(), "a.gltf");
        prop_assert!(loaded.is_ok());
        assert_usable_or_explained(loaded);
    }
}
