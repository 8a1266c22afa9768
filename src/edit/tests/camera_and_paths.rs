//! Keys of the camera, of paths and of lights; the clips and meshes of an actor; and saving a scene elsewhere.

use std::fs;

use glam::DVec3;
use serde_json::json;

use super::{FIRST, Fixture, assert_near};
use crate::edit::camera::{self, View};
use crate::edit::keys::KeyTimes;
use crate::edit::light::LightEdit;
use crate::edit::placement::Placement;
use crate::edit::{NewValue, clips, models};
use crate::eval::CameraState;
use crate::scene::Scene;

const VIEW: View = View { position: Some(DVec3::new(1.0, 2.0, 3.0)), look: Some(DVec3::Y), fov: Some(50.0) };

fn crate_at(position: serde_json::Value) -> serde_json::Value {
    json!({"name": "crate", "model": {"parts": [{"box": 1}]}, "position": position})
}

#[test]
fn a_camera_is_made_for_its_first_key() {
    let mut fixture = Fixture::of(json!({"props": [crate_at(json!([0, 0, 0]))]}).to_string());
    fixture.edit(|transaction, scene| camera::set_key(transaction, scene, 2.0 / 30.0, VIEW));
    assert_eq!(
        fixture.value("/camera"),
        json!({"keys": [{"t": 0.0666, "pos": [1, 2, 3], "look": [0, 1, 0]}]})
    );
}

#[test]
fn a_camera_key_gives_its_view_and_leaves_those_of_the_other_keys() {
    let keys = json!([{"pos": [0, 1, 4], "follow": "crate", "look": "crate"}, {"t": 2, "fov": 30}, {"t": 3, "shot": "close", "frame": "crate"}]);
    let mut fixture =
        Fixture::of(json!({"props": [crate_at(json!([5, 0, 0]))], "camera": {"keys": keys}}).to_string());
    let later = CameraState::at(&fixture.scene(), 2.0);
    for t in [1.0, 0.0, 3.0] {
        fixture.edit(|transaction, scene| camera::set_key(transaction, scene, t, VIEW));
        let scene = fixture.scene();
        assert_near(CameraState::at(&scene, t).position, [1.0, 2.0, 3.0]);
        assert_near(CameraState::at(&scene, t).look, DVec3::Y);
        assert_eq!(CameraState::at(&scene, 2.0), later);
    }
}

#[test]
fn a_key_of_the_films_own_view_goes_on_following_and_keeps_no_shake() {
    let mut prop = crate_at(json!([0, 0, 0]));
    prop["path"] = json!([{"pos": [0, 0, 0]}, {"t": 4, "pos": [8, 0, 0]}]);
    let keys = json!([{"pos": [0, 1, 4], "follow": "crate", "look": [0, 1, 0], "shake": 0.3}]);
    let mut fixture = Fixture::of(json!({"props": [prop], "camera": {"keys": keys}}).to_string());
    let before = CameraState::at(&fixture.scene(), 3.0);
    fixture.edit(|transaction, scene| camera::set_key(transaction, scene, 1.0, View::at(scene, 1.0)));
    assert_eq!(fixture.value("/camera/keys/1"), json!({"t": 1, "look": [0, 1, 0]}));
    assert_eq!(CameraState::at(&fixture.scene(), 3.0), before);
}

#[test]
fn a_later_key_that_was_automatic_keeps_its_view_and_its_comment() {
    let text = format!(
        "{{\"props\": [{}], \"camera\": {{\"keys\": [{{}}, {{\n\"t\": 4 // end\n}}]}}}}",
        crate_at(json!([0, 0, 0]))
    );
    let mut fixture = Fixture::of(text);
    let later = CameraState::at(&fixture.scene(), 4.0);
    fixture.edit(|transaction, scene| camera::set_key(transaction, scene, 2.0, VIEW));
    assert_near(CameraState::at(&fixture.scene(), 4.0).position, later.position);
    assert!(fixture.text().contains("// end"));
}

#[test]
fn an_object_gets_keys_once_it_has_a_path_unless_the_whole_path_is_changed() {
    let mut fixture = Fixture::of(json!({"props": [crate_at(json!([1, 0, 0]))]}).to_string());
    fn at(scene: &Scene, t: f64) -> Placement<'_> {
        Placement::new(scene, FIRST, t, false)
    }
    fixture.edit(|transaction, scene| at(scene, 1.0).move_by(transaction, DVec3::X));
    fixture.edit(|transaction, scene| at(scene, 1.0).turn(transaction, DVec3::X, 120.0));
    assert_eq!(
        [fixture.value("/props/0/position"), fixture.value("/props/0/rotation")],
        [json!([2, 0, 0]), json!([120, 0, 0])]
    );
    fixture.editor.undo();

    fixture.edit(|transaction, scene| at(scene, 0.0).key_all(transaction));
    fixture.edit(|transaction, scene| at(scene, 1.0).move_by(transaction, DVec3::Z));
    fixture.edit(|transaction, scene| at(scene, 1.0).turn(transaction, DVec3::Y, 135.0));
    fixture.edit(|transaction, scene| Placement::new(scene, FIRST, 0.5, true).move_by(transaction, DVec3::Y));
    assert_eq!(
        fixture.value("/props/0/path"),
        json!([{"t": 0, "pos": [2, 1, 0], "rotY": 0}, {"t": 1, "pos": [2, 1, 1], "rotY": 135}])
    );

    fixture.edit(|transaction, scene| at(scene, 0.0).face_along_path(transaction, true));
    assert_eq!(
        fixture.value("/props/0/path"),
        json!([{"t": 0, "pos": [2, 1, 0], "rotY": "auto"}, {"t": 1, "pos": [2, 1, 1]}])
    );
    let refusal =
        fixture.try_edit(|transaction, scene| at(scene, 0.0).turn(transaction, DVec3::Y, 10.0)).unwrap_err();
    assert!(refusal.to_string().contains("faces along its path"));
}

