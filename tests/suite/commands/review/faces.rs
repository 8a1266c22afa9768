//! `inside-out`.

use super::*;

#[test]
fn faces_that_point_inward_or_disagree() {
    let model = |faces| ("/props/1/model", reversed(cube(), faces));
    assert_fault(&[model(0..6)], "inside-out", 0.0..4.0, 0.0, "6 faces pointing into a closed shape");
    let fault = assert_fault(&[model(5..6)], "inside-out", 0.0..4.0, 0.0, "1 face wound against");
    assert_eq!(fault.pointer(), Some("/props/1/model/faces/5"));
    assert_clean(&[model(0..6), ("/props/1/model/doubleSided", json!(true))]);
    assert_clean(&[("/props/1/scale", json!([-1, 1, 1]))]);
}

#[test]
fn wrong_faces_are_reversed_or_doubled() {
    for (faces, which) in [(0..6, "reverse the corners of each"), (5..6, "reverse the corners of just those")]
    {
        let model = reversed(cube(), faces.clone());
        let case = Case::new("inside-out", &[("/props/1/model", model.clone())]);
        let help = case.help(which);
        case.assert_cured(&[("/props/1/model", reversed(model, faces))]);
        case.assert_cured(&[("/props/1/model/doubleSided", value_after(&help, "\"doubleSided\": "))]);
    }
}

#[test]
fn a_model_from_another_tool_is_mended_there_or_imported() {
    let corners = "v -1 0 1\nv 1 0 1\nv 0 0 -1\nv 0 2 0\n";
    let case = Case::new("inside-out", &[("/props/1/model", json!("tent.obj"))]);
    case.folder.write("tent.obj", format!("{corners}f 2 1 4\nf 3 2 4\nf 1 3 4\nf 1 2 3\n"));
    case.help("in the tool that made the model; or convert the model with `rigreel import`");

    case.folder.succeed("import tent.obj -o tent.json");
    let mut imported: Value = serde_json::from_slice(&case.folder.read("tent.json")).unwrap();
    imported["actors"][0]["model"]["doubleSided"] = json!(true);
    case.assert_cured(&[("/props/1/model", imported["actors"][0]["model"].clone())]);

    case.folder.write("tent.obj", format!("{corners}f 4 1 2\nf 4 2 3\nf 4 3 1\nf 3 2 1\n"));
    case.assert_cured(&[]);
}
