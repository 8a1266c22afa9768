//! glTF, feature by feature, against worked values.

use rigreel::{Loader, Scene, Severity};
use serde_json::{Value, json};

use crate::support::fixtures::*;
use crate::support::*;

const PRIMITIVE: &str = "/meshes/0/primitives/0";

fn load_with_clip(gltf: &Gltf, clip: &str) -> Scene {
    Loader::new().clip(clip).load_text(&gltf.text(), "model.gltf").unwrap()
}

/// The colours along the middle of the picture, at an eighth, three, five and seven eighths of its width.
fn colours(gltf: &Gltf) -> [[u8; 3]; 4] {
    let scene =
        Folder::holding("model.glb", gltf.binary()).load(&face_on(json!({"model": "model.glb"}))).unwrap();
    [8, 24, 40, 56].map(|x| pixel(&scene.draw(0.0), x, 32))
}

/// The `colours` of a card that is red on its left and a faint blue on its right, after these edits.
fn striped(edits: &[(&str, Value)]) -> [[u8; 3]; 4] {
    let mut gltf = Gltf::card();
    gltf.texture(&png(2, &[RED, [0, 0, 255, 100]]));
    gltf.json = edit(gltf.json, edits);
    colours(&gltf)
}

const R: [u8; 3] = [255, 0, 0];
const B: [u8; 3] = [0, 0, 255];
const NOTHING: [u8; 3] = [0; 3];

#[test]
fn a_skin_ignores_its_node_and_rigid_parts_follow_their_joints() {
    let scene = load_with_clip(&Gltf::rigged(), "bend");
    assert_near(bone(&scene, 1.0, "tip"), [1.0, 0.0, 0.0]);
    let posed = vertices(&scene, 1.0);
    let half = 0.5_f64.sqrt();
    assert_near(posed[0], [-1.0, -1.0, 0.0]);
    assert_near(posed[2], [1.0 - half, half, 0.0]);
    // The flag's first corner rests at 1.25 and -0.25 from the tip.
    assert_near(posed[4], [1.0 + 1.5 * half, half, 0.0]);
}

#[test]
fn a_skin_that_was_bound_in_another_pose_rests_bent() {
    let mut gltf = Gltf::rigged();
    gltf.set("/nodes/3/rotation", json!(QUARTER));
    assert_near(vertices(&load_with_clip(&gltf, "smile"), 0.0)[2], [0.0, 0.0, 0.0]);
    assert_near(vertices(&load_with_clip(&gltf, "bend"), 0.0)[2], [1.0, 1.0, 0.0]);
}

#[test]
fn step_linear_and_cubic_curves_have_their_values() {
    let mut gltf = Gltf::card();
    gltf.clip("step", (0, "translation", "STEP"), "VEC3", &[1., 0., 0., 5., 0., 0.])
        .clip("linear", (0, "translation", "LINEAR"), "VEC3", &[1., 0., 0., 5., 0., 0.])
        .clip(
            "cubic",
            (0, "translation", "CUBICSPLINE"),
            "VEC3",
            &[1., 0., 3., 0., 0., 0.].map(|x| [x, 0., 0.]).concat(),
        );
    // A quarter of the way, the outgoing tangent counts 9/64 of the span.
    for (clip, x) in [("step", 1.0), ("linear", 2.0), ("cubic", 3.0 * 2.0 * 9.0 / 64.0)] {
        assert!((bone(&load_with_clip(&gltf, clip), 0.5, "card")[0] - x).abs() < 2e-4, "{clip}");
    }
}

#[test]
fn a_quaternion_and_its_negative_take_the_short_arc() {
    let mut gltf = Gltf::card();
    gltf.clip(
        "turn",
        (0, "rotation", "LINEAR"),
        "VEC4",
        &[[0., 0., 0., 1.], QUARTER.map(|component| -component)].concat(),
    );
    assert_near(vertices(&load_with_clip(&gltf, "0"), 1.0)[2], [0.0, 2.0_f64.sqrt(), 0.0]);
}

