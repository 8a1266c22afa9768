//! A name or a keyword in a level may differ in letter case, or in how its accents are encoded.

use serde_json::{Value, json};

use crate::support::*;

/// Both levels give the same markers, pictures and findings.
#[track_caller]
fn assert_same_level(folder: &Folder, exact: &str, respellings: &[(&str, &str)]) {
    let mut loose = exact.to_owned();
    for (from, to) in respellings {
        assert!(loose.contains(from), "{from}");
        loose = loose.replacen(from, to, 1);
    }
    let [wanted, got] = [exact, &loose].map(|text| {
        folder.write("level.json", text);
        folder.open("level.json").unwrap()
    });
    let [wanted_markers, markers] = [&wanted, &got].map(|scene| {
        Vec::from_iter(
            scene.pose(0.0).markers().map(|marker| (marker.kind().to_lowercase(), marker.position())),
        )
    });
    assert_eq!((markers, codes(got.diagnostics())), (wanted_markers, codes(wanted.diagnostics())));
    assert_eq!(got.pose(0.0).props().len(), wanted.pose(0.0).props().len());
    assert!([0.0, 3.0].into_iter().all(|t| got.draw(t) == wanted.draw(t)));
}

fn windage(markers: Value) -> Value {
    let lift =
        json!({"mesh": "pillar", "position": [3, 1, -6], "anchor": "absolute", "yaw": 1, "tags": ["lift"]});
    json!({"formatVersion": 1, "placements": [lift], "markers": markers})
}

#[test]
fn windage_keywords() {
    let level = windage(json!([{"kind": "spawn", "position": [3, 0, 2], "values": {"pitch": 10}}]));
    let respellings = [
        ("spawn", "SPAWN"),
        ("pillar", "Pillar"),
        ("absolute", "ABSOLUTE"),
        ("lift", "Lift"),
        ("yaw", "Yaw"),
    ];
    assert_same_level(&Folder::empty(), &level.to_string(), &respellings);
}

#[test]
fn the_exact_kind_of_spawn_point_comes_first() {
    let level =
        windage(json!([{"kind": "SPAWN", "position": [1, 0, 0]}, {"kind": "spawn", "position": [2, 0, 0]}]));
    assert_near(load(&level).pose(0.0).camera_position(), [2.0, 1.7, 0.0]);
}

fn iterami(path_ids: [&str; 2], path_id: Value) -> Value {
    let entity =
        json!({"vertices": [5, 5, -9, -5, 5, -9, 0, 0, -9], "draw-mode": "TRIANGLES", "texture": "brick"});
    let [first, second] = path_ids;
    json!({
        "characters": [{"id": "cart", "path-id": path_id, "path-end": "loop", "entities": [entity]}],
        "prefabs": [{"type": "webgl_primitive_cuboid", "properties": {"character": "cart", "translate-z": -5}}],
        "paths": {first: {"points": [{"translate-x": 4}, {"translate-x": 0}]}, second: {"points": []}},
        "textures": {"brick": data_url(&png(1, &[[255, 0, 0, 255]]))},
    })
}

#[test]
fn iterami_ids_and_keywords() {
    let level = iterami(["all\u{e9}e", "other"], json!("all\u{e9}e"));
    let respellings = [
        ("all\u{e9}e", "ALLE\u{301}E"),
        ("cart", "Cart"),
        ("loop", "LOOP"),
        ("TRIANGLES", "triangles"),
        ("brick", "Brick"),
        ("cuboid", "Cuboid"),
    ];
    assert_same_level(&Folder::empty(), &level.to_string(), &respellings);
}

#[test]
fn a_path_id_that_leads_nowhere_is_reported() {
    let ids = ["road", "ROAD"];
    for (level, words) in [
        (iterami(ids, json!("Road")), "there is no path `Road`"),
        (iterami(ids, json!("ROAD")), "the path `ROAD` has no points"),
        (
            edit(iterami(ids, json!("road")), &[("/characters/0/path-point", json!(2))]),
            "past the end of the path",
        ),
        (
            edit(iterami(ids, json!([1])), &[("/characters/0/spawn/path-id", json!("road"))]),
            "`path-id` must be text",
        ),
    ] {
        let found = diagnostics_of(try_load(&level)).to_string();
        assert!(found.contains(words), "{words}: {found}");
    }
}

#[test]
fn gang_garrison_types_fields_and_masks() {
    let shipped = "{ENTITIES}\n[{type:meta,void:ff0000},{type:redspawn,x:9,y:1},{type:medCabinet,x:0,y:0,xscale:2},{type:playerwall,x:0,y:0}]\n{END ENTITIES}\n{WALKMASK}\n7\n4\n   /\\\n";
    let respellings = [
        ("meta", "Meta"),
        ("redspawn", "RedSpawn"),
        ("medCabinet", "MEDCABINET"),
        ("xscale", "xScale"),
        ("playerwall", "PlayerWall"),
    ];
    assert_same_level(&Folder::empty(), shipped, &respellings);

    let mask = json!({"name": "ledge", "size": {"width": 4, "height": 2}, "data": "Dw=="});
    let proposed = json!({"collisionMasks": [mask], "entities": [{"type": "wall", "position": {"x": 0, "y": 48}, "collisionMask": "ledge"}]});
    assert_same_level(&Folder::empty(), &proposed.to_string(), &[("ledge", "Ledge"), ("wall", "WALL")]);
}

#[test]
fn workadventure_ids_layers_and_properties() {
    let chair = json!({"name": "Caf\u{e9} chair", "color": "red", "imagePath": "a.png"});
    let folder =
        Folder::holding("kit.json", json!({"collectionName": "kit", "collection": [chair]}).to_string());
    folder.write("a.png", png(32, &[[255, 0, 0, 255]; 32 * 32]));
    let area = json!({"x": 0, "y": 0, "width": 64, "height": 64, "properties": [{"type": "start", "isDefault": true}]});
    let entity = json!({"x": 0, "y": 0, "prefabRef": {"id": "kit:Caf\u{e9} chair:red:Down"}});
    let map = json!({"entityCollections": [{"url": "kit.json"}], "entities": [entity], "areas": [area]});
    assert_same_level(&folder, &map.to_string(), &[("Caf\u{e9}", "cafe\u{301}"), ("start", "Start")]);

    let layer = |name: &str, data: [u8; 3]| json!({"name": name, "width": 3, "height": 1, "data": data});
    let tileset =
        json!({"image": "a.png", "tiles": [{"id": 0, "properties": [{"name": "collides", "value": true}]}]});
    let layers = json!([layer("start", [2, 0, 0]), {"type": "group", "layers": [layer("floor", [0, 0, 1])]}]);
    let tiled = json!({"orientation": "orthogonal", "layers": layers, "tilesets": [tileset]});
    let respellings =
        [("orthogonal", "Orthogonal"), ("start", "START"), ("group", "Group"), ("collides", "Collides")];
    assert_same_level(&folder, &tiled.to_string(), &respellings);
}
