//! Textures that show one cell at a time.

use rigreel::Scene;
use serde_json::{Value, json};

use super::{head, saying};
use crate::support::*;

/// Three cells across and two down, each of 2 by 2 texels. A texel's red is ten times its cell's number, and its green
/// says which of the four it is.
fn sheet() -> String {
    let texel = |index: u8| {
        let (x, y) = (index % 6, index / 6);
        [10 * (x / 2 + y / 2 * 3), 10 * (x % 2 + y % 2 * 2), 255, 255]
    };
    data_url(&png(6, &Vec::from_iter((0..24).map(texel))))
}

fn card_with(fields: Value) -> Value {
    face_on(with_fields(json!({"model": card(), "texture": sheet(), "unlit": true}), fields))
}

/// The cells that show on the left and on the right.
fn cells(scene: &Scene, t: f64) -> [u8; 2] {
    [16, 48].map(|x| pixel(&scene.draw(t), x, 16)[0] / 10)
}

#[test]
fn cells_run_along_each_row_from_the_top_and_uvs_span_one() {
    let scene = load(&card_with(json!({"flipbook": {"grid": [3, 2], "fps": 10}})));
    for frame in -1..8_i32 {
        assert_eq!(cells(&scene, f64::from(frame) * 0.1), [frame.rem_euclid(6) as u8; 2], "{frame}");
    }
    let picture = scene.draw(0.4);
    let corners = [(0, 0), (63, 0), (0, 63), (63, 63)].map(|(x, y)| pixel(&picture, x, y));
    assert_eq!(corners, [0, 10, 20, 30].map(|green| [40, green, 255]));
}

#[test]
fn an_object_overrides_a_part_and_that_a_model() {
    let still = |cell: u32| json!({"grid": [3, 2], "keys": [{"frame": cell}]});
    let half =
        |name: &str, x: f64| json!({"plane": [1, 2], "rotation": [90, 0, 0], "at": [x, 0, 0], "name": name});
    let parts = [with_fields(half("left", -0.5), json!({"flipbook": still(2)})), half("right", 0.5)];
    let model = json!({"parts": parts, "flipbook": still(1)});
    let for_right = with_fields(still(4), json!({"mesh": "right"}));
    let cases = [
        (Value::Null, [2, 1]),
        (still(3), [3, 3]),
        (for_right.clone(), [2, 4]),
        (json!([for_right, still(5)]), [5, 4]),
    ];
    for (flipbook, wanted) in cases {
        assert_eq!(cells(&load(&card_with(json!({"model": model, "flipbook": flipbook}))), 0.0), wanted);
    }
}

#[test]
fn a_mesh_cuts_its_own_texture_and_an_export_keeps_the_first_cell() {
    let keys = json!([{"t": 2, "frame": 0}, {"t": 1, "frame": 5}]);
    let mesh =
        json!({"faces": [[0, 1, 2, 3]], "texture": sheet(), "flipbook": {"grid": [3, 2], "keys": keys}});
    let model = with_fields(card(), json!({"faces": null, "meshes": [mesh]}));
    let scene = load(&card_with(json!({"model": model, "texture": null})));
    assert_eq!([0.0, 1.9, 2.0].map(|t| cells(&scene, t)[0]), [5, 5, 0]);

    let folder = Folder::empty();
    scene.export(folder.path("card.glb")).unwrap();
    assert_eq!(
        cells(&folder.load(&face_on(json!({"model": "card.glb", "unlit": true}))).unwrap(), 2.0),
        [5, 5]
    );
}

#[test]
fn a_key_of_a_prop_may_be_at_a_named_time() {
    let keys = json!([{"frame": 1}, {"t": "pause.end + 0.5", "frame": 4}]);
    let prop = json!({"model": card(), "texture": sheet(), "unlit": true, "flipbook": {"grid": [3, 2], "keys": keys}});
    let actor = with_fields(head(), json!({"position": [9, 0, 0]}));
    let scene =
        load(&with_fields(saying(actor, json!({"wait": 2, "name": "pause"})), json!({"props": [prop]})));
    assert_eq!([2.45, 2.55].map(|t| cells(&scene, t)[0]), [1, 4]);
}

#[test]
fn a_flipbook_that_cannot_be_shown_is_reported() {
    let large = data_url(&png(256, &[[0, 0, 0, 255]].repeat(256 * 65)));
    let in_model = with_fields(card(), json!({"flipbook": {"grid": [3, 2], "mesh": "a"}}));
    let mistakes = [
        (json!({"flipbook": {"grid": [7, 1]}}), "bad-value", "/flipbook"),
        (json!({"flipbook": {"grid": [0, 1]}}), "bad-value", "/flipbook/grid/0"),
        (
            json!({"flipbook": {"grid": [3, 2], "keys": [{"frame": 6}]}}),
            "bad-value",
            "/flipbook/keys/0/frame",
        ),
        (json!({"flipbook": {"grid": [3, 2], "mesh": "lips"}}), "unknown-mesh", "/flipbook/mesh"),
        (json!({"flipbook": {"grid": [3, 2]}, "texture": null}), "unknown-field", "/flipbook"),
        (json!({"flipbook": {"grid": [256, 65]}, "texture": large}), "limit", "/flipbook"),
        (json!({"model": in_model}), "bad-value", "/model/flipbook"),
    ];
    for (fields, code, field) in mistakes {
        let found = diagnostics_of(try_load(&card_with(fields)));
        assert_eq!(codes_and_pointers(&found), [(code, Some(format!("/actors/0{field}").as_str()))]);
    }
}
