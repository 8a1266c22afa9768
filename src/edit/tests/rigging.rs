//! Changing skeletons.

use glam::DVec3;
use serde_json::json;

use super::{FIRST, Fixture, assert_near, bone};
use crate::edit::skeleton;

fn winged() -> Fixture {
    let bones = json!([
        {"name": "root", "head": [0, 0, 0]},
        {"name": "wing_l", "parent": "root", "head": [1, 0, 0], "mirror": true},
        {"name": "tip_l", "parent": "wing_l", "head": [2, 0, 0], "mirror": true},
    ]);
    Fixture::of(
        json!({"actors": [{"model": {"parts": [{"box": 1}]}, "skeleton": {"bones": bones}}]}).to_string(),
    )
}

impl Fixture {
    #[track_caller]
    fn move_head(&mut self, name: &str, head: DVec3) {
        self.edit(|transaction, scene| {
            skeleton::move_head(transaction, &scene.objects[FIRST], bone(scene, name), head)
        });
    }
}

#[test]
fn a_twin_is_moved_and_deleted_through_its_original() {
    let mut fixture = winged();
    fixture.move_head("wing_r", DVec3::new(-0.5, 0.2, 0.1));
    assert_eq!(fixture.value("/actors/0/skeleton/bones/1/head"), json!([0.5, 0.2, 0.1]));
    fixture.edit(|transaction, scene| {
        skeleton::delete_bone(transaction, &scene.objects[FIRST], bone(scene, "wing_r"))
    });
    let scene = fixture.scene();
    assert_eq!(scene.objects[FIRST].bones().len(), 3);
    assert_eq!(scene.objects[FIRST].skeleton.parent(bone(&scene, "tip_r")), Some(bone(&scene, "root")));
}

#[test]
fn a_bare_model_gets_a_root_and_then_a_chain_with_names_of_their_own() {
    let mut fixture = Fixture::of(json!({"actors": [{"model": {"parts": [{"box": 2}]}}]}).to_string());
    let mut parent: Option<String> = None;
    for wanted in ["bone", "bone_2", "bone_3"] {
        let added = fixture.edit(|transaction, scene| {
            skeleton::add_bone(
                transaction,
                &scene.objects[FIRST],
                parent.as_ref().map(|name| bone(scene, name)),
                " ",
            )
        });
        assert_eq!(added, wanted);
        parent = Some(added);
    }
    let [root, middle, tip] = ["bone", "bone_2", "bone_3"].map(|name| fixture.joint(name, 0.0));
    assert_near(root, DVec3::NEG_Y);
    assert!(middle.y > root.y);
    assert_near(tip - middle, middle - root);
}

#[test]
fn a_fitted_joint_is_corrected_and_the_bones_are_written_out_as_they_are() {
    let mut fixture = Fixture::of(json!({"actors": [{"model": "builtin:humanoid"}]}).to_string());
    let refusal = fixture
        .try_edit(|transaction, scene| skeleton::add_bone(transaction, &scene.objects[FIRST], None, "tail"));
    assert!(refusal.unwrap_err().to_string().contains("Write Out the Bones"));

    fixture.edit(|transaction, scene| skeleton::fit_automatically(transaction, &scene.objects[FIRST]));
    let elbow = fixture.joint("forearm_l", 0.0) + DVec3::Y * 0.03;
    fixture.move_head("forearm_l", elbow + DVec3::X * 0.01);
    fixture.move_head("forearm_l", elbow);
    assert_near(fixture.joint("forearm_l", 0.0), elbow);
    assert_eq!(fixture.value("/actors/0/skeleton/joints").as_object().unwrap().len(), 1);

    fixture.edit(|transaction, scene| skeleton::write_out(transaction, &scene.objects[FIRST]));
    assert_near(fixture.joint("forearm_l", 0.0), elbow);
    assert_eq!(fixture.value("/actors/0/bind"), "heat");
}
