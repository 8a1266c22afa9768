//! Names that are not spelled exactly, references to clips in files, and clips that share a name.

use rigreel::{Loader, Scene};
use serde_json::{Value, json};

use crate::support::fixtures::*;
use crate::support::*;

/// The actor `héros` has the bones `racine`, `bras` and `tête`, each one further along X. A prop hangs from the last.
fn named_scene() -> Value {
    let bones = json!([
        {"name": "racine", "head": [0, 0, 0]},
        {"name": "bras", "parent": "racine", "head": [1, 0, 0]},
        {"name": "t\u{ea}te", "parent": "bras", "head": [2, 0, 0]},
    ]);
    let model = with_fields(card(), json!({"morphs": {"g\u{ea}ne": {"0": [0, 0, 1]}}}));
    let nod =
        json!({"tracks": {"t\u{ea}te": [{"rot": [0, 0, 90]}]}, "morphs": {"g\u{ea}ne": [{"weight": 1}]}});
    let skeleton = json!({"bones": bones, "weights": vec![json!({"t\u{ea}te": 1}); 4]});
    let hero = json!({
        "name": "h\u{e9}ros", "model": model, "skeleton": skeleton, "clips": {"l\u{e8}ve": nod},
        "position": "@entr\u{e9}e", "play": [{"clip": "l\u{e8}ve", "mask": "t\u{ea}te"}],
    });
    json!({
        "markers": [{"name": "entr\u{e9}e", "kind": "porte", "position": [0, 0, 5]}],
        "actors": [hero],
        "props": [{"name": "hat", "model": card(), "attach": "h\u{e9}ros/t\u{ea}te", "position": [1, 0, 0]}],
        "camera": {"keys": [{"pos": [0, 0, 9], "look": "t\u{ea}te"}]},
    })
}

#[test]
fn a_name_is_found_in_another_case_or_with_its_accents_apart() {
    for (pointer, value) in [
        ("/actors/0/skeleton/bones/2/parent", json!("Bras")),
        ("/actors/0/skeleton/weights/0", json!({"TE\u{302}TE": 1})),
        ("/actors/0/clips/l\u{e8}ve/morphs", json!({"Ge\u{302}ne": [{"weight": 1}]})),
        ("/actors/0/boneMap", json!({"te\u{302}te": "T\u{ca}TE"})),
        ("/actors/0/play/0/clip", json!("Le\u{300}ve")),
        ("/actors/0/play/0/mask", json!("Te\u{302}te")),
        ("/actors/0/position", json!("@Entre\u{301}e")),
        ("/actors/0/position", json!("@PORTE")),
        ("/props/0/attach", json!("He\u{301}ros/Te\u{302}te")),
        ("/camera/keys/0/look", json!("T\u{ea}te")),
    ] {
        let scene = load(&edit(named_scene(), &[(pointer, value)]));
        assert!(codes(scene.diagnostics()).is_empty(), "{pointer}: {}", scene.diagnostics());
        assert_near(vertices(&scene, 0.0)[0], [3.0, -3.0, 6.0]);
        assert_near(prop(&scene, 0.0, "hat"), [2.0, 1.0, 5.0]);
        assert_near(scene.pose(0.0).camera_look(), [2.0, 0.0, 5.0]);
    }
    let looking = load(&edit(named_scene(), &[("/camera/keys/0/look", json!("HAT"))]));
    assert_near(looking.pose(0.0).camera_look(), [2.0, 1.0, 5.0]);
}

#[test]
fn an_exact_name_wins_and_two_that_fit_are_both_named() {
    let twins = [
        ("/actors/0/skeleton/bones/3", json!({"name": "Bras", "head": [7, 0, 0]})),
        ("/actors/0/clips/L\u{e8}ve", json!({"tracks": {}})),
        ("/props/1", json!({"name": "Hat", "model": card()})),
        ("/markers/1", json!({"name": "Entr\u{e9}e", "position": [0, 0, 0]})),
    ];
    let scene = edit(named_scene(), &twins);
    assert_near(prop(&load(&scene), 0.0, "hat"), [2.0, 1.0, 5.0]);
    for (pointer, name, code, both) in [
        ("/actors/0/skeleton/bones/2/parent", "BRAS", "unknown-parent", "`bras`, `Bras`"),
        ("/actors/0/play/0/mask", "BRAS", "unknown-bone", "`bras`, `Bras`"),
        ("/actors/0/play/0/clip", "L\u{c8}VE", "unknown-clip", "`l\u{e8}ve`, `L\u{e8}ve`"),
        ("/actors/0/position", "@ENTR\u{c9}E", "unknown-marker", "`entr\u{e9}e`, `Entr\u{e9}e`"),
        ("/camera/keys/0/look", "h\u{e9}ros/BRAS", "unknown-look", "`bras`, `Bras`"),
        ("/camera/keys/0/look", "HAT", "unknown-look", "`hat`, `Hat`"),
    ] {
        let error = try_load(&edit(scene.clone(), &[(pointer, json!(name))])).unwrap_err();
        let diagnostic = first_of(error.diagnostics());
        assert!(diagnostic.code() == code && diagnostic.message().ends_with(both), "{}", error.diagnostics());
    }
}

