//! Parts in files of their own, named by a scene or given side by side.

use rigreel::{Error, Loader, Scene};
use serde_json::{Value, json};

use crate::support::*;

/// A folder with each part of `base` under `Parts/`, and the same scene with everything inline.
fn split_into_files() -> (Folder, Value) {
    let skin = png(2, &[[255, 0, 0, 255], [0, 255, 0, 255]]);
    let actor = edit(base()["actors"][0].clone(), &[("/texture", json!(data_url(&skin)))]);
    let whole = json!({"actors": [actor], "camera": base()["camera"]});
    let folder = Folder::with(&whole);
    for part in ["model", "skeleton", "animation"] {
        folder.write(&format!("Parts/{part}.json"), actor[part].to_string());
    }
    folder.write("Parts/camera.json", whole["camera"].to_string());
    folder.write("Parts/skin.png", skin);
    (folder, whole)
}

fn load_parts(folder: &Folder, loader: Loader, names: &str) -> Result<Scene, Error> {
    loader.load(names.split(' ').map(|name| folder.path("Parts").join(name)))
}

#[test]
fn separate_parts_in_any_order_make_the_same_scene() {
    let (folder, whole) = split_into_files();
    let mut names = ["skin.png", "animation.json", "camera.json", "skeleton.json", "model.json"];
    for _ in 0..names.len() {
        names.rotate_left(1);
        assert_eq!(
            load_parts(&folder, Loader::new(), &names.join(" ")).unwrap().draw(0.4),
            load(&whole).draw(0.4)
        );
    }
}

#[test]
fn names_are_relative_to_their_file_and_may_be_written_as_on_windows() {
    let (folder, whole) = split_into_files();
    let actor = json!({"model": "..\\parts\\MODEL.json", "skeleton": "../Parts/skeleton.json",
        "animation": "../Parts/animation.json", "texture": "../PARTS/Skin.PNG"});
    folder.write(
        "shots/a.json",
        json!({"actors": [actor, actor], "camera": "../Parts/camera.json"}).to_string(),
    );
    let scene = Scene::load(folder.path("shots/a.json")).unwrap();
    assert_eq!((scene.draw(0.4), scene.files().len()), (load(&whole).draw(0.4), 6));
}

#[test]
fn a_mistake_in_a_shared_file_is_reported_once_in_that_file() {
    let (folder, _) = split_into_files();
    folder.write("Parts/animation.json", "{\"tracks\": {\n\"tail\": []}}");
    let actor = |name| json!({"name": name, "model": "Parts/model.json", "skeleton": "Parts/skeleton.json", "animation": "Parts/animation.json"});
    folder.write("scene.json", json!({"actors": [actor("a"), actor("b")]}).to_string());
    let found = diagnostics_of(Scene::load(folder.path("scene.json")));
    let places: Vec<_> =
        found.iter().map(|diagnostic| (diagnostic.file().unwrap().to_owned(), diagnostic.line())).collect();
    assert_eq!(places, [(folder.path("Parts/animation.json"), Some(2))]);
    assert_eq!(Vec::from_iter(found.unmatched_bones().iter().map(|bone| bone.actor())), ["a", "b"]);
}

#[test]
fn the_wrong_file_is_named_for_what_it_is() {
    let (folder, _) = split_into_files();
    for (name, words) in [
        ("scene.json", "is a scene"),
        ("Parts/skin.png", "is an image"),
        ("Parts/skeleton.json", "is a skeleton"),
        ("Parts", "is a folder"),
        ("Parts/modle.json", "did you mean `model.json`"),
    ] {
        folder.write("scene.json", json!({"props": [{"model": name}]}).to_string());
        let output = Scene::load(folder.path("scene.json")).unwrap_err().to_string();
        assert!(output.contains(words), "{output}");
    }
}

#[test]
fn parts_that_make_no_scene_are_refused() {
    let (folder, _) = split_into_files();
    folder.write("Parts/package.json", r#"{"name": "left-pad"}"#);
    folder.write("Parts/a.zip", b"PK\x03\x04\x14\0\0\0\x08");
    folder.write("Parts/empty.json", " // nothing\n");
    std::fs::File::create(folder.path("Parts/huge.json")).unwrap().set_len((512 << 20) + 1).unwrap();
    for (names, code) in [
        ("animation.json", "wrong-part"),
        ("model.json model.json", "wrong-part"),
        ("../scene.json skin.png", "wrong-part"),
        ("package.json", "not-a-scene"),
        ("a.zip", "not-a-scene"),
        ("empty.json", "empty-file"),
        ("huge.json", "limit"),
    ] {
        assert_eq!(
            codes(load_parts(&folder, Loader::new(), names).unwrap_err().diagnostics()),
            [code],
            "{names}"
        );
    }
}

#[test]
fn a_skeleton_and_a_motion_can_be_checked_without_a_model() {
    let (folder, _) = split_into_files();
    let scene = load_parts(&folder, Loader::new(), "skeleton.json animation.json").unwrap();
    assert_eq!(codes(scene.diagnostics()), ["no-model"]);
    assert_eq!(first_actor(&scene, 0.0).bones().len(), 2);
}

#[test]
fn clip_chooses_among_motions_by_name_or_number() {
    let (folder, _) = split_into_files();
    folder.write("Parts/other.json", r#"{"name": "wave", "duration": 7, "tracks": {}}"#);
    let load_with_clip = |clip: &str| {
        load_parts(&folder, Loader::new().clip(clip), "model.json skeleton.json animation.json other.json")
    };
    assert_eq!(
        ["0", "1", "wave", "other"].map(|clip| load_with_clip(clip).unwrap().duration()),
        [1.0, 7.0, 7.0, 7.0]
    );
    assert!(load_with_clip("wav").unwrap_err().to_string().contains("`animation`, `wave`"));
}

#[test]
fn textures_are_read_in_every_listed_format() {
    let folder = Folder::empty();
    let image = image::RgbImage::from_pixel(8, 8, image::Rgb([0, 0, 0]));
    for ending in ["png", "jpg", "gif", "bmp", "tga", "webp"] {
        image.save(folder.path(&format!("skin.{ending}"))).unwrap();
        let edits =
            [("/actors/0/texture", json!(format!("skin.{ending}"))), ("/world/background", json!("red"))];
        let scene =
            Loader::new().load_text(&edit(base(), &edits).to_string(), folder.path("scene.json")).unwrap();
        assert_eq!(pixel(&scene.draw(0.0), 32, 24), [0; 3], "{ending}");
    }
}
