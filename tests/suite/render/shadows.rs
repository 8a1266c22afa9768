//! Cast shadows, against places that are worked out on paper.

use rigreel::Picture;
use serde_json::{Value, json};

use crate::support::*;

const LIT: u8 = 255;
/// 0.2 + 0.8 × cos 45°.
const SUNLIT: u8 = 195;
const SHADED: u8 = 51;

/// A white floor from above, at 16 pixels a metre, under a square roof of a metre that is a metre up. The sun is at 45° toward
/// +X, so the shadow is from x = -1.5 to -0.5.
fn roofed(edits: &[(&str, Value)]) -> Value {
    let scene = json!({
        "world": {"ambient": 0.2, "sun": [1, 1, 0], "shadows": true},
        "camera": {"size": [64, 64], "fov": 2.0 * libm::atan(2.0 / 20.0).to_degrees(), "style": {"resolution": [64, 64]},
            "keys": [{"pos": [0, 20, 0.001], "look": [0, 0, 0]}]},
        "props": [{"model": {"parts": [{"plane": 8, "color": "white"}]}},
            {"model": {"parts": [{"plane": 1, "color": "white"}]}, "position": [0, 1, 0]}],
    });
    edit(scene, edits)
}

/// The brightness of the floor at this X, along the middle.
fn floor_at(picture: &Picture, x: f64) -> u8 {
    pixel(picture, (32.0 + 16.0 * x) as u32, 32)[0]
}

#[test]
fn the_suns_shadow_lies_where_it_should_and_keeps_only_the_ambient_light() {
    let lit_path = ("/props/0/shading", json!("smooth"));
    let orthographic = ("/camera/ortho", json!(4));
    for edits in [vec![], vec![lit_path], vec![orthographic]] {
        let picture = load(&roofed(&edits)).draw(0.0);
        let levels = [-1.75, -1.3, -0.7, 1.0].map(|x| floor_at(&picture, x));
        assert_eq!(levels, [SUNLIT, SHADED, SHADED, SUNLIT], "{edits:?}");
    }
}

#[test]
fn what_casts_by_default_can_be_changed_either_way() {
    for (fields, casts) in [
        (json!({"castShadow": false}), false),
        (json!({"unlit": true}), false),
        (json!({"blend": "add"}), false),
        (json!({"opacity": 0.7}), false),
        (json!({"opacity": 0.7, "castShadow": true}), true),
        (json!({"path": [{"t": 0, "pos": [0, 1, 0], "opacity": 0.7}]}), true),
        (json!({"path": [{"t": 0, "pos": [0, 1, 0], "opacity": 0.3}]}), false),
        (json!({"unlit": true, "castShadow": true}), true),
    ] {
        let roof = with_fields(roofed(&[])["props"][1].clone(), fields.clone());
        let picture = load(&roofed(&[("/props/1", roof)])).draw(0.0);
        assert_eq!(floor_at(&picture, -1.0), if casts { SHADED } else { SUNLIT }, "{fields}");
    }
}

/// The sun is behind the upper faces of the second box, which still shade what is inside it.
#[test]
fn a_box_shades_its_inside_whichever_way_its_faces_are_wound() {
    let corners = Vec::from_iter((0..8).map(|corner| [0, 1, 2].map(|axis| (corner >> axis & 1) * 60 - 30)));
    let outward = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    for faces in [outward, outward.map(|[a, b, c, d]| [d, c, b, a])] {
        let room = json!({"model": {"vertices": corners, "faces": faces}});
        assert_eq!(floor_at(&load(&roofed(&[("/props/1", room)])).draw(0.0), 1.0), SHADED, "{faces:?}");
    }
}

#[test]
fn a_lamp_with_shadows_does_not_pass_through_a_roof() {
    for mut light in [json!({}), json!({"look": [0, 0, 0], "angle": 100})] {
        light = with_fields(light, json!({"pos": [0, 2, 0], "range": 100, "intensity": 9}));
        let levels = [true, false].map(|shadows| {
            let lights = json!([with_fields(light.clone(), json!({"shadows": shadows}))]);
            let picture = load(&roofed(&[("/world/sunlight", json!(0)), ("/lights", lights)])).draw(0.0);
            [0.75, 1.25].map(|x| floor_at(&picture, x))
        });
        assert_eq!(levels, [[SHADED, LIT], [LIT, LIT]], "{light}");
    }
}

#[test]
fn a_convex_thing_and_its_floor_do_not_speckle_from_any_side() {
    for index in 0..12 {
        let (sin, cos) = libm::sincos(index.into());
        let scene = |shadows: bool| {
            json!({
                "world": {"sun": [cos, 0.3 + 0.1 * f64::from(index), sin], "shadows": shadows},
                "camera": {"size": [320, 240], "keys": [{"pos": [3.0 * sin, 1.5, 3.0 * cos], "look": [0, 0, 0]}]},
                "props": [{"model": {"parts": [{"box": [30, 0.2, 30]}]}, "rotation": [4, 0, 3]}],
            })
        };
        assert_eq!(load(&scene(true)).draw(0.0), load(&scene(false)).draw(0.0), "{index}");
    }
}

#[test]
fn the_ninth_light_with_shadows_is_refused() {
    let lights =
        |count| roofed(&[("/lights", json!(vec![json!({"pos": [0, 2, 0], "shadows": true}); count]))]);
    assert_eq!(codes(load(&lights(8)).diagnostics()), [""; 0]);
    assert_eq!(
        codes_and_pointers(&diagnostics_of(try_load(&lights(9)))),
        [("limit", Some("/lights/8/shadows"))]
    );
}

#[test]
fn a_lamp_in_a_room_with_thin_walls_lights_nothing_outside() {
    let walls = json!([{"box": [0.1, 3, 4.2], "at": [2, 1.5, 0], "mirror": true}, {"box": [4, 3, 0.1], "at": [0, 1.5, 2.05]},
        {"box": [4, 3, 0.1], "at": [0, 1.5, -2.05]}, {"box": [4.4, 0.1, 4.4], "at": [0, 3.05, 0]}]);
    let picture = |intensity: f64| {
        load(&json!({
            "world": {"sunlight": 0},
            "camera": {"style": {"vertexSnap": false}, "keys": [{"pos": [7, 4, 8], "look": [0, 1, 0]}]},
            "props": [{"model": {"parts": [{"plane": 30}]}}, {"model": {"parts": walls}}],
            "lights": [{"pos": [0, 1, 0], "shadows": true, "intensity": intensity}],
        }))
        .draw(0.0)
    };
    assert_eq!(picture(3.0), picture(1e-9));
}

#[test]
fn a_view_with_no_width_is_still_drawn() {
    assert_eq!(load(&roofed(&[("/camera/fov", json!(1e-38))])).draw(0.0).width(), 64);
}
