//! MagicaVoxel's files: their axes, palette, scene graph and faces.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::{Error, Loader, Scene};
use serde_json::{Value, json};

use crate::support::mutation::*;
use crate::support::*;

type Pairs<'a> = &'a [(&'a str, &'a str)];

fn numbers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn dict(pairs: Pairs) -> Vec<u8> {
    let mut bytes = numbers(&[pairs.len() as u32]);
    for text in pairs.iter().flat_map(|&(key, value)| [key, value]) {
        bytes.extend(numbers(&[text.len() as u32]));
        bytes.extend(text.bytes());
    }
    bytes
}

fn chunk(id: &str, content: &[Vec<u8>]) -> Vec<u8> {
    let content = content.concat();
    [id.into(), numbers(&[content.len() as u32, 0]), content].concat()
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let children = chunks.concat();
    ["VOX ".into(), numbers(&[200]), "MAIN".into(), numbers(&[0, children.len() as u32]), children].concat()
}

fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &[numbers(&size)]), chunk("XYZI", &[numbers(&[voxels.len() as u32]), voxels.concat()])]
        .concat()
}

fn cube() -> Vec<u8> {
    model([1; 3], &[[0, 0, 0, 1]])
}

fn transform([id, child, layer]: [u32; 3], attributes: Pairs, frames: &[Pairs]) -> Vec<u8> {
    let fields = numbers(&[child, u32::MAX, layer, frames.len() as u32]);
    chunk(
        "nTRN",
        &[numbers(&[id]), dict(attributes), fields, frames.iter().flat_map(|frame| dict(frame)).collect()],
    )
}

fn group(id: u32, children: &[u32]) -> Vec<u8> {
    chunk("nGRP", &[numbers(&[id, 0, children.len() as u32]), numbers(children)])
}

fn shape(id: u32, model: u32) -> Vec<u8> {
    chunk("nSHP", &[numbers(&[id, 0, 1, model, 0])])
}

fn layer(id: u32, is_hidden: &str) -> Vec<u8> {
    chunk("LAYR", &[numbers(&[id]), dict(&[("_hidden", is_hidden)]), numbers(&[u32::MAX])])
}

/// A cube, and a turned bar inside a turned group; and two more cubes that are hidden.
fn scene_graph() -> Vec<u8> {
    /// From X to Y, about Z.
    const QUARTER_TURN: &str = "17";
    file(&[
        cube(),
        model([3, 1, 1], &[[0, 0, 0, 2], [1, 0, 0, 2], [2, 0, 0, 2]]),
        transform([0, 1, u32::MAX], &[], &[&[]]),
        group(1, &[2, 4, 8, 9]),
        // Ids need not follow the order of the chunks.
        shape(7, 1),
        transform([2, 3, 0], &[("_name", "cube")], &[&[]]),
        shape(3, 0),
        transform([4, 5, 0], &[("_name", "bar")], &[&[("_t", "10 0 4"), ("_r", QUARTER_TURN)]]),
        group(5, &[6]),
        transform([6, 7, 0], &[], &[&[("_t", "5 0 0"), ("_r", QUARTER_TURN)]]),
        transform([8, 3, 0], &[("_name", "spare"), ("_hidden", "1")], &[&[("_t", "0 0 -50")]]),
        transform([9, 3, 4], &[("_name", "draft")], &[&[("_t", "50 0 0")]]),
        layer(4, "1"),
        layer(0, "0"),
    ])
}

fn show(bytes: &[u8]) -> Result<Scene, Error> {
    Folder::holding("a.vox", bytes).load(&face_on(json!({"model": "a.vox", "position": [0, -0.2, 0]})))
}

/// The vertices, counted in half voxels, and the triangles.
fn imported_mesh(bytes: &[u8]) -> (Vec<[i64; 3]>, Vec<[usize; 3]>) {
    let folder = Folder::holding("a.vox", bytes);
    Loader::new().import(folder.path("a.vox"), folder.path("a.json")).unwrap();
    let scene: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    let model = &scene["actors"][0]["model"];
    let vertices: Vec<[f64; 3]> = serde_json::from_value(model["vertices"].clone()).unwrap();
    let vertices =
        vertices.iter().map(|vertex| vertex.map(|metres| (20.0 * metres).round() as i64)).collect();
    (vertices, serde_json::from_value(model["meshes"][0]["faces"].clone()).unwrap())
}

