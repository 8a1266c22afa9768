//! Gang Garrison 2 maps.

use rigreel::{Error, Scene};
use serde_json::json;

use crate::support::fixtures::zlib;
use crate::support::*;

/// Seven cells by four: a floor, and a block on its right end.
const MASK: &str = "{WALKMASK}\n7\n4\n   /\\\n{END WALKMASK}";

/// A PNG with the level data in a chunk of this type. Its art is blue above and red below.
fn with_chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let art = png(7, &[[[0, 0, 255, 255]; 14], [[255, 0, 0, 255]; 14]].concat());
    let body = [kind, &b"Gang Garrison 2 Level Data\0"[..], data].concat();
    let mut crc = flate2::Crc::new();
    crc.update(&body);
    let (picture, end) = art.split_at(art.len() - 12);
    [picture, &(body.len() as u32 - 4).to_be_bytes(), &body, &crc.sum().to_be_bytes(), end].concat()
}

/// A map in the form that the game ships.
fn map(entities: &[u8], mask: &str) -> Vec<u8> {
    with_chunk(
        b"zTXt",
        &[&[0], &zlib(&[b"{ENTITIES}\n", entities, b"\n{END ENTITIES}\n", mask.as_bytes()].concat())[..]]
            .concat(),
    )
}

fn open(bytes: Vec<u8>) -> Result<Scene, Error> {
    Folder::holding("map.png", bytes).open("map.png")
}

#[test]
fn three_syntaxes_give_the_same_markers_and_spawns_drop_to_the_floor() {
    let filler = String::from_iter((2..11).map(|number| format!("{number}:{{type:killbox,x:0,y:0}},")));
    for entities in [
        "[{type:meta},{type:'bluespawn',x:9,y:1}, {type:redspawn,x:39,y:1}]".to_owned(),
        format!(
            "{{0:{{type:meta}},1:{{type:bluespawn,x:9,y:1}},11:{{type:redspawn,x:39,y:1}},{filler}length:12}}"
        ),
        "bluespawn\n9\n1\nredspawn\n39\n1".to_owned(),
    ] {
        let scene = open(map(entities.as_bytes(), MASK)).unwrap();
        let names: Vec<_> = scene
            .pose(0.0)
            .markers()
            .filter(|marker| marker.kind() == "spawn")
            .map(|marker| marker.name())
            .collect();
        assert_eq!(names, ["bluespawn", "redspawn"]);
        assert_eq!(scene.pose(0.0).markers().last().unwrap().name(), "redspawn");
        assert_near(marker(&scene, "bluespawn"), [0.45, 0.3, 0.0]);
        assert_near(marker(&scene, "redspawn"), [1.95, 0.6, 0.0]);
    }
}

#[test]
fn the_walkmask_is_merged_and_textured_with_the_art() {
    let folder = Folder::holding("map.png", map(b"[{type:redteamgate,x:12,y:0,xscale:2,yscale:0.3}]", MASK));
    let camera =
        json!({"ortho": 1.2, "size": [7, 4], "keys": [{"pos": [1.05, 0.6, 9], "look": [1.05, 0.6, 0]}]});
    let scene = folder.load(&json!({"set": "map.png", "camera": camera, "world": {"ambient": 1}})).unwrap();
    let solids = scene.pose(0.0).props().next().unwrap();
    // Two rectangles at the front and two at the back, and six sides. The floor meets the block's edge halfway up,
    // which splits the block's front and back once more, and the bottom side.
    assert_eq!(solids.triangle_count(), 24);
    assert_near(extent(&solids.vertices())[1], [2.1, 0.6, 1.5]);
    assert_eq!(
        [(0, 0), (0, 2), (6, 2), (0, 3)].map(|(x, y)| pixel(&scene.draw(0.0), x, y)),
        [[0, 0, 204], [204, 0, 0], [255, 0, 0], [255, 0, 0]]
    );
    assert_near(marker(&scene, "redteamgate"), [0.9, 0.3, 0.0]);
}

#[test]
fn an_embedded_layer_is_raw_bytes() {
    let escape = |byte: u8| match byte {
        b'\\' | b'\'' => vec![b'\\', byte],
        b'\n' => b"\\n".to_vec(),
        0 => b"\\0".to_vec(),
        _ => vec![byte],
    };
    let layer: Vec<_> = png(1, &[[0, 255, 0, 255]]).into_iter().flat_map(escape).collect();
    let scene =
        open(map(&[b"[{type:meta,bg_layer0:'", &layer[..], b"',gravity:2}]"].concat(), MASK)).unwrap();
    assert!(scene.pose(0.0).props().any(|prop| prop.name() == "bg_layer0"));
    assert_eq!(codes(scene.diagnostics()), ["left-out"]);
    assert!(scene.diagnostics().to_string().contains("`gravity`"));
}

#[test]
fn the_proposed_form_is_read_as_javascript() {
    let text = "/* A map. */ {format: 1, mapInfo: {name: 'It\\'s mine'}\n collisionMasks: [{name: 'm', size: {width: 4, height: 2}, data: 'Dw=='}],
        entities: [{type: 'wall', position: {x: 0, y: 48}, collisionMask: 'm'}, {type: 'wall', position: {x: 40, y: 20}, size: {width: 20, height: 40}},
                   {type: 'redspawn', position: {x: 10, y: 0}}, {type: 'controlPoint', pointNumber: 2, position: {x: 50, y: 8}}]}";
    for folder in [Folder::holding("map", text), Folder::holding("map", with_chunk(b"tEXt", text.as_bytes()))]
    {
        let scene = folder.open("map").unwrap();
        assert_eq!(codes(scene.diagnostics()), ["syntax"]);
        assert!(scene.diagnostics().to_string().contains("a comma is missing before `collisionMasks`"));
        assert_near(marker(&scene, "redspawn"), [0.5, 0.3, 0.0]);
        assert_near(marker(&scene, "controlPoint2"), [2.5, 2.0, 0.0]);
    }
}

#[test]
fn damaged_and_oversized_maps_are_refused() {
    let whole = map(b"[]", MASK);
    let chequered = format!("{{WALKMASK}}\n3001\n3000\n{}\n", "J".repeat(3001 * 500));
    for (bytes, code, words) in [
        (whole[..whole.len() - 30].to_vec(), "bad-level", "cut short"),
        (map(b"[{type:a,x:1 y:2}]", MASK), "bad-level", "expected `,` or `}` at byte 13"),
        (map(b"[{type:a,x:one,y:2}]", MASK), "bad-level", "the `x` of a `a` is `one`"),
        (map(&[b'['; 9999], MASK), "bad-level", "levels of nesting"),
        (map(b"[]", &MASK.replace("   /", " /")), "bad-level", "takes 5 bytes, but it has 3"),
        (map(b"[]", &MASK.replace('/', "a")), "bad-level", "byte 3 of the walkmask"),
        (map(b"[]", "{WALKMASK}\n999999\n999999\n"), "limit", "pixels"),
        (map(b"[]", &chequered), "limit", "vertices"),
        (with_chunk(b"zTXt", &[&[0], &zlib(&vec![0; 65 << 20])[..]].concat()), "limit", "unpacked"),
    ] {
        let found = diagnostics_of(open(bytes));
        assert_eq!(codes(&found), [code], "{words}: {found}");
        assert!(found.to_string().contains(words), "{words}: {found}");
    }
}