#[test]
fn a_step_on_a_frame_shows_in_that_frame() {
    let mut gltf = Gltf::card();
    gltf.clip("step", (0, "translation", "STEP"), "VEC3", &[0., 0., 0., 5., 0., 0., 0., 0., 0.]);
    let times = gltf.floats("SCALAR", &[0.0, 0.1, 1.0]);
    gltf.set("/animations/0/samplers/0/input", times.into());
    assert_eq!(bone(&load_with_clip(&gltf, "step"), 3.0 / 30.0, "card")[0], 5.0);
}

#[test]
fn morph_targets_have_a_resting_weight_that_a_clip_replaces() {
    let mut gltf = Gltf::rigged();
    gltf.set("/meshes/0/weights", json!([0.25]));
    assert_near(vertices(&load_with_clip(&gltf, "bend"), 0.0)[0], [-1.0, -1.25, 0.0]);
    assert_near(vertices(&load_with_clip(&gltf, "smile"), 1.0)[0], [-1.0, -1.5, 0.0]);
}

#[test]
fn a_morph_has_its_name_wherever_the_exporter_put_that() {
    let names = json!({"targetNames": ["blink"]});
    let on_accessor = format!(
        "/accessors/{}/name",
        Gltf::rigged().json["meshes"][0]["primitives"][0]["targets"][0]["POSITION"]
    );
    for (edits, wanted) in [
        (vec![("/meshes/0/primitives/0/extras", names.clone())], "blink"),
        (vec![("/nodes/0/extras", names.clone())], "blink"),
        (vec![("/meshes/0/extras", json!(names.to_string()))], "blink"),
        (vec![("/meshes/0/primitives/0/targets/0/extras", json!({"name": "blink"}))], "blink"),
        (vec![(on_accessor.as_str(), json!("blink"))], "blink"),
        (
            vec![(on_accessor.as_str(), json!("accessor6")), ("/accessors/0/name", json!("accessor0"))],
            "morph0",
        ),
        (vec![("/meshes/0/extras", json!({"targetNames": [""]}))], "morph0"),
    ] {
        let mut gltf = Gltf::rigged();
        gltf.set("/meshes/0/extras", json!(null));
        gltf.json = edit(gltf.json, &edits);
        assert_eq!(first_actor(&load_with_clip(&gltf, "smile"), 0.0).morph_names(), [wanted], "{edits:?}");
    }
}

#[test]
fn a_vertex_without_weights_follows_its_first_joint() {
    let mut gltf = Gltf::rigged();
    let joints = gltf.bytes("VEC4", &[1, 0, 0, 0].repeat(4));
    let weights =
        gltf.floats("VEC4", &[[0.; 4], [1., 0., 0., 0.], [1., 0., 0., 0.], [1., 0., 0., 0.]].concat());
    gltf.set(&format!("{PRIMITIVE}/attributes/JOINTS_0"), joints.into())
        .set(&format!("{PRIMITIVE}/attributes/WEIGHTS_0"), weights.into());
    let scene = load_with_clip(&gltf, "bend");
    assert_near(vertices(&scene, 1.0)[0], [1.0 - 0.5_f64.sqrt(), -3.0 * 0.5_f64.sqrt(), 0.0]);
    assert_noted(&scene, "without weights, which follow their first joint: `card`");
}

#[test]
fn the_default_clip_is_the_first_that_moves() {
    let mut gltf = Gltf::card();
    gltf.clip("still", (0, "translation", "LINEAR"), "VEC3", &[1., 0., 0., 1., 0., 0.]).clip(
        "slide",
        (0, "translation", "LINEAR"),
        "VEC3",
        &[0., 0., 0., 8., 0., 0.],
    );
    let folder = Folder::holding("model.glb", gltf.binary());
    assert_near(bone(&folder.open("model.glb").unwrap(), 1.0, "card"), [4.0, 0.0, 0.0]);
    assert_near(bone(&load_with_clip(&gltf, "0"), 1.0, "card"), [1.0, 0.0, 0.0]);
}

