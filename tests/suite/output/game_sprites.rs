//! What a game needs of a sprite sheet: a fixed scale, rates, trimming, layers, normal maps and engines' formats.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use super::sheets::{opaque_bounds, read_picture, sprites};
use crate::support::*;

fn tags(atlas: &Value) -> &[Value] {
    atlas["meta"]["frameTags"].as_array().unwrap()
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

/// A red cube of side 1 on the ground, with a blue `badge` through its middle that sticks out at the front and the back.
fn cube_with_badge() -> Folder {
    let parts = json!([
        {"box": [1, 1, 1], "at": [0, 0.5, 0], "color": "red"},
        {"name": "badge", "box": [0.25, 0.25, 1.5], "at": [0, 0.5, 0], "color": "blue"},
    ]);
    Folder::with(&json!({"actors": [{"model": {"parts": parts}}]}))
}

const FLAT: &str = "scene.json --elevation 0 --directions 4 --pixels-per-unit 16 --cell 32x24 --pivot 16,20";

#[test]
fn a_fixed_scale_and_pivot_put_a_metre_on_known_pixels() {
    let (cells, atlas) = sprites(&cube_with_badge(), FLAT);
    assert_eq!(opaque_bounds(&cells[0]), [8, 23, 4, 19]);
    assert_eq!(opaque_bounds(&cells[1]), [4, 27, 4, 19]);
    assert_eq!(
        (&atlas["meta"]["pixelsPerUnit"], &atlas["meta"]["pivot"]),
        (&json!(16.0), &json!({"x": 16, "y": 20}))
    );
}

#[test]
fn the_cell_grows_for_a_scale_and_the_advice_for_one_that_is_too_small_works() {
    let folder = Folder::empty();
    let common = "builtin:humanoid --clips walk,fall --frames 3 --directions 2 --pixels-per-unit 50";
    let (cells, atlas) = sprites(&folder, common);
    assert!(cells[0].height() > 64 && atlas["meta"]["pixelsPerUnit"] == 50.0);

    let refused =
        folder.run(&format!("sprites {common} --cell 32x32 -o small.png")).expect(2, "would be cropped");
    assert!(!folder.path("small.png").exists());
    let advice = refused.stderr.split('`').nth(1).unwrap();
    let (advised, _) = sprites(&folder, &format!("{common} {advice}"));
    let drawn = |cells: &[RgbaImage]| {
        cells.iter().flat_map(|cell| cell.pixels()).filter(|pixel| pixel[3] > 0).count()
    };
    assert_eq!(drawn(&advised), drawn(&cells));
}

#[test]
fn a_rate_gives_each_clip_its_own_count_and_tags_say_which_loop() {
    let turn = |seconds: f64, degrees: i32| json!({"ease": "linear", "loop": degrees == 0, "tracks": {"root": [{"t": 0, "rot": [0, 0, 0]}, {"t": seconds / 2.0, "rot": [0, 0, 30]}, {"t": seconds, "rot": [0, 0, degrees]}]}});
    let clips = json!({"sway": turn(1.0, 0), "swipe": turn(0.4, 0), "topple": turn(2.0, 90)});
    let folder = Folder::with(&edited("/actors/0/clips", clips));
    let summary = |options: &str| {
        let (_, atlas) =
            sprites(&folder, &format!("scene.json --clips sw*,topple --directions 1 --fps 10{options}"));
        assert!(atlas["frames"].as_array().unwrap().iter().all(|frame| frame["duration"] == 100));
        let entry = |tag: &Value| {
            json!([tag["name"], number(&tag["to"]) - number(&tag["from"]) + 1, tag["loop"], tag["repeat"]])
        };
        Value::from_iter(tags(&atlas).iter().map(entry))
    };
    assert_eq!(
        summary(""),
        json!([["sway", 10, true, null], ["swipe", 4, true, null], ["topple", 21, false, "1"]])
    );
    assert_eq!(
        summary(" --once all --loop sway"),
        json!([["sway", 10, true, null], ["swipe", 5, false, "1"], ["topple", 21, false, "1"]])
    );
    folder.run("sprites scene.json --once swya").expect(1, "did you mean `sway`?");
    folder.run("sprites scene.json --clips sway --fps 1000 --cell 900x900").expect(2, "8192");
}

#[test]
fn trimmed_sprites_go_back_into_the_same_cells() {
    let folder = Folder::empty();
    let common = "builtin:humanoid --clips run,fall --frames 4 --directions 3 --outline --padding 1";
    let (whole, _) = sprites(&folder, common);
    let whole_area = read_picture(&folder, "sheet.png").len();
    let (trimmed, atlas) = sprites(&folder, &format!("{common} --trim"));
    assert!(read_picture(&folder, "sheet.png").len() < whole_area / 2);
    assert_eq!(trimmed.len(), 24);
    for ((sprite, frame), cell) in trimmed.iter().zip(atlas["frames"].as_array().unwrap()).zip(&whole) {
        assert_eq!(opaque_bounds(sprite), [0, sprite.width() - 1, 0, sprite.height() - 1]);
        let mut restored = RgbaImage::new(64, 64);
        let place = &frame["spriteSourceSize"];
        imageops::replace(&mut restored, sprite, number(&place["x"]), number(&place["y"]));
        assert!(restored == *cell && frame["trimmed"] == true, "{frame}");
    }
}

#[test]
fn a_layer_over_the_rest_gives_the_whole_picture() {
    let folder = cube_with_badge();
    sprites(&folder, FLAT);
    let whole = read_picture(&folder, "sheet.png");
    sprites(&folder, &format!("{FLAT} --layer pin=bad*"));
    let (mut rest, layer) = (read_picture(&folder, "sheet.png"), read_picture(&folder, "sheet.pin.png"));
    assert!(rest.pixels().all(|pixel| pixel[2] == 0) && layer.pixels().all(|pixel| pixel[0] == 0));
    // From the side, the cube hides the middle of the badge.
    assert_eq!([layer[(5, 36)][3], layer[(16, 36)][3]], [255, 0]);
    imageops::overlay(&mut rest, &layer, 0, 0);
    assert!(rest == whole);
    let atlas: Value = serde_json::from_slice(&folder.read("sheet.pin.json")).unwrap();
    assert_eq!(atlas["meta"]["image"], "sheet.pin.png");

    folder.run("sprites scene.json --layer bagde").expect(1, "did you mean `badge`?");
    folder.write(
        "hidden.json",
        String::from_utf8(folder.read("scene.json"))
            .unwrap()
            .replace("\"model\"", "\"hide\": \"badge\", \"model\""),
    );
    folder.run("sprites hidden.json --layer badge").expect(1, "hides its mesh");
    folder.run("sprites scene.json --layer ../up=badge").expect(2, "names a file");
    folder.run("sprites scene.json --layer normal=badge").expect(2, "is taken");
}

#[test]
fn a_normal_map_has_the_sheets_layout_and_is_in_the_views_axes() {
    let folder = cube_with_badge();
    let (_, atlas) = sprites(&folder, "scene.json --elevation 45 --directions 1 --normal-map --trim");
    assert_eq!(atlas["meta"]["normalMap"], "sheet.normal.png");
    let (colours, normals) = (read_picture(&folder, "sheet.png"), read_picture(&folder, "sheet.normal.png"));
    assert!(colours.pixels().map(|pixel| pixel[3]).eq(normals.pixels().map(|pixel| pixel[3])));
    let (top, front) = (normals[(3, colours.height() / 4)], normals[(3, 3 * colours.height() / 4)]);
    for (got, wanted) in [(top, [128, 218, 218]), (front, [128, 37, 218])] {
        assert!(got.0.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2), "{got:?}");
    }
}

