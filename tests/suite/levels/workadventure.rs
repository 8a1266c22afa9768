//! WorkAdventure maps, collections and Tiled maps.

use rigreel::Severity;
use serde_json::{Value, json};

use crate::support::fixtures::zlib;
use crate::support::*;

/// Each entity's image is one tile wide and two tall, in its own colour.
fn office(version: Value) -> Folder {
    let entry = |id: &str, colour: &str, direction: &str| json!({"id": id, "name": "Chair", "color": colour, "direction": direction, "imagePath": format!("art/{colour}.png")});
    let table = edit(
        entry("t", "red", "Down"),
        &[("/name", json!("Table")), ("/depthOffset", json!(-16)), ("/collisionGrid", json!([[0], [1]]))],
    );
    let entries = [entry("a", "red", "Down"), entry("b", "#00f", "Down"), entry("c", "red", "Left"), table];
    let folder = Folder::holding(
        "kit/things.json",
        json!({"version": version, "collectionName": "kit", "collection": entries}).to_string(),
    );
    folder.write("kit/art/red.png", png(32, &[[255, 0, 0, 255]; 32 * 64]));
    folder.write("kit/art/#00f.png", png(32, &[[0, 0, 255, 255]; 32 * 64]));
    folder
}

fn map(id: &str) -> Value {
    let area = json!({"id": "1", "name": "hall", "x": 0, "y": 32, "width": 64, "height": 64, "properties": [{"type": "start", "isDefault": true}]});
    json!({
        "mapUrl": "https://example.com/maps/floor.tmj?v=2",
        "entityCollections": [{"url": "kit/things.json", "type": "file"}],
        "entities": {"e": {"x": 72, "y": 32, "prefabRef": {"collectionName": "any", "id": id}}},
        "areas": [edit(area.clone(), &[("/name", json!("side")), ("/properties/0/isDefault", json!(false))]), area],
    })
}

#[test]
fn an_entity_stands_upright_at_its_depth_line() {
    for (version, id) in [(Value::Null, "kit:Table:red:Down"), (json!("1.0"), "t")] {
        let scene = office(version).load(&map(id)).unwrap();
        let table = scene.pose(0.0).props().next().unwrap().vertices();
        assert_eq!(extent(&table[..4]), [[2.25, 0.0, 2.5], [3.25, 2.0, 2.5]]);
        assert_eq!(extent(&table[4..]), [[2.0, 0.0, 2.0], [3.0, 1.5, 3.0]]);
        assert_eq!(
            Vec::from_iter(scene.pose(0.0).markers().map(|marker| (marker.name(), marker.position()))),
            [("hall", [1.0, 0.0, 2.0]), ("side", [1.0, 0.0, 2.0])]
        );
    }
}

#[test]
fn a_collision_grid_is_a_wall() {
    let folder = office(Value::Null);
    folder.write("map.wam", map("kit:Table:red:Down").to_string());
    for (z, is_blocked) in [(2.5, true), (1.5, false)] {
        let path = json!([{"pos": [0, 0, z]}, {"t": 1, "pos": [4, 0, z]}]);
        let scene = json!({"set": "map.wam", "camera": {"size": [32, 32]}, "actors": [{"model": {"parts": [{"box": 1, "at": [0, 0.5, 0]}]}, "anchor": "ground", "path": path}]});
        let report = folder.load(&scene).unwrap().review().diagnostics().to_string();
        assert_eq!(
            report.contains("goes through `Table` at [2, 0, 2.5], for 100 cm"),
            is_blocked,
            "{report}"
        );
    }
}

#[test]
fn remote_collections_give_placeholders_and_one_warning() {
    let remote = json!([{"url": "https://example.com/a.json"}, {"url": "https://example.com/b.json"}]);
    let scene = load(&edit(map("far:Big: Sofa:#00ff00:Up"), &[("/entityCollections", remote)]));
    assert_eq!(scene.diagnostics().count(Severity::Warning), 1);
    assert!(
        scene.diagnostics().to_string().contains("(`a.json`, `b.json`); placeholders stand for 1 entity")
    );
    assert!(scene.draw(4.0).rgba().chunks(4).any(|pixel| pixel[0] == 0 && pixel[1] > 150));
}