#[test]
fn a_key_at_a_marker_stays_written_from_it() {
    let prop = json!({"model": {"parts": [{"box": 1}]}, "path": [{"pos": "@gate"}]});
    let mut fixture = Fixture::of(
        json!({"props": [prop], "markers": [{"name": "gate", "position": [4, 0, 0]}]}).to_string(),
    );
    fixture
        .edit(|transaction, scene| Placement::new(scene, FIRST, 0.0, false).move_by(transaction, DVec3::Z));
    assert_eq!(fixture.value("/props/0/path"), json!([{"pos": "@gate + [0, 0, 1]"}]));
}

#[test]
fn a_light_gets_keys_for_the_values_that_have_them() {
    let mut fixture = Fixture::of(json!({"props": [], "lights": [{"pos": [0, 2, 0]}]}).to_string());
    fixture.edit(|transaction, scene| LightEdit::new(scene, 0, 0.0).key_all(transaction));
    for field in ["intensity", "range"] {
        fixture.edit(|transaction, scene| {
            LightEdit::new(scene, 0, 1.0).set(transaction, field, NewValue::Number(3.0))
        });
    }
    let keys = json!([{"t": 0, "pos": [0, 2, 0], "intensity": 1}, {"t": 1, "intensity": 3}]);
    assert_eq!(fixture.value("/lights/0"), json!({"pos": [0, 2, 0], "keys": keys, "range": 3}));
}

#[test]
fn a_clip_is_played_from_a_time_and_never_in_place_of_written_keys() {
    let mut fixture = Fixture::of(
        json!({"actors": [{"model": "builtin:humanoid", "animation": {"tracks": {}}}]}).to_string(),
    );
    for (clip, t) in [("run", 2.0), ("walk", 1.0)] {
        fixture.edit(|transaction, scene| {
            clips::play_from(transaction, &scene.objects[FIRST], clip, t, KeyTimes::in_scene(scene))
        });
    }
    assert_eq!(
        fixture.value("/actors/0/play"),
        json!([{"t": 1, "clip": "walk", "fade": 0.25}, {"t": 2, "clip": "run", "fade": 0.25}])
    );
    assert!(
        fixture
            .try_edit(|transaction, scene| clips::set_animation(transaction, &scene.objects[FIRST], "idle"))
            .is_err()
    );
}

#[test]
fn meshes_are_hidden_and_shown_again() {
    let text = json!({"props": [{"model": {"parts": [{"box": 1, "name": "a"}, {"box": 2, "name": "b"}, {"box": 3}]}}]}).to_string();
    let mut fixture = Fixture::of(&text);
    for (mesh, is_hidden, count) in [("a", true, 2), ("b", true, 1), ("a", false, 2), ("b", false, 3)] {
        fixture.edit(|transaction, scene| {
            models::set_hidden(transaction, &scene.objects[FIRST], mesh, is_hidden)
        });
        assert_eq!(fixture.scene().objects[FIRST].body.submeshes.len(), count);
    }
    assert_eq!(fixture.text(), text);
}

#[test]
fn a_scene_that_is_saved_in_another_folder_still_finds_its_files() {
    let actor = json!({"name": "nod.json", "model": "builtin:humanoid", "clips": {"yes": ".\\Nod.json#0"}, "animation": "yes"});
    let mut fixture = Fixture::of(json!({"actors": [actor]}).to_string());
    fs::write(
        fixture.path.with_file_name("nod.json"),
        r#"{"tracks": {"head": [{"t": 4, "rot": [9, 0, 0]}]}}"#,
    )
    .unwrap();
    let copy = fixture.path.with_file_name("films/copy.json");
    fixture.editor.save_as(&fixture.path, &copy, &fixture.scene().files).unwrap();
    let scene = Scene::load(&copy).unwrap();
    assert_eq!((scene.duration(), scene.objects[FIRST].name.as_str()), (4.0, "nod.json"));
    assert!(fs::read_to_string(copy).unwrap().contains(r#""../nod.json#0""#));
}
