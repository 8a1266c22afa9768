//! FBX, as text and in its binary form.

use serde_json::json;

use crate::support::binary_fbx::binary_fbx;
use crate::support::fixtures::*;
use crate::support::*;

#[test]
fn it_is_converted_to_metres_with_y_up_and_plays_its_take() {
    let scene = Folder::holding("card.fbx", FBX)
        .load(&face_on(json!({"model": "card.fbx", "animation": "bend"})))
        .unwrap();
    assert_eq!(scene.duration(), 1.0);
    assert_near(bone(&scene, 0.5, "tip"), [1.0, 0.0, 0.0]);
    let posed = vertices(&scene, 0.5);
    let half = 0.5_f64.sqrt();
    assert_near(posed[0], [-1.0, -1.5, 0.0]);
    assert_near(posed[2], [1.0 - half, half, 0.0]);
}

#[test]
fn its_texture_is_found_beside_it_and_its_colour_is_used_without_it() {
    let folder = Folder::holding("card.fbx", FBX);
    let load = || folder.load(&face_on(json!({"model": "card.fbx"}))).unwrap();
    assert_eq!(
        (codes(load().diagnostics()), pixel(&load().draw(0.0), 9, 9)),
        (vec!["missing-file"], [0, 0, 255])
    );
    folder.write("skin.png", png(1, &[RED, [0, 255, 0, 255]]));
    assert_eq!([9, 50].map(|y| pixel(&load().draw(0.0), 9, y)), [[255, 0, 0], [0, 255, 0]]);
}

#[test]
fn its_text_may_have_any_line_endings() {
    let scene = Folder::holding("card.fbx", FBX.replace('\n', "\r")).open("card.fbx").unwrap();
    assert_near(bone(&scene, 0.0, "tip"), [1.0, 0.0, 0.0]);
}

#[test]
fn the_binary_form_poses_and_draws_as_the_text_does() {
    let open = |bytes: &[u8]| {
        let folder = Folder::holding("card.fbx", bytes);
        folder.write("skin.png", png(2, &[RED, BLUE]));
        folder.open("card.fbx").unwrap()
    };
    let text = open(FBX.as_bytes());
    for version in [7400, 7500] {
        let binary = open(&binary_fbx(FBX, version));
        assert_eq!(codes(binary.diagnostics()), [""; 0]);
        let actor = first_actor(&binary, 0.5);
        assert_eq!(
            [actor.mesh_names(), actor.morph_names(), actor.clip_names()],
            [["card"], ["droop"], ["Rig|Bend"]]
        );
        assert_eq!(actor.bones(), first_actor(&text, 0.5).bones());
        assert_eq!(actor.vertices(), vertices(&text, 0.5));
        assert!(binary.draw(0.5) == text.draw(0.5), "version {version}");
    }
}
