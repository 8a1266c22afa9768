//! Contact sheets and sprite sheets.

use image::{GenericImageView, RgbaImage};
use rigreel::Loader;
use serde_json::{Value, json};

use crate::support::*;

pub fn read_picture(folder: &Folder, name: &str) -> RgbaImage {
    image::load_from_memory(&folder.read(name)).unwrap().into_rgba8()
}

#[test]
fn a_contact_sheet_holds_the_spread_frames_and_each_cut() {
    let keys = json!([{"pos": [0, 0, 4], "look": [0, 0, 0]}, {"t": 0.2, "pos": [1, 0, 3], "cut": true}]);
    let scene = edit(base(), &[("/camera/keys", keys), ("/duration", json!(0.7))]);
    let folder = Folder::with(&scene);
    folder.succeed("contact scene.json --count 3 --columns 4 --width 64");
    let sheet = read_picture(&folder, "out/scene.contact.png");
    assert_eq!(sheet.dimensions(), (4 * 70 + 6, 74));
    for (column, frame) in (0..).zip([0, 6, 10, 20]) {
        let cell = sheet.view(6 + 70 * column, 20, 64, 48).to_image();
        assert!(cell.as_raw() == load(&scene).draw(f64::from(frame) / 30.0).rgba(), "{frame}");
        let label_colour = if frame == 6 { [255, 214, 90, 255] } else { [235, 235, 235, 255] };
        assert!(sheet.view(6 + 70 * column, 6, 64, 14).pixels().any(|(_, _, pixel)| pixel.0 == label_colour));
    }
    folder.succeed("contact scene.json --count 3 --columns 4 --width 64 --bones -o bones.png");
    assert_eq!(
        [&sheet, &read_picture(&folder, "bones.png")]
            .map(|picture| picture[(38, 44)].0 == [255, 214, 90, 255]),
        [false, true]
    );
}

#[test]
fn a_contact_sheet_of_300_cuts_fits_itself() {
    let cut =
        |frame: u32| json!({"t": f64::from(frame) / 30.0, "pos": [0, 0, 4], "look": [0, 0, 0], "cut": true});
    let folder = Folder::with(&edit(
        base(),
        &[("/camera/keys", (0..=300).map(cut).collect()), ("/duration", json!(10.03))],
    ));
    // The 301 frames are in 18 rows of 17, and each takes 326 by 260 pixels.
    folder.run("contact scene.json").expect(0, "5548x4686");
}

#[test]
fn views_show_one_actor_from_three_sides_at_one_scale() {
    let brick = json!({"name": "brick", "model": {"parts": [{"box": [4, 2, 1], "color": "red"}]}, "rotation": [0, 30, 0], "position": [5, 0, 0]});
    let folder = Folder::with(&edited("/actors/1", brick));
    folder.succeed("contact scene.json --actor brick --count 1 --width 80 -o views.png");
    let sheet = read_picture(&folder, "views.png");
    let is_red = |(_, _, pixel): &(u32, u32, image::Rgba<u8>)| pixel[0] > 100 && pixel[1] == 0;
    for (row, area) in (0..).zip([72 * 36, 18 * 36, 72 * 18]) {
        let red_pixels = sheet.view(6, 20 + 100 * row, 80, 80).pixels().filter(is_red).count();
        assert!((area - 72..=area).contains(&red_pixels), "{row}: {red_pixels}");
    }
}

#[test]
fn a_scripts_sheet_shows_its_shortest_beat_under_a_second_line_of_label() {
    let script = json!([{"who": "a", "wait": 10.1}, {"say": "Hi.", "for": 0.3}, {"wait": 10}]);
    let camera = json!({"size": [160, 120], "keys": [{"pos": [0, 1, 4], "look": [0, 1, 0]}]});
    let actors = json!([{"name": "a", "model": "builtin:humanoid"}]);
    let scene = json!({"fps": 10, "camera": camera, "actors": actors, "script": script});
    let folder = Folder::with(&scene);
    folder.succeed("contact scene.json --columns 1 --width 160");
    let sheet = read_picture(&folder, "out/scene.contact.png");
    let speaking = load(&scene).draw(10.2);
    let cell = |row: u32| sheet.view(6, 34 + 154 * row, 160, 120).to_image();
    let row = (0..sheet.height() / 154).find(|&row| cell(row).as_raw() == speaking.rgba()).unwrap();
    assert!(
        sheet.view(6, 20 + 154 * row, 160, 14).pixels().any(|(_, _, pixel)| pixel.0 == [150, 215, 255, 255])
    );
}

