//! Tiled's XML maps, tilesets and templates.

use proptest::prelude::*;

use super::tiled::{art, from_above, letters};
use crate::support::fixtures::zlib;
use crate::support::mutation::{assert_usable_or_explained, small_loader};
use crate::support::*;

/// A red tile with a clear corner, and a green one that collides.
const TILESET: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="set" tilewidth="2" tileheight="2" tilecount="2" columns="2" objectalignment="top">
 <image source="tiles.png" trans="ff00ff" width="4" height="2"/>
 <tile id="0"><properties><property name="collides" type="bool" value="false"/></properties></tile>
 <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
</tileset>"#;

const CSV: &str = "<data encoding=\"csv\">\n1,0,\n0,2\n</data>";

fn map(data: &str, more_layers: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE map SYSTEM "map.dtd">
<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="2" tileheight="2">
 <tileset firstgid="1" source="kit/set.tsx"/>
 <layer id="1" name="floor" width="2" height="2">{data}</layer>{more_layers}
</map>"#
    )
}

fn folder_with(map: &str) -> Folder {
    let folder = Folder::holding("map.tmx", map);
    folder.write("kit/set.tsx", TILESET);
    folder.write("kit/tiles.png", art("RMGG RRGG"));
    folder
}

#[test]
fn a_map_is_the_same_however_its_tiles_are_stored() {
    let gids = [1_u32, 0, 0, 2].map(u32::to_le_bytes).concat();
    let base64 = |compression: &str, bytes: &[u8]| {
        let url = data_url(bytes);
        format!("<data encoding=\"base64\" {compression}>\n {}\n</data>", url.split(',').nth(1).unwrap())
    };
    // One frame, with one block of 16 bytes that are stored as they are.
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, 16 << 3 | 1, 0, 0], &gids[..]].concat();
    let chunk = |at: u8, gid: u8| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">{gid}</chunk>"#);
    for data in [
        CSV.to_owned(),
        r#"<data><tile gid="1"/><tile/><tile/><tile gid="2"/></data>"#.to_owned(),
        base64("", &gids),
        base64("compression=\"zlib\"", &zlib(&gids)),
        base64("compression=\"zstd\"", &zstd),
        format!("<data encoding=\"csv\">{}{}</data>", chunk(0, 1), chunk(1, 2)),
    ] {
        let folder = folder_with(&map(&data, ""));
        folder.write("map.wam", r#"{"mapUrl": "map.tmx"}"#);
        for scene in ["map.tmx", "map.wam"].map(|name| from_above(&folder, name)) {
            assert_eq!(
                (letters(&scene).as_str(), codes(scene.diagnostics())),
                ("R... RR.. ..GG ..GG", vec![]),
                "{data}"
            );
            let walls = scene.pose(0.0).props().nth(1).unwrap().vertices();
            assert_eq!(extent(&walls), [[1.0, 0.0, 1.0], [2.0, 1.5, 2.0]]);
        }
    }
}

#[test]
fn objects_templates_and_groups_give_markers() {
    let layers = r#"<group offsetx="2"><objectgroup offsety="4">
        <object name="Tom &amp; Jerry" x="2" y="2"><point/></object>
        <object name="pond" x="2" y="2"><polygon points="0,0 4,0 4,-8"/></object>
        <object template="kit/tree.tx" x="2" y="2"/>
        </objectgroup></group>"#;
    let folder = folder_with(&map(CSV, layers));
    let template = r#"<template><tileset firstgid="9" source="set.tsx"/><object name="tree" gid="9" width="6" height="8"/></template>"#;
    folder.write("kit/tree.tx", template);
    let scene = from_above(&folder, "map.tmx");
    assert_eq!(
        ["Tom & Jerry", "pond", "tree"].map(|name| marker(&scene, name)),
        [[2.0, 0.0, 3.0], [3.0, 0.0, 1.0], [2.0, 0.0, 5.0]]
    );
}

#[test]
fn an_error_has_its_line_and_column_in_the_xml() {
    let whole = map(CSV, "");
    let nested = format!("\n{}{}", "<group>\n".repeat(9999), "</group>".repeat(9999));
    let attributes = String::from_iter((0..65).map(|n| format!(" a{n}='>'")));
    let namespaces = "\n<group xmlns:a='b'/>".repeat(65);
    for (text, code, words, place) in [
        (whole.replace("0,2", "0,x"), "bad-level", "must be a tile's number", (7, 3)),
        (
            whole.replace("tilewidth=\"2", "tilewidth=\"two"),
            "bad-level",
            "`tilewidth` must be a number",
            (3, 78),
        ),
        (whole.replace("0,2", "0"), "bad-level", "has 3 tiles, but its layer is 2 by 2", (5, 50)),
        (whole.replace("</layer>", "</lair>"), "syntax", "expected 'layer' tag", (8, 8)),
        (whole.replace("\n</map>", ""), "syntax", "never closed", (8, 16)),
        (
            whole.replace("SYSTEM \"map.dtd\"", "[<!ENTITY a \"b\">]"),
            "bad-level",
            "declares an entity",
            (2, 16),
        ),
        (map(CSV, &nested), "limit", "nested deeper", (72, 1)),
        (map(CSV, &format!("\n<group{attributes}/>")), "limit", "more attributes", (9, 1)),
        (map(CSV, &namespaces), "limit", "more namespaces", (73, 8)),
        (TILESET.to_owned(), "wrong-part", "but is a `<tileset>`", (2, 1)),
    ] {
        let found = diagnostics_of(folder_with(&text).open("map.tmx"));
        let first = first_of(&found);
        assert_eq!((codes(&found), first.line().zip(first.column())), (vec![code], Some(place)), "{found}");
        assert!(first.message().contains(words), "{found}");
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn damaged_xml_loads_or_says_why(is_map: bool, at: prop::sample::Index, length in 0..4_usize, patch in prop::sample::select(vec!["", "-", "9e8", "0", "<", "\"", "<data/>", "&#0;", "\u{e9}"])) {
        let whole = map(CSV, r#"<objectgroup><object name="a" gid="1"><polyline points="0,0 1,1"/></object></objectgroup>"#);
        let folder = folder_with(&whole);
        let (name, mut text) = if is_map { ("map.tmx", whole) } else { ("kit/set.tsx", TILESET.to_owned()) };
        let start = at.index(text.len() - length);
        text.replace_range(start..start + length, patch);
        folder.write(name, text);
        assert_usable_or_explained(small_loader().load([folder.path("map.tmx")]));
    }
}
