//! Which texels each face shows, and how.

use rigreel::Picture;

use super::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
const UPRIGHT: [[u8; 3]; 4] = [RED, GREEN, BLUE, WHITE];

/// Each face, and how to turn the actor so that it looks at the camera.
const VIEWS: [(&str, [i32; 3]); 6] = [
    ("north", [0, 0, 0]),
    ("south", [0, 180, 0]),
    ("east", [0, 90, 0]),
    ("west", [0, -90, 0]),
    ("up", [90, 0, 0]),
    ("down", [-90, 0, 0]),
];

fn image(width: u32, colours: &[[u8; 3]], alpha: u8) -> Vec<u8> {
    png(width, &colours.iter().map(|&[red, green, blue]| [red, green, blue, alpha]).collect::<Vec<_>>())
}

/// A cube of side 2 around the origin, with one texture and these faces.
fn textured(image: &[u8], faces: Value) -> Value {
    let cube = json!({"from": [-16, -16, -16], "to": [16, 16, 16], "faces": faces});
    with_fields(
        project(),
        json!({"elements": [cube], "textures": [{"name": "skin.png", "source": data_url(image)}]}),
    )
}

fn whole_face() -> Value {
    json!({"uv": [0, 0, 16, 16], "texture": 0})
}

fn front(image: &[u8]) -> Value {
    textured(image, json!({"north": whole_face()}))
}

fn view(rotation: [i32; 3]) -> Value {
    face_on(json!({"model": "a.bbmodel", "position": [0, 0, -1], "rotation": rotation}))
}

/// The top left, top right, bottom left and bottom right.
fn quarters(picture: &Picture) -> [[u8; 3]; 4] {
    [(24, 24), (40, 24), (24, 40), (40, 40)].map(|(x, y)| pixel(picture, x, y))
}

fn seen(project: &Value, rotation: [i32; 3]) -> [[u8; 3]; 4] {
    quarters(&in_scene(project, &view(rotation)).draw(0.0))
}

#[test]
fn each_face_shows_its_picture_from_outside() {
    for (name, rotation) in VIEWS {
        let project = textured(&image(2, &UPRIGHT, 255), json!({name: whole_face()}));
        let project = edit(project, &[("/textures/0/render_sides", json!("front"))]);
        // The top's picture has north at its top, and the bottom's has south.
        let wanted = if rotation[0] == 0 { UPRIGHT } else { [WHITE, BLUE, GREEN, RED] };
        assert_eq!(seen(&project, rotation), wanted, "{name}");
    }
}

#[test]
fn a_picture_can_be_turned_flipped_and_counted_in_other_units() {
    let face = |field: &str| format!("/elements/0/faces/north/{field}");
    for (pointer, value, wanted) in [
        (face("rotation"), json!(90), [BLUE, RED, WHITE, GREEN]),
        (face("rotation"), json!(270), [GREEN, WHITE, RED, BLUE]),
        (face("uv"), json!([16, 0, 0, 16]), [GREEN, RED, WHITE, BLUE]),
        ("/resolution".into(), json!({"width": 32, "height": 32}), [RED; 4]),
        ("/textures/0/uv_width".into(), json!(8), [GREEN, GREEN, WHITE, WHITE]),
        (face("texture"), json!(7), [[0xa2, 0xeb, 0xff]; 4]),
    ] {
        let project = edit(front(&image(2, &UPRIGHT, 255)), &[(&pointer, value)]);
        assert_eq!(seen(&project, [0; 3]), wanted, "{pointer}");
    }
}

#[test]
fn a_bedrock_model_has_one_texture_and_one_uv_size() {
    let edits = [
        ("/meta/model_format", json!("bedrock")),
        ("/textures/0/uv_width", json!(8)),
        ("/elements/0/faces/north/texture", json!(false)),
    ];
    assert_eq!(seen(&edit(front(&image(2, &UPRIGHT, 255)), &edits), [0; 3]), UPRIGHT);
}