/// A figure walks from an X of -2 to 2 in a room with a green floor and a blue roof. The camera is at a Z of 2.
fn room() -> Value {
    let slab = |size: [f64; 3], at: [f64; 3], colour| json!({"model": {"parts": [{"box": size, "at": at, "color": colour}]}});
    json!({
        "camera": {"keys": [{"pos": [0, 1, 2], "look": [0, 1, 0]}]},
        "actors": [{"model": "builtin:humanoid", "path": [{"pos": [-2, 0, 0]}, {"t": 4, "pos": [2, 0, 0]}]}],
        "props": [
            slab([200.0, 0.2, 200.0], [0.0, -0.1, 0.0], "lime"),
            slab([200.0, 0.2, 200.0], [0.0, 2.6, 0.0], "blue"),
            slab([200.0, 2.5, 0.1], [0.0, 1.25, -0.5], "white"),
        ],
    })
}

/// The middle and the size of the box round the pixels of this colour, left of the plan's list.
fn box_of(plan: &RgbaImage, colour: [u8; 4]) -> [[f64; 2]; 2] {
    let found = plan.enumerate_pixels().filter(|&(x, _, pixel)| x < 452 && pixel.0 == colour);
    let [min, max] = extent(&Vec::from_iter(found.map(|(x, y, _)| [x.into(), y.into(), 0.0])));
    [[0, 1].map(|axis| min[axis].midpoint(max[axis])), [0, 1].map(|axis| max[axis] - min[axis])]
}

#[test]
fn a_plan_frames_the_action_under_the_roof() {
    let folder = Folder::with(&room());
    folder.succeed("contact scene.json --plan --width 400");
    let plan = read_picture(&folder, "out/scene.plan.png");
    let map = plan.view(52, 34, 400, 240);
    let floor = map.pixels().filter(|&(_, _, pixel)| pixel[1] > pixel[2].saturating_add(60)).count();
    assert!(floor > 400 * 240 * 3 / 4, "{floor} pixels of floor");

    // The map is 4 m and its margins wide, which makes a metre about 69 pixels.
    let [_, [route_length, _]] = box_of(&plan, [200, 25, 45, 255]);
    let [[_, wall_y], [wall_length, _]] = box_of(&plan, [45, 48, 56, 255]);
    let [[camera_x, camera_y], _] = box_of(&plan, [150, 95, 0, 255]);
    assert!((270.0..345.0).contains(&route_length), "{route_length}");
    assert!(wall_length > 395.0, "{wall_length}");
    assert!((camera_x - 252.0).abs() < 3.0, "{camera_x}");
    assert!((145.0..175.0).contains(&(camera_y - wall_y)), "{camera_y} and {wall_y}");
}

#[test]
fn a_plan_without_actors_shows_the_whole_set_and_takes_no_options_of_cells() {
    let folder = Folder::with(&edit(room(), &[("/actors", json!([]))]));
    folder.succeed("contact scene.json --plan --width 400 --size 90x160");
    // The whole wall of 200 m shows, with a margin at each end.
    let [_, [wall_length, _]] = box_of(&read_picture(&folder, "out/scene.plan.png"), [45, 48, 56, 255]);
    assert!((360.0..380.0).contains(&wall_length), "{wall_length}");
    folder.run("contact scene.json --plan --count 3").expect(2, "--count");
}

/// The cells, in the order of the JSON's frames, and that JSON.
pub fn sprites(folder: &Folder, arguments: &str) -> (Vec<RgbaImage>, Value) {
    folder.succeed(&format!("sprites {arguments} -o sheet.png"));
    let sheet = read_picture(folder, "sheet.png");
    let atlas = serde_json::from_slice::<Value>(&folder.read("sheet.json")).unwrap();
    assert_eq!(atlas["meta"]["size"], json!({"w": sheet.width(), "h": sheet.height()}));
    let cell = |frame: &Value| {
        let [x, y, w, h] = ["x", "y", "w", "h"].map(|name| frame["frame"][name].as_u64().unwrap() as u32);
        sheet.view(x, y, w, h).to_image()
    };
    (atlas["frames"].as_array().unwrap().iter().map(cell).collect(), atlas)
}

/// The first and last column, and the first and last row, that are not clear.
pub fn opaque_bounds(cell: &RgbaImage) -> [u32; 4] {
    let opaque = cell.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
    opaque.fold([u32::MAX, 0, u32::MAX, 0], |[left, right, top, bottom], (x, y, _)| {
        [left.min(x), right.max(x), top.min(y), bottom.max(y)]
    })
}

