//! OBJ and MTL.

use rigreel::{Scene, Severity};
use serde_json::json;

use crate::support::fixtures::*;
use crate::support::*;

#[test]
fn materials_colour_and_tint_their_faces() {
    let scene = obj_folder().load(&face_on(json!({"model": "wall.obj"}))).unwrap();
    assert_eq!(codes(scene.diagnostics()), [""; 0]);
    let red = [255, 0, 0];
    let blue = [0, 0, 128];
    assert_eq!([28, 36, 44, 52, 60].map(|x| pixel(&scene.draw(0.0), x, 32)), [red, red, blue, red, blue]);
    assert_eq!(first_actor(&scene, 0.0).mesh_names(), ["left", "right"]);
}

#[test]
fn vertices_keep_the_files_order_so_that_weights_fit() {
    let bones = json!([{"name": "a", "head": [0, 0, 0]}, {"name": "b", "head": [0, 0, 0]}]);
    let weights = ["a", "a", "a", "a", "b", "a"].map(|bone| json!({bone: 1}));
    let motion = json!({"tracks": {"b": [{"pos": [0, 0, 7]}]}});
    let actor =
        json!({"model": "wall.obj", "skeleton": {"bones": bones, "weights": weights}, "animation": motion});
    let posed = vertices(&obj_folder().load(&face_on(actor)).unwrap(), 0.0);
    assert_eq!(posed[3..], [[-1.0, 1.0, 0.0], [1.0, -1.0, 7.0], [1.0, 1.0, 0.0]]);
}

#[test]
fn what_is_missing_or_not_drawn_is_a_warning() {
    let folder = Folder::holding("wall.obj", format!("{OBJ}l 1 2\n"));
    assert_eq!(codes(folder.open("wall.obj").unwrap().diagnostics()), ["left-out", "missing-file"]);
    folder.write("my walls.mtl", MTL.replace("paint", "paints"));
    let scene = folder.open("wall.obj").unwrap();
    assert_eq!(codes(scene.diagnostics()), ["left-out", "left-out", "missing-file"]);
    assert_eq!(scene.diagnostics().iter().nth(1).unwrap().suggestion(), Some("paints"));
}

#[test]
fn colours_from_blender_are_linear_and_vertices_may_have_their_own() {
    let folder = obj_folder();
    folder.write("my walls.mtl", "# Blender 4.1 MTL File\nnewmtl paint\nKd 0.5 0 1\nnewmtl paper\n");
    folder.write("scan.obj", "v -9 -9 0 0 255 51\nv 9 -9 0 0 255 51\nv 0 9 0 0 255 51\nf 1 2 3\n");
    let colour = |model| pixel(&folder.load(&face_on(json!({"model": model}))).unwrap().draw(0.0), 9, 9);
    assert_eq!([colour("wall.obj"), colour("scan.obj")], [[188, 0, 255], [0, 255, 51]]);
}

#[test]
fn an_error_has_its_line_and_column() {
    for (last, column, words) in
        [("f 1 2 9", 7, "3 vertices"), ("v 1 0,5 2", 5, "decimal comma"), ("v 1 nan 2", 5, "finite")]
    {
        let diagnostics = diagnostics_of(
            Folder::holding("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{last}")).open("a.obj"),
        );
        let diagnostic = first_of(&diagnostics);
        assert_eq!((diagnostic.line(), diagnostic.column()), (Some(4), Some(column)), "{diagnostics}");
        assert!(diagnostic.message().contains(words), "{diagnostics}");
    }
}

const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const BACKGROUND: [u8; 3] = [0, 255, 0];

/// A square that fills the picture, on green, with this material. Each image has a left half and a right half.
fn painted_square(material: &str, ambient: f64) -> Scene {
    let folder = Folder::holding("a.obj", format!("mtllib a.mtl\n{SQUARE}usemtl m\nf 1/1 2/2 3/3 4/4\n"));
    folder.write("a.mtl", format!("newmtl m\n{material}\nnewmtl unused\nbump b.png\n"));
    folder.write("red blue.png", png(2, &[RED, BLUE]));
    folder.write("white_black.png", png(4, &[WHITE, WHITE, BLACK, BLACK]));
    folder.write("clear_solid.png", png(2, &[[255, 255, 255, 0], BLACK]));
    let mut scene = face_on(json!({"model": "a.obj"}));
    scene["world"] = json!({"background": "#0f0", "ambient": ambient, "sun": [0, 0, -1]});
    folder.load(&scene).unwrap()
}