#[test]
fn a_prop_names_an_entity_by_name_colour_and_direction() {
    let folder = office(Value::Null);
    let colour = |name: &str| {
        let scene = folder.load(&face_on(json!({"model": format!("kit/things.json#{name}")})));
        scene.map(|scene| pixel(&scene.draw(0.0), 32, 10)).map_err(|error| error.diagnostics().to_string())
    };
    assert_eq!(
        ["Chair", "chair:#00f", "Chair:Left:red", "kit:Chair:#00f:Down"].map(|name| colour(name).unwrap()[0]),
        [255, 0, 255, 0]
    );
    assert!(
        colour("Chair:green")
            .unwrap_err()
            .contains("its variants are `Chair:red:Down`, `Chair:#00f:Down`, `Chair:red:Left`")
    );
    assert!(colour("Tabel").unwrap_err().contains("did you mean `Table`?"));

    let catalogue = folder.open("kit/things.json").unwrap();
    assert_eq!(
        Vec::from_iter(catalogue.pose(0.0).props().map(|prop| prop.name())),
        ["Chair", "Chair-2", "Chair-3", "Table", "floor"]
    );
}

#[test]
fn a_tiled_map_gives_a_floor_and_walls_however_it_is_stored() {
    // The first tile is red on its left and green on its right. The second is blue, and collides.
    let numbers = [1, 1 | 1 << 31, 2_u32];
    let packed = data_url(&zlib(numbers.map(u32::to_le_bytes).as_flattened()));
    let packed = packed.split(',').nth(1).unwrap();
    let layer = |fields: Value| {
        edit(fields, &[("/type", json!("tilelayer")), ("/width", json!(3)), ("/height", json!(1))])
    };
    let tileset = json!({"firstgid": 1, "image": "tiles.png", "tilewidth": 2, "tileheight": 1, "tiles": [{"id": 1, "properties": [{"name": "collides", "value": true}]}]});
    for (floor, tilesets) in [
        (layer(json!({"data": numbers})), json!([tileset])),
        (
            json!({"type": "group", "layers": [layer(json!({"data": packed, "compression": "zlib"}))]}),
            json!([{"firstgid": 1, "source": "set.tsj"}]),
        ),
        (
            layer(json!({"chunks": [{"x": 0, "y": 0, "width": 3, "height": 1, "data": numbers}]})),
            json!([tileset]),
        ),
    ] {
        let folder = Folder::holding(
            "tiles.png",
            png(4, &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 255, 255]]),
        );
        folder.write("set.tsj", tileset.to_string());
        folder.write("floor.tmj", json!({"layers": [layer(json!({"name": "start", "data": [0, 1, 0]})), floor], "tilesets": tilesets}).to_string());
        folder.write("map.wam", json!({"mapUrl": map("")["mapUrl"]}).to_string());
        let camera =
            json!({"ortho": 1, "size": [6, 2], "keys": [{"pos": [1.5, 9, 0.5], "look": [1.5, 0, 0.5]}]});
        let scene =
            folder.load(&json!({"set": "map.wam", "camera": camera, "world": {"ambient": 1}})).unwrap();
        let channels = Vec::from_iter(
            (0..6).map(|x| pixel(&scene.draw(0.0), x, 0).iter().position(|&channel| channel == 255).unwrap()),
        );
        assert_eq!((channels, codes(scene.diagnostics())), (vec![0, 1, 1, 0, 2, 2], vec![]));
        assert_eq!(
            extent(&scene.pose(0.0).props().nth(1).unwrap().vertices()),
            [[2.0, 0.0, 0.0], [3.0, 1.5, 1.0]]
        );
        assert_near(marker(&scene, "start"), [1.5, 0.0, 0.5]);
    }
}