#[test]
fn phasers_frames_are_keyed_by_number_and_godots_resource_has_each_tag() {
    let folder = cube_with_badge();
    let (_, array) = sprites(&folder, FLAT);
    folder.succeed(&format!("sprites {FLAT} --format phaser -o sheet.png"));
    let hash: Value = serde_json::from_slice(&folder.read("sheet.json")).unwrap();
    assert_eq!(hash["meta"], array["meta"]);
    assert_eq!(
        hash["frames"]["3"],
        with_fields(array["frames"][3].clone(), json!({"pivot": {"x": 0.5, "y": 20.0 / 24.0}}))
    );

    for _ in 0..2 {
        folder.succeed(&format!("sprites {FLAT} --format godot --trim -o godot.png"));
    }
    let resource = String::from_utf8(folder.read("godot.tres")).unwrap();
    for wanted in
        ["path=\"godot.png\"", "margin = Rect2( 8, 4, 16, 8 )", "\"name\": \"rest_w\"", "Vector2( 16, 20 )"]
    {
        assert!(resource.contains(wanted), "{wanted} is not in {resource}");
    }
    folder.run("sprites scene.json --format godot --bones head").expect(2, "no place for bones");
    folder.write("mine.tres", "[gd_resource type=\"SpriteFrames\" format=3]");
    folder.run("sprites scene.json --format godot -o mine.png").expect(1, "mine.tres");
    assert!(!folder.path("mine.png").exists());
}