#[test]
fn box_uv_unfolds_a_cube_as_minecraft_does() {
    // Each texel's red is ten times its number, and each face is two texels wide.
    let numbered: Vec<_> = (0..16).map(|texel| [10 * texel, 0, 0]).collect();
    let plain = [[10, 11], [14, 15], [8, 9], [12, 13], [2, 3], [4, 5]];
    let mirrored = [[11, 10], [15, 14], [13, 12], [9, 8], [3, 2], [5, 4]];
    for (version, fields, wanted) in [
        ("5.0", json!({"shade": false}), plain),
        ("5.0", json!({"mirror_uv": true}), mirrored),
        ("4.0", json!({"shade": false}), mirrored),
    ] {
        // Its size counts as 1, since that is rounded down and is without `inflate`.
        let cube = json!({"from": [-0.75, -0.75, -0.75], "to": [0.75, 0.75, 0.75], "inflate": 15.25});
        let edits = [
            ("/meta", json!({"format_version": version, "model_format": "bedrock", "box_uv": true})),
            ("/resolution", json!({"width": 4, "height": 2})),
            ("/elements/0", with_fields(cube, fields)),
        ];
        let project = edit(front(&image(8, &numbered, 255)), &edits);
        let found = VIEWS
            .map(|(_, rotation)| seen(&project, rotation))
            .map(|[left, right, ..]| [left[0] / 10, right[0] / 10]);
        assert_eq!(found, wanted, "{version}");
    }
}

#[test]
fn a_flat_cube_shows_each_painted_side_and_else_the_other() {
    for (back_alpha, from_behind) in [(255, GREEN), (0, RED)] {
        let faces = json!({"north": {"uv": [0, 0, 8, 16], "texture": 0}, "south": {"uv": [8, 0, 16, 16], "texture": 0}});
        let project = textured(&png(2, &[[255, 0, 0, 255], [0, 255, 0, back_alpha]]), faces);
        let project = edit(project, &[("/elements/0/from/2", json!(0)), ("/elements/0/to/2", json!(0))]);
        assert_eq!(
            [[0; 3], [0, 180, 0]].map(|rotation| seen(&project, rotation)),
            [[RED; 4], [from_behind; 4]]
        );
    }
}

#[test]
fn alpha_makes_holes_or_a_translucent_face_or_a_glow() {
    let cut_out = front(&png(2, &[[255, 0, 0, 255], [0, 255, 0, 0]]));
    assert_eq!(seen(&cut_out, [0; 3]), [RED, BLACK, RED, BLACK]);

    let faint = front(&image(1, &[WHITE], 51));
    assert!(seen(&faint, [0; 3])[0].iter().all(|level| level.abs_diff(51) <= 1));

    let glowing = edit(faint, &[("/textures/0/render_mode", json!("emissive"))]);
    let in_the_dark = edit(view([0; 3]), &[("/world/ambient", json!(0))]);
    assert_eq!(quarters(&in_scene(&glowing, &in_the_dark).draw(0.0)), [WHITE; 4]);
}

#[test]
fn a_strip_shows_its_first_frame() {
    let scene = in_scene(&front(&image(1, &UPRIGHT, 255)), &view([0; 3]));
    assert_noted(&scene, "only their first frame");
    assert_eq!(quarters(&scene.draw(0.0)), [RED; 4]);
}

#[test]
fn a_texture_that_is_not_embedded_is_found_by_its_path() {
    for (version, field, path, file) in [
        ("4.10", "relative_path", "art/coat.png", "art/coat.png"),
        ("4.9", "relative_path", "../art/coat.png", "art/coat.png"),
        ("5.0", "path", "C:\\Users\\me\\coat.png", "textures/coat.png"),
    ] {
        let edits = [("/meta/format_version", json!(version)), ("/textures/0", json!({field: path}))];
        let folder = Folder::holding("a.bbmodel", edit(front(&[]), &edits).to_string());
        let missing = folder.load(&view([0; 3])).unwrap();
        assert!(first_of(missing.diagnostics()).message().contains("coat.png"), "{}", missing.diagnostics());
        folder.write(file, image(2, &UPRIGHT, 255));
        assert_eq!(quarters(&folder.load(&view([0; 3])).unwrap().draw(0.0)), UPRIGHT, "{path}");
    }
}
