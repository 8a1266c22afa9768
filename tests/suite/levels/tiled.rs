//! Tiled maps: where their objects are, and how their tiles are drawn. A cell is 2 pixels and one metre.

use rigreel::{Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

const COLOURS: [(char, [u8; 4]); 6] = [
    ('R', [255, 0, 0, 255]),
    ('G', [0, 255, 0, 255]),
    ('B', [0, 0, 255, 255]),
    ('M', [255, 0, 255, 255]),
    ('W', [255; 4]),
    ('.', [0, 0, 0, 255]),
];

/// A PNG from rows of letters, with spaces between the rows.
pub fn art(rows: &str) -> Vec<u8> {
    let colour = |letter| COLOURS.iter().find(|(known, _)| *known == letter).map(|&(_, colour)| colour);
    png(rows.find(' ').unwrap_or(rows.len()) as u32, &Vec::from_iter(rows.chars().filter_map(colour)))
}

/// The map as a set on black, seen from above so that the picture of 4 by 4 shows its first two cells each way.
pub fn from_above(folder: &Folder, map: &str) -> Scene {
    let camera = json!({"ortho": 2, "size": [4, 4], "keys": [{"pos": [1, 9, 1], "look": [1, 0, 1]}]});
    folder
        .load(&json!({"set": map, "camera": camera, "world": {"ambient": 1, "background": "#000"}}))
        .unwrap()
}

/// The picture as `art` takes it.
pub fn letters(scene: &Scene) -> String {
    let picture = scene.draw(0.0);
    let letter = |x, y| {
        let known = COLOURS.iter().find(|(_, colour)| colour[..3] == pixel(&picture, x, y));
        known.map_or('?', |&(letter, _)| letter)
    };
    [0, 1, 2, 3].map(|y| String::from_iter((0..4).map(|x| letter(x, y)))).join(" ")
}

fn tiles(data: [u32; 4]) -> Value {
    json!({"type": "tilelayer", "width": 2, "height": 2, "data": data})
}

/// One tileset of one tile, which is `image`.
fn map_of(image: &str, layers: Value) -> Value {
    let rows: Vec<_> = image.split(' ').collect();
    let tileset = json!({"firstgid": 1, "image": data_url(&art(image)), "tilewidth": rows[0].len(), "tileheight": rows.len()});
    json!({"tilewidth": 2, "tileheight": 2, "layers": layers, "tilesets": [tileset]})
}

fn open(map: &Value) -> Scene {
    from_above(&Folder::holding("map.tmj", map.to_string()), "map.tmj")
}

fn drawn(image: &str, data: [u32; 4], edits: &[(&str, Value)]) -> String {
    letters(&open(&edit(map_of(image, json!([tiles(data)])), edits)))
}

fn with_object(fields: Value) -> Value {
    map_of(
        "RG BW",
        json!([{"type": "objectgroup", "objects": [with_fields(json!({"name": "it", "x": 20, "y": 40}), fields)]}]),
    )
}

#[test]
fn a_marker_is_at_the_middle_of_its_object() {
    let points = json!([{"x": 0, "y": 0}, {"x": 8, "y": -2}, {"x": 2, "y": -4}]);
    for (fields, [x, z]) in [
        (json!({"width": 8, "height": 4}), [12.0, 21.0]),
        (json!({"width": 8, "height": 4, "ellipse": true, "rotation": 90}), [9.0, 22.0]),
        (json!({"width": 8, "height": 4, "point": true}), [10.0, 20.0]),
        (json!({"polygon": points}), [12.0, 19.0]),
        (json!({"polyline": points, "rotation": 180}), [8.0, 21.0]),
        (json!({"width": 8, "height": 4, "gid": 1}), [12.0, 19.0]),
        (json!({"width": 8, "height": 4, "gid": 1 | 1_u32 << 31, "rotation": 90}), [11.0, 22.0]),
        (json!({"gid": 1}), [10.5, 19.5]),
    ] {
        assert_near(marker(&open(&with_object(fields)), "it"), [x, 0.0, z]);
    }
    let turned = open(&with_object(json!({"rotation": 90})));
    assert_eq!(turned.pose(0.0).markers().next().unwrap().facing(), 0.0);
}

#[test]
fn a_marker_follows_alignment_offsets_and_the_shape_of_cells() {
    let map = with_object(json!({"width": 8, "height": 4, "gid": 1}));
    let layer = with_fields(map["layers"][0].clone(), json!({"offsetx": 2}));
    for (pointer, value, [x, z]) in [
        ("/tilesets/0/objectalignment", json!("center"), [10.0, 20.0]),
        ("/tilesets/0/objectalignment", json!("topright"), [8.0, 21.0]),
        // The object stretches its tile, and the offset with it, by 4 and 2.
        ("/tilesets/0/tileoffset", json!({"x": 1, "y": 1}), [14.0, 20.0]),
        ("/layers/0", json!({"type": "group", "offsetx": 4, "offsety": -2, "layers": [layer]}), [15.0, 18.0]),
        ("/tileheight", json!(1), [12.0, 38.0]),
    ] {
        assert_near(marker(&open(&edit(map.clone(), &[(pointer, value)])), "it"), [x, 0.0, z]);
    }
}

#[test]
fn a_template_gives_what_its_object_leaves_out() {
    let template = json!({"type": "template", "tileset": {"firstgid": 7, "source": "set.tsj"}, "object": {"name": "tree", "gid": 7, "width": 8, "height": 4}});
    let folder = Folder::holding("kit/tree.tj", template.to_string());
    folder.write(
        "kit/set.tsj",
        json!({"objectalignment": "bottom", "tiles": [{"id": 0, "type": "plant"}]}).to_string(),
    );
    let objects = json!([{"template": "kit/tree.tj", "x": 2, "y": 2}, {"template": "kit/tree.tj", "name": "oak", "height": 8}, {"template": "lost.tx", "name": "bush"}]);
    folder.write("map.tmj", map_of("R", json!([{"type": "objectgroup", "objects": objects}])).to_string());
    let scene = from_above(&folder, "map.tmj");
    assert_eq!(
        Vec::from_iter(scene.pose(0.0).markers().take(2).map(|marker| (
            marker.name(),
            marker.kind(),
            marker.position()
        ))),
        [("tree", "plant", [1.0, 0.0, 0.0]), ("oak", "plant", [0.0, 0.0, -2.0])]
    );
    assert_eq!(codes(scene.diagnostics()), ["left-out"]);
    assert!(scene.diagnostics().to_string().contains("the template `lost.tx`, which is missing"));
}

#[test]
fn the_key_colour_is_clear() {
    let key = ("/tilesets/0/transparentcolor", json!("#ff00ff"));
    assert_eq!(drawn("RM MG", [1, 0, 0, 1], &[key]), "R... .G.. ..R. ...G");
}

#[test]
fn a_tile_of_another_size_stands_on_the_bottom_left_of_its_cell() {
    assert_eq!(drawn("RRG RRG BBW", [0, 0, 1, 0], &[]), ".... RRG. RRG. BBW.");
    assert_eq!(drawn("R", [1, 0, 0, 1], &[]), ".... R... .... ..R.");
    assert_eq!(drawn("RGB", [0, 0, 1 | 1 << 29, 0], &[]), ".... R... G... B...");
    assert_eq!(
        drawn("R", [1, 0, 0, 0], &[("/tilesets/0/tileoffset", json!({"x": 3, "y": 1}))]),
        ".... .... ...R ...."
    );
}

#[test]
fn a_tileset_can_fit_its_tiles_to_the_cells() {
    let grid = ("/tilesets/0/tilerendersize", json!("grid"));
    assert_eq!(drawn("R G", [1, 0, 0, 0], std::slice::from_ref(&grid)), "RR.. GG.. .... ....");
    let wide_cells = [grid, ("/tilewidth", json!(4)), ("/tileheight", json!(1))];
    let kept = [&wide_cells[..], &[("/tilesets/0/fillmode", json!("preserve-aspect-fit"))]].concat();
    // A square tile covers the middle quarter of its cell's width, which has no pixel's centre.
    assert_eq!(
        [drawn("R", [1; 4], &wide_cells), drawn("R", [1; 4], &kept)],
        ["RRRR RRRR RRRR RRRR", ".... .... .... ...."]
    );
}

#[test]
fn the_render_order_says_which_of_two_large_tiles_is_on_top() {
    // Each tile reaches one pixel into the cell on its right, and one into the cell above.
    for (order, wanted) in [
        ("right-down", "GBGB RRRR GBGB GBGB"),
        ("left-down", "GBWB RRRR GBWB GBWB"),
        ("right-up", "GBGB GBGB GBGB GBGB"),
        ("left-up", "GBWB GBWB GBWB GBWB"),
    ] {
        assert_eq!(drawn("RRR GBW GBW", [1; 4], &[("/renderorder", json!(order))]), wanted, "{order}");
    }
}

#[test]
fn a_layer_takes_the_offset_and_the_tint_of_its_groups() {
    let layer = with_fields(tiles([1, 0, 0, 0]), json!({"offsetx": 2, "tintcolor": "#ffff00"}));
    let group =
        json!({"type": "group", "offsetx": -1, "offsety": 2, "tintcolor": "#ff00ffff", "layers": [layer]});
    assert_eq!(letters(&open(&map_of("WW WW", json!([group])))), ".... .... .GG. .GG.");
}

#[test]
fn a_collection_has_an_image_for_each_tile() {
    let part = json!({"id": 5, "image": "atlas.png", "x": 1, "y": 0, "width": 2, "height": 1});
    let tileset = json!({"firstgid": 1, "name": "things", "tiles": [{"id": 0, "image": "red.png"}, part, {"id": 9, "image": "unused.png"}]});
    let map = edit(map_of("R", json!([tiles([1, 0, 0, 6])])), &[("/tilesets/0", tileset)]);
    let folder = Folder::holding("map.tmj", map.to_string());
    folder.write("red.png", art("RR RR"));
    folder.write("atlas.png", art("WGB WWW"));
    let scene = from_above(&folder, "map.tmj");
    assert_eq!((letters(&scene).as_str(), codes(scene.diagnostics())), ("RR.. RR.. .... ..GB", vec![]));
}

#[test]
fn whatever_is_left_out_is_named_in_a_note() {
    for (pointer, value, words) in [
        ("/backgroundcolor", json!("#123456"), "the background colour"),
        ("/properties", json!([{"name": "script", "value": "a.js"}]), "custom properties"),
        ("/renderorder", json!("spiral"), "the `renderorder` `spiral`"),
        ("/gravity", json!(9), "`gravity`"),
        ("/layers/0/parallaxx", json!(0.5), "parallax"),
        ("/layers/0/mode", json!("multiply"), "the `mode` `multiply`"),
        ("/layers/0/data/0", json!(2), "tiles that no tileset has"),
        ("/layers/1", json!({"type": "imagelayer", "image": "sky.png"}), "image layers"),
        ("/layers/1", json!({"type": "objectgroup", "objects": [{"x": 1}]}), "objects without a name"),
        ("/layers/1", json!({"type": "objectgroup", "objects": [{"name": "a", "gid": 1}]}), "tile objects"),
        (
            "/layers/1",
            json!({"type": "objectgroup", "objects": [{"name": "a", "text": {"text": "Hi"}}]}),
            "text objects",
        ),
        ("/tilesets/0/tiles", json!([{"id": 0, "animation": [{"tileid": 0}]}]), "animation"),
        ("/tilesets/0/tiles", json!([{"id": 0, "objectgroup": {}}]), "collision shapes"),
    ] {
        let scene = open(&edit(map_of("R", json!([tiles([1; 4])])), &[(pointer, value)]));
        let found = scene.diagnostics();
        assert_eq!((codes(found), found.count(Severity::Note)), (vec!["left-out"], 1), "{words}: {found}");
        assert!(found.to_string().contains(words), "{words}: {found}");
    }
}

#[test]
fn tiles_that_cover_too_much_are_refused() {
    let large = |side: u32| [("/tilesets/0/tilewidth", json!(side)), ("/tilesets/0/tileheight", json!(side))];
    let far_apart = json!([{"x": 0, "y": 0, "width": 1, "height": 1, "data": [1]}, {"x": 20000, "y": 0, "width": 1, "height": 1, "data": [1]}]);
    for edits in [&large(1_000_000_000)[..], &large(12_000), &[("/layers/0/chunks", far_apart)]] {
        let map = edit(map_of("R", json!([tiles([1; 4])])), edits);
        assert_eq!(codes(&diagnostics_of(try_load(&map))), ["limit"]);
    }
}