/// In voxels. It is negative if the faces point inward.
fn volume((vertices, triangles): &(Vec<[i64; 3]>, Vec<[usize; 3]>)) -> f64 {
    let determinant = |triangle: &[usize; 3]| {
        let [a, b, c] = triangle.map(|corner| vertices[corner]);
        (0..3)
            .map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]))
            .sum::<i64>()
    };
    triangles.iter().map(determinant).sum::<i64>() as f64 / 48.0
}

#[test]
fn a_model_stands_on_the_origin_and_shows_its_front_unmirrored() {
    // The front row, at the least Y, has red at the bottom left, green at the bottom right and blue at the top left.
    let voxels = [[20, 5, 7, 1], [23, 5, 7, 2], [20, 5, 10, 3], [20, 6, 7, 4]];
    let mut colours = [[9, 9, 9, 255]; 256];
    colours[..3].copy_from_slice(&[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 200, 255]]);
    let scene = show(&file(&[model([40; 3], &voxels), chunk("RGBA", &[colours.concat()])])).unwrap();
    let [least, greatest] = extent(&vertices(&scene, 0.0));
    assert_near(least, [-0.2, -0.2, -0.1]);
    assert_near(greatest, [0.2, 0.2, 0.1]);
    let picture = scene.draw(0.0);
    let found = [(26, 37), (37, 37), (26, 26), (37, 26)].map(|(x, y)| pixel(&picture, x, y));
    assert_eq!(found, [[255, 0, 0], [0, 255, 0], [0, 0, 200], [0, 0, 0]]);
}

#[test]
fn a_file_without_a_palette_has_the_default_one() {
    for (index, colour) in [(1, [255; 3]), (2, [255, 255, 204]), (216, [238, 0, 0]), (255, [17; 3])] {
        let scene = show(&file(&[model([1; 3], &[[0, 0, 0, index]])])).unwrap();
        assert_eq!(pixel(&scene.draw(0.0), 32, 37), colour);
    }
}

#[test]
fn transforms_nest_and_what_is_hidden_is_left_out() {
    let scene = show(&scene_graph()).unwrap();
    assert_noted(&scene, "are not drawn: `draft`, `spare`");
    // In the file, the cube is from (0, 0, 0) to (1, 1, 1), and the bar from (8, 4, 4) to (11, 5, 5).
    let found = vertices(&scene, 0.0);
    let [cube, bar] = [&found[..8], &found[8..]].map(extent);
    assert_near(cube[0], [-0.55, -0.2, 0.15]);
    assert_near(cube[1], [-0.45, -0.1, 0.25]);
    assert_near(bar[0], [0.25, 0.2, -0.25]);
    assert_near(bar[1], [0.55, 0.3, -0.15]);

    let folder = Folder::holding("a.vox", scene_graph());
    let without_bar = folder.load(&face_on(json!({"model": "a.vox", "hide": ["bar"]}))).unwrap();
    assert_eq!([scene, without_bar].map(|scene| pixel(&scene.draw(0.0), 43, 25)), [[255, 255, 204], [0; 3]]);
}

#[test]
fn each_rotation_and_reflection_keeps_the_faces_outward() {
    let mut valid = 0;
    for byte in 0..128 {
        let bytes = file(&[cube(), transform([0, 1, 0], &[], &[&[("_r", &byte.to_string())]]), shape(1, 0)]);
        if show(&bytes).is_ok() {
            valid += 1;
            assert_eq!(volume(&imported_mesh(&bytes)), 1.0, "{byte}");
        }
    }
    assert_eq!(valid, 48);
}

#[test]
fn a_box_of_one_colour_is_twelve_triangles() {
    let voxels: Vec<_> =
        (0..256 * 6).map(|at: u32| [at as u8, (at / 256 % 2) as u8, (at / 512) as u8, 9]).collect();
    let mesh = imported_mesh(&file(&[model([256, 2, 3], &voxels)]));
    assert_eq!((mesh.0.len(), mesh.1.len(), volume(&mesh)), (8, 12, 1536.0));
}

