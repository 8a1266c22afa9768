//! VRM 0 and 1, and `.vrma` files.

use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::{Loader, Scene};
use serde_json::{Value, json};

use crate::support::fixtures::*;
use crate::support::mutation::*;
use crate::support::vrm::*;
use crate::support::*;

const AVATAR: &str = "/extensions/VRMC_vrm";

fn folder_with(avatar: &Gltf) -> Folder {
    let folder = Folder::holding("a.vrm", avatar.binary());
    folder.write("wave.vrma", animation().binary());
    folder
}

fn playing(avatar: &Gltf, motion: Value) -> Scene {
    folder_with(avatar).load(&json!({"actors": [{"model": "a.vrm", "animation": motion}]})).unwrap()
}

fn showing(morph: &str) -> Value {
    json!({"morphs": {morph: [{"weight": 1}]}})
}

/// How far the first vertex, which is the one that morphs move, is from rest.
fn morph_offset(scene: &Scene, t: f64) -> [f64; 3] {
    let [x, y, z] = vertices(scene, t)[0];
    [x, y - 1.0, z - 0.125]
}

fn span(scene: &Scene, t: f64, from: &str, to: &str) -> [f64; 3] {
    [0, 1, 2].map(|axis| bone(scene, t, to)[axis] - bone(scene, t, from)[axis])
}

fn imported(avatar: &Gltf) -> Value {
    let folder = folder_with(avatar);
    Loader::new().import(folder.path("a.vrm"), folder.path("a.json")).unwrap();
    serde_json::from_slice(&folder.read("a.json")).unwrap()
}

#[test]
fn both_versions_face_forward_and_move_alike() {
    let kick = json!({"tracks": {"thigh_l": [{"rot": [-90, 0, 0]}]}});
    for motion in [kick.clone(), json!("builtin:humanoid#walk"), json!("wave.vrma")] {
        let [old, new] = [version_0(), version_1()].map(|avatar| playing(&avatar, motion.clone()));
        for (old, new) in vertices(&old, 0.4).into_iter().zip(vertices(&new, 0.4)) {
            assert_near(old, new);
        }
    }
    let scene = playing(&version_0(), kick);
    assert_near(bone(&scene, 0.0, &bone_of("leftFoot")), [0.125, 1.0, 1.0]);
    assert_eq!(scene.diagnostics().to_string(), "");
}

#[test]
fn a_turned_avatars_own_clips_and_rotations_turn_with_it() {
    let mut avatar = version_0();
    avatar
        .set(&format!("/nodes/{}/rotation", node_of("leftLowerArm")), json!([0, 0, -QUARTER[2], QUARTER[3]]))
        .clip("step", (0, "translation", "LINEAR"), "VEC3", &[0., 1., 0., 0., 1., -2.]);
    let scene = playing(&avatar, json!("step"));
    assert_near(bone(&scene, 1.0, &bone_of("leftHand")), [0.5, 1.625, 1.0]);
}

#[test]
fn the_map_decides_against_the_names_in_both_directions() {
    let mut avatar = version_1();
    for (part, name) in
        [("leftUpperArm", "RightUpLeg"), ("rightUpperLeg", "LeftArm"), ("leftLowerArm", "ik_pole")]
    {
        avatar.set(&format!("/nodes/{}/name", node_of(part)), json!(name));
    }
    let scene = playing(&avatar, json!("wave.vrma"));
    assert_near(span(&scene, 1.999999, "RightUpLeg", &bone_of("leftHand")), [0.0, 0.5, 0.0]);

    avatar.clip("up", (node_of("leftUpperArm"), "rotation", "LINEAR"), "VEC4", &QUARTER.repeat(2));
    let actor = json!({"model": "builtin:humanoid", "animation": "a.vrm#up"});
    let scene = folder_with(&avatar).load(&json!({"actors": [actor]})).unwrap();
    let [x, y, z] = span(&scene, 1.0, "arm_l", "forearm_l");
    assert!(y > 0.2 && x.abs() < 0.01 && z.abs() < 0.01, "{x} {y} {z}");
}

#[test]
fn a_track_may_name_any_part_by_its_name_in_version_1() {
    let scene = playing(&version_0(), json!({"tracks": {"leftThumbMetacarpal": [{"rot": [-90, 0, 0]}]}}));
    assert_near(bone(&scene, 0.0, &bone_of("leftThumbProximal")), [0.75, 1.4375, 0.0625]);
}

#[test]
fn a_finger_that_the_map_leaves_out_is_found_by_its_name() {
    let mut avatar = version_1();
    for (part, name) in [("leftThumbMetacarpal", "thumb1_l"), ("leftThumbProximal", "thumb2_l")] {
        avatar
            .set(&format!("{AVATAR}/humanoid/humanBones/{part}"), Value::Null)
            .set(&format!("/nodes/{}/name", node_of(part)), json!(name));
    }
    let mut motion = animation();
    motion.set("/animations/0/channels/0/target/node", json!(node_of("leftThumbMetacarpal")));
    let folder = folder_with(&avatar);
    folder.write("thumb.vrma", motion.binary());
    assert_eq!(folder.open("a.vrm thumb.vrma").unwrap().diagnostics().to_string(), "");
}

