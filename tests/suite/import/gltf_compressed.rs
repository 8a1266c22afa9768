//! glTF that Draco or meshopt has compressed. `compressed/make.mjs` makes the files, with those projects' own encoders.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::{Error, Loader, Scene};
use serde_json::{Value, json};

use crate::support::fixtures::*;
use crate::support::mutation::*;
use crate::support::*;

const DRACO: &str = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
const MESHOPT: &str = "/bufferViews/0/extensions/EXT_meshopt_compression";

/// Each compressed file, and the plain one that it was made from.
const FILES: [(&str, &str); 4] = [
    ("tube.draco", "tube"),
    ("morphed.draco", "morphed"),
    ("morphed.ext", "morphed"),
    ("morphed.khr", "morphed"),
];

/// A GLB file, taken apart so that either chunk can be changed.
struct Parts {
    json: Value,
    binary: Vec<u8>,
}

impl Parts {
    fn of(name: &str) -> Self {
        let bytes = std::fs::read(repository(&format!("tests/suite/import/compressed/{name}.glb"))).unwrap();
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].to_vec() }
    }

    fn with(self, edits: &[(&str, Value)]) -> Self {
        Self { json: edit(self.json, edits), ..self }
    }

    fn text(&self) -> String {
        edit(self.json.clone(), &[("/buffers/0/uri", data_url(&self.binary).into())]).to_string()
    }
}

/// Face on, playing the first clip if there is one.
fn show(text: &str) -> Result<Scene, Error> {
    let animation = if text.contains("samplers") { json!(0) } else { Value::Null };
    Folder::holding("a.gltf", text).load(&face_on(json!({"model": "a.gltf", "animation": animation})))
}

fn assert_same_frames(got: &str, wanted: &str) {
    let [got, wanted] = [got, wanted].map(|text| show(text).unwrap());
    assert_eq!(vertices(&got, 0.0), vertices(&wanted, 0.0));
    assert_eq!(got.draw(0.0).rgba(), wanted.draw(0.0).rgba());
}

#[test]
fn a_compressed_file_moves_and_looks_as_the_plain_one() {
    for (name, plain_name) in FILES {
        let [scene, plain] = [name, plain_name].map(|name| show(&Parts::of(name).text()).unwrap());
        assert_eq!(codes(scene.diagnostics()), [""; 0], "{name}");
        assert_ne!(vertices(&plain, 0.0), vertices(&plain, 0.9));
        for t in [0.0, 0.4, 0.9] {
            let found = vertices(&scene, t);
            assert_eq!(found.len(), 30, "{name}");
            for wanted in vertices(&plain, t) {
                let is_near =
                    |vertex: &[f64; 3]| (0..3).all(|axis| (vertex[axis] - wanted[axis]).abs() < 0.005);
                assert!(found.iter().any(is_near), "{name} at {t} has no vertex at {wanted:?}");
            }
            let [picture, plain_picture] = [&scene, &plain].map(|scene| scene.draw(t));
            let pairs = picture.rgba().iter().zip(plain_picture.rgba());
            let differing = pairs.filter(|&(a, b)| a.abs_diff(*b) > 16).count();
            assert!(differing < 30, "{name} at {t} differs in {differing} channels");
        }
    }
}

#[test]
fn draco_s_own_counts_replace_those_of_the_accessors() {
    let stale =
        Parts::of("tube.draco").with(&[("/accessors/0/count", json!(3)), ("/accessors/1/count", json!(7))]);
    assert_same_frames(&stale.text(), &Parts::of("tube.draco").text());
}