#[test]
fn sprites_are_whole_distinct_and_as_large_as_fits() {
    let (cells, atlas) = sprites(&Folder::empty(), "builtin:humanoid --clip walk");
    assert_eq!((cells.len(), cells[0].dimensions()), (64, (64, 64)));
    assert!(
        cells
            .iter()
            .map(opaque_bounds)
            .all(|[left, right, top, bottom]| left.min(top) > 0 && right.max(bottom) < 63)
    );
    assert!(cells.iter().any(|cell| opaque_bounds(cell)[2] <= 2));
    assert!(cells.iter().any(|cell| opaque_bounds(cell)[3] >= 60));
    assert!((0..64).all(|index| !cells[..index].contains(&cells[index])));
    let tags = atlas["meta"]["frameTags"].as_array().unwrap();
    assert_eq!(
        [&tags[2]["name"], &tags[2]["from"], &tags[2]["to"]],
        [&json!("walk_e"), &json!(16), &json!(23)]
    );
    let strip = &atlas["frames"].as_array().unwrap()[..8];
    let cycle = Loader::new().clip("walk").load(["builtin:humanoid"]).unwrap().duration();
    assert_eq!(
        strip.iter().map(|frame| frame["duration"].as_f64().unwrap()).sum::<f64>(),
        (1000.0 * cycle).round()
    );
    assert_eq!([&strip[2]["contacts"], &strip[6]["contacts"]], [&json!(["foot_l"]), &json!(["foot_r"])]);
}

#[test]
fn feet_are_on_the_pivot_and_bones_are_on_the_body() {
    let arguments = "builtin:humanoid --clips idle,walk,run,wave --frames 2 --directions 4 --elevation 0 --bones head,hand_r --cell 40x96 --padding 3";
    let (cells, atlas) = sprites(&Folder::empty(), arguments);
    let frames = atlas["frames"].as_array().unwrap();
    let pivot = &atlas["meta"]["pivot"];
    assert_eq!(
        (frames.len(), &frames[3]["frame"], &pivot["x"]),
        (32, &json!({"x": 43, "y": 99, "w": 40, "h": 96}), &json!(20))
    );
    for (cell, frame) in cells.iter().zip(frames) {
        let [x, y] = ["x", "y"].map(|axis| frame["bones"]["head"][axis].as_f64().unwrap() as u32);
        assert_eq!(cell[(x, y)][3], 255, "{frame}");
        assert!(
            frame["filename"].as_str().unwrap().starts_with("run")
                || pivot["y"] == opaque_bounds(cell)[3] + 1,
            "{frame}"
        );
    }
    // Its right hand is on the picture's left when it faces the viewer.
    assert_eq!(
        [0, 4].map(|frame| frames[frame]["bones"]["hand_r"]["x"].as_f64() < Some(20.0)),
        [true, false]
    );
}

#[test]
fn the_light_stays_while_the_actor_turns() {
    let scene = json!({"world": {"sun": [1, 0, 0.2]}, "actors": [{"model": {"parts": [{"cylinder": [1, 2], "sides": 16}]}}]});
    let (cells, _) = sprites(&Folder::with(&scene), "scene.json --directions 4");
    assert_eq!(cells.len(), 4);
    assert!(cells.iter().all(|cell| cell[(46, 36)][0] > cell[(17, 36)][0] + 40));
}

#[test]
fn a_cycle_leaves_out_its_end_but_a_single_move_keeps_it() {
    for (looping, last) in [(true, 0.75), (false, 1.0)] {
        let folder = Folder::with(&edited("/actors/0/animation/loop", json!(looping)));
        assert_eq!(sprites(&folder, "scene.json --frames 4 --directions 1").1["frames"][3]["time"], last);
    }
}

#[test]
fn an_outline_and_a_palette() {
    let colours = [[0, 0, 255, 255], [250, 200, 160, 255], [40, 140, 140, 255]];
    let folder = Folder::holding("three.png", png(3, &colours));
    let (cells, _) = sprites(&folder, "builtin:humanoid --frames 1 --outline blue --palette three.png");
    for cell in cells {
        assert!(cell.pixels().all(|pixel| pixel[3] == 0 || colours.contains(&pixel.0)));
        assert!(opaque_bounds(&cell)[2] > 0);
        assert!(
            cell.rows().filter_map(|mut row| row.find(|pixel| pixel[3] > 0)).all(|edge| edge.0 == colours[0])
        );
    }
}

#[test]
fn mistakes_are_explained_and_write_nothing() {
    let folder = Folder::with(&base());
    let before = folder.read("scene.json");
    for (arguments, status, words) in [
        ("sprites scene.json -o scene.png", 1, "scene.json"),
        ("sprites scene.json -o sheet.gif", 2, ".png"),
        ("sprites scene.json --actor her", 1, "`hero`"),
        ("sprites scene.json --bones tipp", 1, "did you mean `tip`?"),
        ("sprites builtin:humanoid --clips wlak", 1, "`walk`"),
        ("sprites scene.json --frames 0", 2, "from 1 to 1024"),
        ("sprites scene.json --frames 1000", 2, "over the limit"),
        ("sprites scene.json --elevation nan", 2, "from -90 to 90"),
        ("contact scene.json --count 0", 2, "from 1 to 400"),
        ("contact scene.json --width 8000", 2, "over the limit"),
    ] {
        folder.run(arguments).expect(status, words);
    }
    assert_eq!(folder.list(""), ["scene.json"]);
    assert!(folder.read("scene.json") == before);
}