#[test]
fn materials_and_later_frames_give_notes() {
    let material = |id, kind| chunk("MATL", &[numbers(&[id]), dict(&[("_type", kind)])]);
    let two = model([2, 1, 1], &[[0, 0, 0, 1], [1, 0, 0, 2]]);
    let scene =
        show(&file(&[two.clone(), material(1, "_diffuse"), material(2, "_glass"), material(3, "_emit")]))
            .unwrap();
    assert!(first_of(scene.diagnostics()).message().ends_with("are drawn plain: `2`"));

    let frames = [numbers(&[1, 0, 2, 1]), dict(&[("_f", "5")]), numbers(&[0]), dict(&[("_f", "0")])];
    for chunks in [vec![], vec![transform([0, 1, 0], &[], &[&[]]), chunk("nSHP", &frames)]] {
        let scene = show(&file(&[cube(), two.clone(), chunks.concat()])).unwrap();
        assert_noted(&scene, "only their first frame is drawn: `model0`");
        assert_eq!(vertices(&scene, 0.0).len(), 8);
    }
}

#[test]
fn damage_is_an_error_that_names_its_byte() {
    let root = |frame: Pairs| transform([0, 1, 0], &[], &[frame]);
    for (chunks, words) in [
        (
            vec![chunk("SIZE", &[numbers(&[1; 3])]), chunk("XYZI", &[numbers(&[u32::MAX])])],
            "`XYZI` chunk at byte 88",
        ),
        (vec![chunk("RGBA", &[vec![0; 40]])], "`RGBA` chunk at byte 64"),
        (vec![root(&[("_r", "0")])], "`nTRN` chunk at byte 64"),
        (vec![root(&[("_t", "1 2")])], "`nTRN` chunk at byte 64"),
        (vec![root(&[])], "byte 64 names node 1"),
        (vec![root(&[]), shape(1, 1)], "byte 104 names model 1, but there are 1"),
        (vec![root(&[]), group(1, &[0])], "byte 64 is its own ancestor"),
        (vec![shape(1, 0)], "no root"),
    ] {
        let found = diagnostics_of(show(&file(&[cube(), chunks.concat()])));
        assert_eq!(codes(&found), ["bad-model"]);
        assert!(first_of(&found).message().contains(words), "{found}");
    }
    let whole = scene_graph();
    for length in (0..whole.len()).step_by(3) {
        assert!(Folder::holding("a.vox", &whole[..length]).open("a.vox").is_err(), "{length}");
    }
}

#[test]
fn a_graph_that_is_too_deep_or_multiplies_is_refused() {
    for (depth, copies) in [(10_000, 1), (40, 2)] {
        let groups: Vec<_> = (0..depth).map(|id| group(id, &vec![id + 1; copies])).collect();
        assert_eq!(
            codes(&diagnostics_of(show(&file(&[cube(), groups.concat(), shape(depth, 0)])))),
            ["limit"]
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// An edge that is not also the edge of a neighbour is a crack.
    #[test]
    fn any_voxels_make_a_closed_surface_of_their_volume(voxels in prop::collection::vec([0..6_u8, 0..5_u8, 0..3_u8, 1..3_u8], 1..200)) {
        let mesh = imported_mesh(&file(&[model([6, 5, 3], &voxels)]));
        let places: BTreeSet<_> = voxels.iter().map(|voxel| &voxel[..3]).collect();
        prop_assert_eq!(volume(&mesh), places.len() as f64);
        let mut balances = BTreeMap::new();
        for &[a, b, c] in &mesh.1 {
            let [u, v] = [b, c].map(|corner| [0, 1, 2].map(|axis| mesh.0[corner][axis] - mesh.0[a][axis]));
            prop_assert!((0..3).any(|i| u[i] * v[(i + 1) % 3] != u[(i + 1) % 3] * v[i]), "a triangle has no area");
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *balances.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
            }
        }
        prop_assert!(balances.values().all(|&balance| balance == 0));
    }

    #[test]
    fn changed_bytes_load_or_say_why_not(changes in prop::collection::vec((any::<Index>(), prop_oneof![0..10_u8, any::<u8>()]), 1..4)) {
        let mut bytes = scene_graph();
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        assert_usable_or_explained(small_loader().load([Folder::holding("a.vox", bytes).path("a.vox")]));
    }
}