#[test]
fn plain_data_is_preferred_unless_the_file_requires_the_extension() {
    let broken_view =
        json!({"buffer": 0, "byteLength": 8, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"});
    for (name, pointer, extension) in [
        ("KHR_draco_mesh_compression", DRACO, json!({"bufferView": 0, "attributes": {"POSITION": 0}})),
        ("EXT_meshopt_compression", MESHOPT, broken_view),
    ] {
        let mut gltf = Gltf::card();
        gltf.set(pointer, extension).set("/extensionsUsed", json!([name]));
        assert_same_frames(&gltf.text(), &Gltf::card().text());
        let found = diagnostics_of(show(&gltf.set("/extensionsRequired", json!([name])).text()));
        assert_eq!(codes_and_pointers(&found), [("bad-model", Some(pointer))]);
    }
}

#[test]
fn a_fallback_that_is_missing_is_not_needed() {
    let optional = Parts::of("morphed.ext").with(&[
        ("/extensionsRequired", json!(["KHR_mesh_quantization"])),
        ("/buffers/1/uri", json!("a.fallback.bin")),
    ]);
    assert_same_frames(&optional.text(), &Parts::of("morphed.ext").text());
    assert_eq!(codes(show(&optional.text()).unwrap().diagnostics()), [""; 0]);
}

/// Makes `view` of the card hold `encoded`.
fn compress(gltf: &mut Gltf, view: usize, encoded: &[u8], fields: Value) {
    let holder = gltf.view(encoded);
    let extension = with_fields(gltf.json["bufferViews"][holder].clone(), fields);
    gltf.set(&format!("/bufferViews/{view}/extensions/KHR_meshopt_compression"), extension)
        .set("/extensionsRequired", json!(["KHR_meshopt_compression"]));
}

#[test]
fn both_modes_of_indices_are_decoded_at_both_sizes() {
    type Encode = fn(&mut [u8], &[u32]) -> usize;
    let modes: [(&str, Encode); 2] =
        [("TRIANGLES", indexcodec::encode_index_buffer), ("INDICES", indexcodec::encode_index_sequence)];
    for (mode, encode) in modes {
        for (stride, component) in [(2, 5123), (4, 5125)] {
            let mut encoded = [0; 100];
            let length = encode(&mut encoded, &[0, 1, 2, 0, 2, 3]);
            let mut gltf = Gltf::card();
            compress(
                &mut gltf,
                2,
                &encoded[..length],
                json!({"mode": mode, "count": 6, "byteStride": stride}),
            );
            assert_same_frames(
                &gltf.set("/accessors/2/componentType", json!(component)).text(),
                &Gltf::card().text(),
            );
        }
    }
}

#[test]
fn the_filters_that_the_files_do_not_show_give_the_values_that_were_encoded() {
    let directions = [[1., 0., 0., 1.], [0., 1., 0., 1.], [0., 0., 1., 1.], [0.6, 0., 0.8, 1.]];
    let (mut narrow, mut wide, mut colours) = ([0; 16], [0; 16], [0; 16]);
    vertexfilter::encode_filter_oct8(&mut narrow, 8, directions.as_flattened());
    vertexfilter::encode_filter_oct16(&mut wide, 16, directions.as_flattened());
    vertexfilter::encode_filter_color16(&mut colours, 16, directions.as_flattened());
    for (filter, component, bytes) in [
        ("OCTAHEDRAL", 5120, narrow.map(i8::to_le_bytes).concat()),
        ("OCTAHEDRAL", 5122, wide.map(i16::to_le_bytes).concat()),
        ("COLOR", 5123, colours.map(u16::to_le_bytes).concat()),
    ] {
        let stride = bytes.len() / 4;
        let mut encoded = vec![0; vertexcodec::encode_vertex_buffer_bound(4, stride)];
        let length = vertexcodec::encode_vertex_buffer(&mut encoded, &bytes, 4, stride);
        let mut gltf = Gltf::card();
        let fields = json!({"mode": "ATTRIBUTES", "count": 4, "byteStride": stride, "filter": filter});
        compress(&mut gltf, 0, &encoded[..length], fields);
        gltf.set("/bufferViews/0/byteStride", json!(stride))
            .set("/accessors/0/componentType", json!(component))
            .set("/accessors/0/normalized", json!(true));
        let found = vertices(&show(&gltf.text()).unwrap(), 0.0);
        for (vertex, wanted) in found.iter().zip(directions) {
            assert!(
                (0..3).all(|axis| (vertex[axis] - f64::from(wanted[axis])).abs() < 0.02),
                "{filter}: {found:?}"
            );
        }
    }
}

#[test]
fn data_that_nothing_uses_is_not_decoded() {
    let mut gltf = Gltf::card();
    let unused = gltf.view(&[0; 4]);
    compress(
        &mut gltf,
        unused,
        b"not meshopt",
        json!({"mode": "INDICES", "count": 4_000_000_000_u32, "byteStride": 4}),
    );
    let primitive = json!({"attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}}});
    assert_same_frames(
        &gltf.set("/meshes/1", json!({"primitives": [primitive]})).text(),
        &Gltf::card().text(),
    );
}

#[test]
fn a_mistake_in_an_extension_is_an_error_at_its_place() {
    for (name, owner, field, value, words) in [
        ("morphed.ext", MESHOPT, "/byteStride", json!(6), "a multiple of 4"),
        ("morphed.ext", MESHOPT, "/byteStride", json!(260), "up to 256"),
        ("morphed.ext", MESHOPT, "/mode", json!("POINTS"), "ATTRIBUTES, TRIANGLES or INDICES"),
        ("morphed.ext", MESHOPT, "/filter", json!("BLUR"), "one of meshopt's filters"),
        ("morphed.ext", MESHOPT, "/count", json!(3000), "does not decode to 3000 elements"),
        ("morphed.ext", MESHOPT, "/byteLength", json!(9999), "past the end of its buffer"),
        ("tube.draco", DRACO, "/attributes/POSITION", json!(9), "the id of an attribute"),
        ("tube.draco", DRACO, "/attributes/WEIGHTS_0", json!(0), "that has 4 numbers"),
        ("tube.draco", DRACO, "/bufferView", json!(0), "cannot be decoded"),
    ] {
        let found =
            diagnostics_of(show(&Parts::of(name).with(&[(&format!("{owner}{field}"), value)]).text()));
        assert_eq!(codes(&found), ["bad-model"], "{field}");
        let error = first_of(&found);
        assert!(error.pointer().unwrap().starts_with(owner) && error.message().contains(words), "{found}");
    }
}

#[test]
fn declared_sizes_are_held_to_the_limit_before_decoding() {
    let huge = Parts::of("morphed.ext").with(&[(&format!("{MESHOPT}/count"), json!(4_000_000_000_u32))]);
    assert_eq!(codes(&diagnostics_of(show(&huge.text()))), ["limit"]);

    // After the header of 11 bytes and the traversal method come the vertices, the faces, a count of attributes, the
    // symbols and the splits. These are 2^24 vertices and 2^25 faces.
    let mut huge = Parts::of("tube.draco");
    let counts = position_of(b"DRACO", &huge.binary) + 12;
    huge.binary[counts..][..14]
        .copy_from_slice(&[128, 128, 128, 8, 128, 128, 128, 16, 0, 128, 128, 128, 16, 0]);
    assert_eq!(codes_and_pointers(&diagnostics_of(show(&huge.text()))), [("limit", Some(DRACO))]);
}

#[test]
fn compressed_data_that_is_cut_short_is_an_error() {
    for (name, owner) in
        [("tube.draco", "/bufferViews/1"), ("morphed.draco", "/bufferViews/2"), ("morphed.ext", MESHOPT)]
    {
        let pointer = format!("{owner}/byteLength");
        let length = Parts::of(name).json.pointer(&pointer).unwrap().as_u64().unwrap();
        for length in (0..length).step_by(5) {
            let text = Parts::of(name).with(&[(&pointer, json!(length))]).text();
            assert_eq!(
                codes(&diagnostics_of(Loader::new().load_text(&text, "a.gltf"))),
                ["bad-model"],
                "{name} at {length}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn changed_bytes_load_or_say_why_not(file in 0..FILES.len(), changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut parts = Parts::of(FILES[file].0);
        for (at, byte) in changes {
            *at.get_mut(&mut parts.binary) = byte;
        }
        assert_usable_or_explained(small_loader().load_text(&parts.text(), "a.gltf"));
    }

    #[test]
    fn any_value_anywhere_loads_or_says_why_not(file in 0..FILES.len(), at in any::<Index>(), value in edge_case_value()) {
        let mut json = serde_json::from_str(&Parts::of(FILES[file].0).text()).unwrap();
        replace_value(&mut json, at, value);
        assert_usable_or_explained(small_loader().load_text(&json.to_string(), "a.gltf"));
    }
}