fn halves(scene: &Scene) -> [[u8; 3]; 2] {
    [16, 48].map(|x| pixel(&scene.draw(0.0), x, 32))
}

/// Each diagnostic is a note.
fn notes(scene: &Scene) -> Vec<&str> {
    assert_eq!(scene.diagnostics().count(Severity::Warning), 0, "{}", scene.diagnostics());
    scene.diagnostics().iter().map(|note| note.message()).collect()
}

#[test]
fn opacity_comes_from_d_or_else_from_tr_and_never_hides_a_material() {
    for (statements, red, note_count) in [
        ("Tr 0.25", 191, 0),
        ("d 0.25 # glass", 64, 0),
        ("d 0.25\nTr 0.75", 64, 0),
        ("d 0.25\nTr 0.25", 64, 0),
        ("Tr 0.5\nd 1", 255, 1),
        ("Tr 0", 255, 0),
        ("Tr 1", 255, 1),
        ("d 0", 255, 1),
        ("Tr much", 255, 1),
    ] {
        let scene = painted_square(&format!("Kd 1 0 0\n{statements}"), 1.0);
        assert!(halves(&scene)[0][0].abs_diff(red) <= 1, "{statements}: {:?}", halves(&scene));
        assert_eq!(notes(&scene).len(), note_count, "{statements}");
    }
}

#[test]
fn meshlabs_tr_is_an_opacity_and_no_glow_replaces_vertex_colours() {
    let obj = "mtllib a.mtl\nusemtl m\nv -9 -9 0 1 0 0\nv 9 -9 0 1 0 0\nv 0 9 0 1 0 0\nf 1 2 3\n";
    let folder = Folder::holding("a.obj", obj);
    let header = "#\n# Wavefront material file\n# Converted by Meshlab Group\n#\n";
    folder.write("a.mtl", format!("{header}newmtl m\nKd 1 1 1\nKe 0 1 0\nTr 0.8\n"));
    let scene = folder.load(&face_on(json!({"model": "a.obj"}))).unwrap();
    assert_eq!(halves(&scene), [[204, 0, 0]; 2]);
    assert_noted(&scene, "the glow of these materials is not drawn");
}

#[test]
fn an_alpha_map_makes_holes_by_its_alpha_or_else_its_brightness() {
    let [red, blue] = [[255, 0, 0], [0, 0, 255]];
    for (statements, wanted) in [
        ("map_Kd red blue.png\nmap_d white_black.png", [red, BACKGROUND]),
        ("map_d clear_solid.png\nmap_Kd red blue.png", [BACKGROUND, blue]),
        ("map_Kd red blue.png\nmap_d -imfchan l clear_solid.png", [red, BACKGROUND]),
        ("map_Kd red blue.png\nmap_d -imfchan b red blue.png", [BACKGROUND, blue]),
        ("map_Kd red blue.png\nmap_d red blue.png", [red, blue]),
        ("Kd 1 0 0\nmap_d white_black.png", [red, BACKGROUND]),
        ("Kd 1 0 0\nmap_d -o 0.5 white_black.png", [BACKGROUND, red]),
    ] {
        let scene = painted_square(statements, 1.0);
        assert_eq!((halves(&scene), notes(&scene)), (wanted, vec![]), "{statements}");
    }
    let scene = painted_square("map_Kd red blue.png\nmap_d lost.png", 1.0);
    assert_eq!(halves(&scene), [red, blue]);
    assert!(notes(&scene)[0].contains("lost.png"));
}