#[test]
fn a_sparse_accessor_replaces_single_elements() {
    let mut gltf = Gltf::card();
    let indices = gltf.view(&[2]);
    let values = gltf.view(&[3.0_f32, 4.0, 5.0].map(f32::to_le_bytes).concat());
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    gltf.set("/accessors/0/sparse", sparse);
    let scene = Loader::new().load_text(&gltf.text(), "no ending").unwrap();
    assert_eq!(vertices(&scene, 0.0)[1..3], [[1.0, -1.0, 0.0], [3.0, 4.0, 5.0]]);
}

#[test]
fn strips_fans_and_mirrored_nodes_face_outward() {
    for (mode, order) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut gltf = Gltf::card();
        let indices = gltf.bytes("SCALAR", &order);
        gltf.set(&format!("{PRIMITIVE}/mode"), mode.into())
            .set(&format!("{PRIMITIVE}/indices"), indices.into());
        assert_eq!(colours(&gltf), [[255; 3]; 4]);
    }
    assert_eq!(striped(&[("/nodes/0/scale", json!([-1, 1, 1]))]), [B, B, R, R]);
    assert_eq!(striped(&[("/nodes/0/scale", json!([-1, 1, -1]))]), [NOTHING; 4]);

    let mut gltf = Gltf::card();
    gltf.clip("flip", (0, "scale", "LINEAR"), "VEC3", &[-1., 1., 1., 1., 1., 1.]);
    let folder = Folder::holding("model.glb", gltf.binary());
    assert_eq!(
        pixel(&folder.load(&face_on(json!({"model": "model.glb", "animation": 0}))).unwrap().draw(0.0), 9, 9),
        [255; 3]
    );
}

#[test]
fn a_node_that_rests_at_no_size_can_grow() {
    let mut gltf = Gltf::card();
    gltf.set("/nodes/0/scale", json!([0, 0, 0])).clip(
        "grow",
        (0, "scale", "LINEAR"),
        "VEC3",
        &[0., 0., 0., 4., 4., 4.],
    );
    assert_near(vertices(&load_with_clip(&gltf, "grow"), 1.0)[2], [2.0, 2.0, 0.0]);
}

