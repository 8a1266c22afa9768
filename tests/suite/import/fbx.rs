//! FBX, as text and in its binary form.

use rigreel::Scene;
use serde_json::json;

use crate::support::binary_fbx::binary_fbx;
use crate::support::fixtures::*;
use crate::support::text_fbx::*;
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

/// A scene of a card whose material has these properties, on blue.
fn with_material(properties: &[(&str, &str)], ambient: f64) -> Scene {
    let mut fbx = TextFbx::default();
    let card = fbx.card("card", SCENE_ROOT, &[]);
    fbx.add(["Material", "paint", ""], &properties70(properties), card);
    let scene = edit(
        face_on(json!({"model": "a.fbx"})),
        &[("/world", json!({"background": "#00f", "ambient": ambient}))],
    );
    Folder::holding("a.fbx", fbx.text()).load(&scene).unwrap()
}

#[test]
fn transparency_is_read_as_each_exporter_writes_it() {
    const HALF: [u8; 3] = [128, 0, 128];
    for (properties, wanted) in [
        (&[("TransparencyFactor", "0.5")][..], HALF),
        (&[("TransparencyFactor", "1"), ("TransparentColor", "0.5,0.5,0.5")], HALF),
        (&[("TransparencyFactor", "0.5"), ("TransparentColor", "1,0,0"), ("Opacity", "0.5")], HALF),
        (&[("TransparencyFactor", "1"), ("TransparentColor", "0,0,0")], [255, 0, 0]),
        (&[("TransparencyFactor", "0"), ("TransparentColor", "1,1,1")], [255, 0, 0]),
        (&[("TransparentColor", "1,1,1"), ("Opacity", "1")], [255, 0, 0]),
    ] {
        let scene = with_material(&[&[("DiffuseColor", "1,0,0")], properties].concat(), 1.0);
        let got = pixel(&scene.draw(0.0), 32, 32);
        assert!(
            got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1),
            "{properties:?}: {got:?}"
        );
    }
    assert_noted(&with_material(&[("Opacity", "0")], 1.0), "wholly transparent");
}

#[test]
fn a_material_is_drawn_in_its_glow_if_that_is_the_brighter() {
    let glowing = with_material(&[("DiffuseColor", "0.01,0.01,0.01"), ("EmissiveColor", "1,0,0")], 0.0);
    assert_eq!(pixel(&glowing.draw(0.0), 32, 32), [255, 0, 0]);
    let off =
        with_material(&[("DiffuseColor", "0,1,0"), ("EmissiveColor", "1,0,0"), ("EmissiveFactor", "0")], 1.0);
    assert_eq!((pixel(&off.draw(0.0), 32, 32), codes(off.diagnostics())), ([0, 255, 0], vec![]));
    let faint = with_material(&[("DiffuseColor", "0,1,0"), ("EmissiveColor", "0.1,0,0")], 1.0);
    assert_noted(&faint, "the glow of these materials is not drawn: `paint`");
}

#[test]
fn a_vertex_without_weights_stays_with_its_mesh_unless_that_is_bound_again() {
    let half_skinned = FBX.replace(" C: \"OO\",7,6\n", "").replace("a: 1,2 }", "a: 2,2 }");
    let folder = Folder::holding("card.fbx", half_skinned);
    folder.write("skin.png", png(1, &[RED]));
    let scene = folder.open("card.fbx").unwrap();
    assert_noted(&scene, "without weights, which do not follow the skeleton: `card`");
    let posed = vertices(&scene, 0.5);
    assert_near(posed[1], [1.0, -1.0, 0.0]);
    assert_near(posed[2], [1.0 - 0.5_f64.sqrt(), 0.5_f64.sqrt(), 0.0]);
    for bind in ["nearest", "heat"] {
        let actor = json!({"model": "card.fbx", "animation": 0, "bind": bind});
        let posed = vertices(&folder.load(&face_on(actor)).unwrap(), 0.5);
        assert_near(posed[3], [1.0 - 3.0 * 0.5_f64.sqrt(), -0.5_f64.sqrt(), 0.0]);
    }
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