#[test]
fn a_bad_map_in_a_file_gets_a_note() {
    for (part, node, words) in [
        ("leftFoot", json!(null), "the map lacks: `leftFoot`"),
        ("leftFoot", json!(999), "no node, and are ignored: `leftFoot`"),
        ("tail", json!(3), "no body part or no node, and are ignored: `tail`"),
        ("rightHand", json!(node_of("leftHand")), "is the same bone as"),
        ("leftHand", json!(node_of("hair")), "`leftHand` cannot hang from `head`"),
    ] {
        let mut avatar = version_1();
        avatar.set(&format!("{AVATAR}/humanoid/humanBones/{part}/node"), node);
        assert_noted(&folder_with(&avatar).open("a.vrm").unwrap(), words);
    }
}

#[test]
fn expressions_are_morphs_beside_the_files_own() {
    for avatar in [version_0(), version_1()] {
        for (name, offset) in
            [("happy", [0.0, 0.5, 1.0]), ("wink", [0.0, 0.25, 0.0]), ("up", [0.0, 1.0, 0.0])]
        {
            let scene = playing(&avatar, showing(name));
            assert_near(morph_offset(&scene, 0.0), offset);
            assert_eq!(scene.diagnostics().to_string(), "");
        }
        assert_eq!(codes(playing(&avatar, showing("sad")).diagnostics()), ["unknown-morph"]);
    }
    let mut renamed = version_0();
    renamed.set("/extensions/VRM/blendShapeMaster/blendShapeGroups/0/name", json!("Grin"));
    for name in ["joy", "Joy", "happy", "Grin"] {
        assert_near(morph_offset(&playing(&renamed, showing(name)), 0.0), [0.0, 0.5, 1.0]);
    }
}

#[test]
fn a_morph_target_keeps_a_name_that_an_expression_has_too() {
    let mut avatar = version_1();
    avatar.set("/meshes/0/extras/targetNames/1", json!("happy"));
    assert_near(morph_offset(&playing(&avatar, showing("happy")), 0.0), [0.0, 1.0, 0.0]);
    let scene = playing(&avatar, showing("happy_expression"));
    assert_near(morph_offset(&scene, 0.0), [0.0, 0.5, 1.0]);
    assert_noted(&scene, "`happy_expression`");
}

#[test]
fn what_is_left_out_is_named() {
    for (pointer, value, words) in [
        (
            "expressions/preset/sad/materialColorBinds",
            json!([{}]),
            "colours and textures is not drawn: `sad`",
        ),
        ("expressions/preset/happy/isBinary", json!(true), "do not snap or hold back others: `happy`"),
        ("expressions/custom/wink/morphTargetBinds/0/index", json!(2), "not in the model: `wink`"),
        (
            "firstPerson/meshAnnotations",
            json!([{"node": MESH_NODE, "type": "firstPersonOnly"}]),
            "not drawn: `face`",
        ),
    ] {
        assert_noted(
            &folder_with(version_1().set(&format!("{AVATAR}/{pointer}"), value)).open("a.vrm").unwrap(),
            words,
        );
    }
    let pointer = format!("{AVATAR}/expressions/custom/wink/morphTargetBinds/0/weight");
    let found = diagnostics_of(folder_with(version_1().set(&pointer, json!("much"))).open("a.vrm"));
    assert_eq!(codes_and_pointers(&found), [("bad-model", Some(&*pointer))]);
}

#[test]
fn an_animation_plays_with_its_expressions_on_any_humanoid() {
    let folder = folder_with(&version_0());
    let scene = folder.open("a.vrm wave.vrma").unwrap();
    assert_near(morph_offset(&scene, 1.0), [0.0, 0.25, 0.5]);
    assert_eq!(scene.diagnostics().to_string(), "");
    assert_eq!(folder.open("wave.vrma").unwrap().diagnostics().to_string(), "");

    let scene =
        folder.load(&json!({"actors": [{"model": "builtin:humanoid", "animation": "wave.vrma"}]})).unwrap();
    let [x, y, _] = span(&scene, 1.0, "arm_l", "forearm_l");
    assert!(x > 0.1 && (x - y).abs() < 1e-3, "{x} {y}");
    assert_noted(&scene, "no morph `happy`");
}