#[test]
fn factors_and_vertex_colours_are_linear() {
    let mut gltf = Gltf::card();
    gltf.set("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([0.5, 1, 0.2, 1]));
    assert_eq!(colours(&gltf)[0], [188, 255, 124]);
    let attribute = gltf.floats("VEC3", &[1., 0.5, 0.].repeat(4));
    gltf.set(&format!("{PRIMITIVE}/attributes/COLOR_0"), attribute.into());
    assert_eq!(colours(&gltf)[0], [188, 188, 0]);
    assert_eq!(
        striped(&[("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([0.5, 1, 1, 1]))])[0],
        [188, 0, 0]
    );
}

#[test]
fn alpha_counts_only_as_the_material_says() {
    let mask = ("/materials/0/alphaMode", json!("MASK"));
    assert_eq!(striped(&[]), [R, R, B, B]);
    assert_eq!(striped(std::slice::from_ref(&mask)), [R, R, NOTHING, NOTHING]);
    assert_eq!(striped(&[mask.clone(), ("/materials/0/alphaCutoff", json!(0.3))]), [R, R, B, B]);
    assert_eq!(
        striped(&[mask, ("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([1, 1, 1, 0.4]))]),
        [NOTHING; 4]
    );
}

#[test]
fn wrap_modes_and_texture_transforms_move_the_stripes() {
    const TRANSFORM: &str =
        "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";
    for (mode, wanted) in [(10497, [R, B, R, B]), (33071, [R, B, B, B]), (33648, [R, B, B, R])] {
        assert_eq!(
            striped(&[(TRANSFORM, json!({"scale": [2, 1]})), ("/samplers/0/wrapS", json!(mode))]),
            wanted
        );
    }
    assert_eq!(striped(&[(TRANSFORM, json!({"offset": [0.25, 0]}))]), [R, B, B, R]);
    // A quarter turn puts V where U was, and the middle row has a V of a half.
    let turned = json!({"rotation": std::f64::consts::FRAC_PI_2, "offset": [0.25, 0], "scale": [1, 0.8]});
    assert_eq!(striped(&[(TRANSFORM, turned)]), [B; 4]);
}

#[test]
fn a_missing_texture_is_a_warning_and_a_required_extension_an_error() {
    let mut gltf = Gltf::rigged();
    gltf.set("/images/0/uri", json!("my%20skin.png"));
    let folder = Folder::holding("model.gltf", gltf.text());
    let scene = folder.open("model.gltf").unwrap();
    let warning = scene.diagnostics().iter().find(|found| found.severity() == Severity::Warning).unwrap();
    assert!(warning.message().contains("my skin.png"));
    assert_eq!(warning.pointer(), Some("/images/0"));
    folder.write("my skin.png", png(1, &[RED]));
    assert_eq!(folder.open("model.gltf").unwrap().diagnostics().count(Severity::Warning), 0);

    gltf.set("/extensionsRequired", json!(["KHR_mesh_quantization", "EXT_texture_avif"]));
    let error = Loader::new().load_text(&gltf.text(), "model.gltf").unwrap_err().to_string();
    assert!(error.contains("requires `EXT_texture_avif`, which"), "{error}");
}

#[test]
fn an_error_points_at_its_value() {
    for (pointer, value, words) in [
        ("/nodes/0/mesh", json!(7), "an index below 2"),
        ("/accessors/1/count", json!(3), "to match"),
        ("/nodes/3/translation", json!([1]), "3 numbers"),
        ("/animations/0/channels/0/target/path", json!("colour"), "translation, rotation"),
    ] {
        let diagnostics =
            diagnostics_of(Loader::new().load_text(&Gltf::rigged().set(pointer, value).text(), "model.gltf"));
        let diagnostic = first_of(&diagnostics);
        assert_eq!(diagnostic.pointer(), Some(pointer), "{diagnostics}");
        assert!(diagnostic.line().is_some(), "{diagnostics}");
        assert!(diagnostic.message().contains(words), "{diagnostics}");
    }
}

#[test]
fn check_lists_the_names_and_a_wrong_clip_lists_the_right_ones() {
    let folder = Folder::holding("model.glb", Gltf::rigged().binary());
    let summary = &folder.succeed("check model.glb --json").json()["summary"]["actors"][0];
    assert_eq!(summary["meshes"], json!(["card", "flag"]));
    assert_eq!(summary["bones"], json!(["root", "between", "tip"]));
    assert_eq!((&summary["clips"], &summary["morphs"]), (&json!(["bend", "smile"]), &json!(["droop"])));
    assert!(
        String::from_utf8(folder.succeed("check model.glb").stdout).unwrap().contains("clips: bend, smile")
    );
    folder.run("check model.glb --clip bnd").expect(1, "`bend`, `smile`").expect(1, "did you mean `bend`?");
    for animation in ["smlie", "model.glb#smlie"] {
        let error = folder.load(&face_on(json!({"model": "model.glb", "animation": animation}))).unwrap_err();
        let diagnostic = first_of(error.diagnostics());
        assert_eq!(
            (diagnostic.code(), diagnostic.suggestion(), diagnostic.pointer()),
            ("unknown-clip", Some("smile"), Some("/actors/0/animation"))
        );
    }
}

#[test]
fn a_clip_is_chosen_by_name_number_or_file() {
    let folder = Folder::holding("model.glb", Gltf::rigged().binary());
    folder.write("other.gltf", Gltf::rigged().text());
    for animation in
        [json!("smile"), json!("SMILE"), json!(1), json!("other.gltf#smile"), json!("other.gltf#1")]
    {
        let scene = folder.load(&face_on(json!({"model": "model.glb", "animation": animation}))).unwrap();
        assert_near(vertices(&scene, 1.0)[0], [-1.0, -1.5, 0.0]);
    }
    assert_near(vertices(&folder.open("other.gltf#smile model.glb").unwrap(), 1.0)[0], [-1.0, -1.5, 0.0]);
}
