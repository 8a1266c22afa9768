//! OBJ and MTL.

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
    for (last, column, words) in [
        ("f 1 2 9", 7, "3 vertices"),
        ("f 1 2", 1, "3 corners"),
        ("v 1 0,5 2", 5, "decimal comma"),
        ("v 1 nan 2", 5, "finite"),
    ] {
        let diagnostics = diagnostics_of(
            Folder::holding("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{last}")).open("a.obj"),
        );
        let diagnostic = first_of(&diagnostics);
        assert_eq!((diagnostic.line(), diagnostic.column()), (Some(4), Some(column)), "{diagnostics}");
        assert!(diagnostic.message().contains(words), "{diagnostics}");
    }
}