#[test]
fn an_animation_may_move_only_the_face_and_its_gaze_is_left_out() {
    let mut motion = animation();
    motion
        .set("/extensions/VRMC_vrm_animation/humanoid", Value::Null)
        .set("/extensions/VRMC_vrm_animation/lookAt/node", json!(node_of("leftUpperArm")));
    let folder = folder_with(&version_1());
    folder.write("face.vrma", motion.binary());
    let scene = folder.open("a.vrm face.vrma").unwrap();
    assert_near(morph_offset(&scene, 1.0), [0.0, 0.25, 0.5]);
    assert_near(bone(&scene, 1.0, &bone_of("leftHand")), [0.75, 1.375, 0.0]);
    assert_noted(&scene, "`lookAt`");
}

#[test]
fn import_keeps_the_map_the_springs_and_the_expressions() {
    let [old, new] = [version_0(), version_1()].map(|avatar| imported(&avatar));
    let skeleton = &old["actors"][0]["skeleton"];
    assert_eq!(*skeleton, new["actors"][0]["skeleton"]);
    assert_eq!(skeleton["humanoid"]["leftThumbMetacarpal"], bone_of("leftThumbMetacarpal"));
    // The figure is 1.625 m in size.
    assert_eq!(
        skeleton["springs"],
        json!([{"bone": bone_of("hair"), "stiffness": 0.8, "drag": 0.25, "gravity": 1.6}])
    );
    let scene = load(&edit(old, &[("/actors/0/animation", showing("joy"))]));
    assert_near(morph_offset(&scene, 0.0), [0.0, 0.5, 1.0]);
}

#[test]
fn the_files_springs_swing_its_hair_only_when_asked() {
    let hair_end = |avatar: &Gltf, springs: bool| {
        let scene =
            folder_with(avatar).load(&json!({"actors": [{"model": "a.vrm", "springs": springs}]})).unwrap();
        bone(&scene, 0.9, &bone_of("hairEnd"))
    };
    assert_near(hair_end(&version_0(), false), [0.0, 1.25, -0.25]);
    let swung = hair_end(&version_0(), true);
    assert!(swung[1] < 1.25 && swung[2] > -0.24, "gravity pulls it down and in: {swung:?}");
    assert_near(hair_end(&version_1(), true), swung);

    let mut windy = version_0();
    windy.set("/extensions/VRM/secondaryAnimation/boneGroups/0/gravityDir", json!({"x": 1, "y": 0, "z": 0}));
    assert_noted(&folder_with(&windy).open("a.vrm").unwrap(), "only the downward part");
}

#[test]
fn a_shaders_properties_give_the_colour_the_holes_and_the_sides() {
    let mut card = Gltf::card();
    let properties = json!({"shader": "VRM/MToon", "keywordMap": {"_ALPHATEST_ON": true},
        "floatProperties": {"_CullMode": 0, "_Cutoff": 0.75}, "textureProperties": {"_MainTex": 0},
        "vectorProperties": {"_Color": [0.6, 1, 1, 1], "_MainTex": [0.5, 0, 1, 1]}});
    let black = card.floats("VEC3", &[0.0; 12]);
    card.texture(&png(2, &[RED, [0, 0, 255, 160]]))
        .set("/materials/0", json!({"normalTexture": {"index": 0}}))
        .set("/meshes/0/primitives/0/attributes/COLOR_0", black.into())
        .set("/extensions/VRM", version_0().json["extensions"]["VRM"].clone())
        .set("/extensions/VRM/materialProperties/0", properties);
    let scene =
        edit(face_on(json!({"model": "a.vrm"})), &[("/world", json!({"background": "#0f0", "ambient": 0}))]);
    let scene = folder_with(&card).load(&scene).unwrap();
    // It is seen from behind, and its texture is shifted by half.
    assert_eq!([16, 48].map(|x| pixel(&scene.draw(0.0), x, 32)), [[153, 0, 0], [0, 255, 0]]);
    assert!(!scene.diagnostics().to_string().contains("maps other than"));
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let folder = Folder::empty();
    for (name, bytes) in [("a.vrm", version_0().binary()), ("a.vrma", animation().binary())] {
        for length in (0..bytes.len()).step_by(97) {
            folder.write(name, &bytes[..length]);
            assert!(folder.open(name).is_err(), "{name} at {length}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_value_in_the_extensions_or_nodes_loads_or_says_why_not(
        file in 0..3_usize,
        changes in prop::collection::vec((0..4, any::<Index>(), prop_oneof![edge_case_value(), (0..23).prop_map(Value::from)]), 1..4),
    ) {
        let mut files = [version_0(), version_1(), animation()];
        for (section, at, value) in changes {
            replace_value(&mut files[file].json[if section == 0 { "nodes" } else { "extensions" }], at, value);
        }
        let folder = Folder::holding("a.vrm", files[file % 2].binary());
        folder.write("wave.vrma", files[2].binary());
        let actor = json!({"model": "a.vrm", "animation": "wave.vrma", "plant": true});
        assert_usable_or_explained(small_loader().load_text(&json!({"actors": [actor]}).to_string(), folder.path("scene.json")));
    }
}