#[test]
fn a_name_that_is_all_separators_is_refused() {
    for (pointer, separator, code) in
        [("/camera/keys/0/look", "/", "unknown-look"), ("/actors/0/play/0/clip", "a#", "missing-file")]
    {
        let error = try_load(&edit(named_scene(), &[(pointer, json!(separator.repeat(5000)))])).unwrap_err();
        assert_eq!(codes(error.diagnostics()), [code]);
    }
}

#[test]
fn a_mesh_is_hidden_by_its_name_in_another_case() {
    let mut model = card();
    model.as_object_mut().unwrap().remove("faces");
    model["meshes"] =
        json!([{"name": "lid", "faces": [[0, 1, 2]]}, {"name": "base", "faces": [[0, 1, 2, 3]]}]);
    let scene = load(&face_on(json!({"model": model, "hide": "LID"})));
    assert_eq!(first_actor(&scene, 0.0).triangle_count(), 2);
}

#[test]
fn a_wrong_clip_gets_a_suggestion_and_then_a_short_list() {
    let clips = Value::from_iter((0..76).map(|number| (format!("step{number}"), json!({"tracks": {}}))));
    let error =
        try_load(&face_on(json!({"model": card(), "clips": clips, "animation": "stpe75"}))).unwrap_err();
    let text = error.diagnostics().to_string();
    let (before, after) = text.split_once("did you mean `step75`?").unwrap();
    assert!(!before.contains("`step0`") && after.contains("`step11` and 64 more"), "{text}");
}

/// A glTF whose clips have these names. Each moves the card along X, at `distance` times its number a second.
fn moving_card(names: &[&str], distance: f32) -> String {
    let mut gltf = Gltf::card();
    for (name, number) in names.iter().zip(1_u8..) {
        let end = 2.0 * distance * f32::from(number);
        gltf.clip(name, (0, "translation", "LINEAR"), "VEC3", &[0.0, 0.0, 0.0, end, 0.0, 0.0]);
    }
    gltf.text()
}

/// How far the clip that plays moves the card in a second.
fn distance_moved(scene: &Scene) -> f64 {
    (2.0 * (vertices(scene, 0.5)[0][0] - vertices(scene, 0.0)[0][0])).round()
}

#[test]
fn a_reference_to_a_file_means_that_file() {
    let folder = Folder::holding("take#1.gltf", moving_card(&["Idle", "Run", "Run#2"], 10.0));
    folder.write("hero.gltf", moving_card(&["Run", "Rig|jump.gltf"], 1.0));
    folder.write("jump.gltf", moving_card(&["Run"], 100.0));
    folder.write("take/notes.txt", "");
    let playing = |clip: &str| folder.load(&face_on(json!({"model": "hero.gltf", "animation": clip})));
    for (clip, distance) in [
        ("take#1.gltf", 10.0),
        ("take#1.gltf#Run", 20.0),
        ("take#1.gltf#Run#2", 30.0),
        ("jump.gltf#Rig|Run", 100.0),
        ("jump.gltf", 100.0),
    ] {
        assert_eq!(distance_moved(&playing(clip).unwrap()), distance, "{clip}");
        assert_eq!(distance_moved(&folder.open(&format!("hero.gltf {clip}")).unwrap()), distance, "{clip}");
    }
    for (clip, file) in [("lost.fbx#Armature|Run", "lost.fbx`"), ("take#2.gltf#Run", "take#2.gltf`")] {
        let error = playing(clip).unwrap_err();
        let diagnostic = first_of(error.diagnostics());
        assert!(
            diagnostic.code() == "missing-file" && diagnostic.message().contains(file),
            "{}",
            error.diagnostics()
        );
    }
    assert_eq!(distance_moved(&folder.open("hero.gltf#0 jump.gltf#0").unwrap()), 1.0);
}

#[test]
fn clips_that_share_a_name_are_named_after_their_files() {
    let folder = Folder::holding("hero.gltf", moving_card(&["mixamo.com"], 1.0));
    folder.write("left.gltf", moving_card(&["mixamo.com"], 10.0));
    folder.write("more/left.gltf", moving_card(&["mixamo.com"], 20.0));
    folder.write("pack.gltf", moving_card(&["mixamo.com", "hop", "hop"], 100.0));
    let names = "hero.gltf left.gltf more/left.gltf pack.gltf";
    let scene = folder.open(names).unwrap();
    assert_eq!(
        first_actor(&scene, 0.0).clip_names(),
        ["left", "left_2", "pack|mixamo.com", "hop", "hop_2", "hero"]
    );
    for (clip, distance) in [
        ("mixamo.com", 10.0),
        ("left", 10.0),
        ("left_2", 20.0),
        ("pack|mixamo.com", 100.0),
        ("hop_2", 300.0),
        ("hero", 1.0),
        ("5", 1.0),
    ] {
        let scene = Loader::new().clip(clip).load(names.split(' ').map(|name| folder.path(name))).unwrap();
        assert_eq!(distance_moved(&scene), distance, "{clip}");
    }
}