#[test]
fn a_glowing_material_shows_in_the_dark() {
    let [red, blue, black] = [[255, 0, 0], [0, 0, 255], [0; 3]];
    for (statements, wanted, note_count) in [
        ("Kd 0 0 0\nKe 1 0 0", [red, red], 0),
        ("Kd 0.01 0.01 0.01\nKe 5 0 0", [red, red], 0),
        ("Kd 0 0 0\nmap_Ke red blue.png", [red, blue], 0),
        ("map_Kd red blue.png\nKe 0 0 0\nmap_Ke red blue.png", [red, blue], 0),
        ("Kd 1 1 1\nKe 0 0 0", [black, black], 0),
        ("Kd 1 1 1\nKe 0.05 0 0", [black, black], 1),
        ("Kd 0 0 0\nmap_Ke lost.png", [black, black], 1),
    ] {
        let scene = painted_square(statements, 0.0);
        assert_eq!((halves(&scene), notes(&scene).len()), (wanted, note_count), "{statements}");
    }
}

#[test]
fn texture_options_may_stand_on_either_side_of_the_name() {
    for arguments in [
        "-o 0.5 red blue.png",
        "-blendu on -mm 0 1 -bm 2 -O 0.5 0 0 \"red blue.png\"",
        "red blue.png -o 0.5 0 # shifted",
        "-o 0.5\\\n 0 \\\n red blue.png",
    ] {
        let scene = painted_square(&format!("map_Kd {arguments}"), 1.0);
        assert_eq!((halves(&scene), notes(&scene)), ([[0, 0, 255], [255, 0, 0]], vec![]), "{arguments}");
    }
}

#[test]
fn what_a_material_says_and_is_not_drawn_gets_a_note_at_its_line() {
    let harmless = "Ka 1 1 1\nKs 1 1 1\nNs 9\nNi 1.4\nillum 2\nTf 1 1 1\nPr 0.5\nKe 0 0 0\nd 1";
    assert_eq!(notes(&painted_square(harmless, 1.0)), [""; 0]);
    for (statement, word) in [
        ("map_Bump -bm 1 b.png", "map_Bump"),
        ("decal b.png", "decal"),
        ("Kd spectral sun.rfl", "spectral"),
        ("d -halo 0.5", "halo"),
        ("illum 0", "illum"),
        ("map_Kd -mm 0.5 2 red blue.png", "-mm"),
        ("map_Kd -s nan 1 red blue.png", "-s"),
    ] {
        let scene = painted_square(statement, 1.0);
        assert!(matches!(notes(&scene)[..], [note] if note.contains(word)), "{}", scene.diagnostics());
        assert_eq!(first_of(scene.diagnostics()).line(), Some(2));
    }
}

#[test]
fn a_backslash_continues_any_statement_but_a_comment() {
    let text =
        "v -1 -1 0 # C:\\\nv 1 -1\\\n 0\nv\\\n1 1 0\nv -1 \\ \r\n1 0\no \\\nflat\\\nsquare\nf 1 2\\\n3 4\\";
    let scene = Folder::holding("a.obj", text).load(&face_on(json!({"model": "a.obj"}))).unwrap();
    assert_eq!(codes(scene.diagnostics()), [""; 0]);
    assert_eq!(
        vertices(&scene, 0.0),
        [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]]
    );
    assert_eq!(first_actor(&scene, 0.0).mesh_names(), ["flat square"]);
}

#[test]
fn faces_with_too_few_corners_are_left_out_with_one_warning() {
    let text = format!("{SQUARE}o edges\nf 1 2\nf 3\no square\nf 1 2/1\nf 1 2 3 4\n");
    let scene = Folder::holding("a.obj", text).open("a.obj").unwrap();
    let warning = first_of(scene.diagnostics());
    assert_eq!((codes(scene.diagnostics()), warning.line()), (vec!["left-out"], Some(10)));
    assert!(warning.message().contains("2 more"));
    assert_eq!(first_actor(&scene, 0.0).mesh_names(), ["square"]);
}

#[test]
fn a_file_without_faces_is_not_called_damaged() {
    for elements in ["l 1 2 3", "p 1 2", "f 1 2", "cstype bezier\ndeg 3\ncurv 0 1 1 2 3 4\nend", ""] {
        let diagnostics =
            diagnostics_of(Folder::holding("a.obj", format!("{SQUARE}{elements}")).open("a.obj"));
        let error = diagnostics.iter().find(|diagnostic| diagnostic.code() == "bad-model").unwrap();
        assert!(error.help().unwrap().starts_with("only faces are drawn"), "{diagnostics}");
    }
}
