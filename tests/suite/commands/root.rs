//! Scenes that are not to be trusted: `--root`, and control codes in names.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::sound::{tone, wav};
use crate::support::*;

const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";

/// `in` is the root. `out` has the same files, and `in/link` leads there.
fn folder_with_root() -> Folder {
    let folder = Folder::with(&base());
    for side in ["in", "out"] {
        let write = |name: &str, bytes: &[u8]| folder.write(&format!("{side}/{name}"), bytes);
        write("secret.png", &png(1, &[[200; 4]]));
        write("secret.json", card().to_string().as_bytes());
        write("secret.wav", &wav(0.01, tone));
        write("secret.srt", b"1\n00:00:00,000 --> 00:00:01,000\nhush\n");
        write("secret.mtl", b"newmtl m\nKd 1 0 0\n");
        write("secret.bin", bytemuck::cast_slice(&[0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]));
        write("secret.motion", base()["actors"][0]["animation"].to_string().as_bytes());
        write("secret.set", json!({"props": [{"model": card()}]}).to_string().as_bytes());
    }
    symlink("../out", folder.path("in/link")).unwrap();
    symlink(".", folder.path("in/here")).unwrap();
    symlink("../out/absent", folder.path("in/dangling")).unwrap();
    folder
}

fn gltf(buffer: &str, image: &str) -> String {
    let file = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": image}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": buffer, "byteLength": 36}],
    });
    file.to_string()
}

/// Each way to name a file of the folder `from`: the input's name, and its text.
fn inputs_that_name(from: &str) -> Vec<(&'static str, String)> {
    let name = |extension: &str| format!("{from}secret.{extension}");
    let scene = |pointer, extension| ("a.json", edited(pointer, json!(name(extension))).to_string());
    vec![
        scene("/actors/0/texture", "png"),
        scene("/actors/0/model", "json"),
        scene("/actors/0/animation", "motion"),
        scene("/camera/style/palette", "png"),
        scene("/audio", "wav"),
        scene("/subtitles", "srt"),
        scene("/set", "set"),
        ("a.gltf", gltf(&name("bin"), "secret.png")),
        ("a.gltf", gltf("secret.bin", &name("png").replace("..", "%2E%2E"))),
        ("a.obj", format!("mtllib {}\n{OBJ}", name("mtl"))),
        ("a.obj", format!("mtllib named.mtl\n{OBJ}")),
    ]
}

/// The files that were read, or else the messages.
fn files_read(
    folder: &Folder,
    from: &str,
    (input, text): &(&str, String),
    options: &str,
) -> Result<String, Value> {
    folder.write(&format!("in/{input}"), text);
    folder.write("in/named.mtl", format!("newmtl m\nmap_Kd {from}secret.png\n"));
    let report = folder.run(&format!("check in/{input} --json --no-watch{options}")).json();
    let files = report["summary"]["files"].as_array().ok_or(report["diagnostics"].clone())?;
    let real = |file: &Value| folder.path(file.as_str().unwrap()).canonicalize().unwrap();
    Ok(format!("{:?}", Vec::from_iter(files.iter().map(real))))
}

#[test]
fn no_name_leads_out_of_the_root() {
    let folder = folder_with_root();
    let absolute = format!("{}/", folder.path("out").display());
    for from in ["../out/", "link/", "LINK/", "..\\out\\", "here/../out/", &absolute] {
        for input in inputs_that_name(from) {
            assert!(files_read(&folder, from, &input, "").unwrap().contains("/out/secret"), "{input:?}");
            // Importers fall back on a file of the same name beside the model.
            match files_read(&folder, from, &input, " --root in") {
                Ok(files) => assert!(input.0 != "a.json" && !files.contains("/out/"), "{input:?}: {files}"),
                Err(output) => assert_eq!(output[0]["code"], "outside-root", "{input:?}"),
            }
        }
    }
    let absolute = format!("{}/", folder.path("in").display());
    for from in ["", "here/", "../in/", &absolute] {
        for input in &inputs_that_name(from) {
            files_read(&folder, from, input, " --root in").unwrap();
        }
    }
}

#[test]
fn a_refusal_does_not_tell_what_is_outside() {
    let folder = folder_with_root();
    for name in [
        "../out/secret.png",
        "../out/secrets.png",
        "../absent/a.png",
        "../out/../in/secret.png",
        "dangling",
        "..",
    ] {
        folder.write("in/a.json", edited("/actors/0/texture", json!(name)).to_string());
        let output = folder.run("check in/a.json --json --root in").json()["diagnostics"].clone();
        assert_eq!(output[0]["message"], format!("`{name}` leads out of the root folder"));
        assert!(output[0]["suggestion"].is_null(), "{output}");
        assert!(output[1].is_null(), "{output}");
    }
}

#[test]
fn the_root_holds_for_linked_inputs_and_for_import() {
    let folder = folder_with_root();
    folder.succeed("check scene.json --root in");
    folder.run("check in/link/secret.json --root in").expect(1, "leads out of the root");
    folder.run("check scene.json --json --root scene.json").expect(2, "must be a folder");
    let hidden = png(1, &[[1, 2, 3, 255]]);
    folder.write("out/secret.png", &hidden);
    folder.write("in/named.mtl", "newmtl m\nmap_Kd ../out/secret.png\n");
    folder.write("in/a.obj", format!("mtllib named.mtl\n{OBJ}"));
    for (options, leaks) in [("", true), (" --root in", false)] {
        folder.succeed(&format!("import in/a.obj -o a.json{options}"));
        assert_eq!(String::from_utf8(folder.read("a.json")).unwrap().contains(&data_url(&hidden)), leaks);
    }
}

#[test]
fn names_put_no_control_codes_on_the_terminal() {
    const CONTROL_CODES: &str = "\u{1b}]0;x\u{7}\u{9b}2J\r\u{202e}";
    let text = base()
        .to_string()
        .replace("hero", "hero@")
        .replace("tip", "tip@")
        .replace(r#""root":[{"#, r#""lost@":[{"#);
    let scene: Value =
        serde_json::from_str(&text.replace('@', json!(CONTROL_CODES).to_string().trim_matches('"'))).unwrap();
    let file = format!("a{CONTROL_CODES}.json");
    let marked = edit(
        scene.clone(),
        &[("/markers", json!({CONTROL_CODES: [0, 0, 0]})), (&format!("/{CONTROL_CODES}"), json!(1))],
    );
    let broken = edit(
        scene.clone(),
        &[("/actors/0/texture", json!(CONTROL_CODES)), ("/world/background", json!(CONTROL_CODES))],
    );
    for scene in [scene, marked, broken] {
        let folder = Folder::holding(&file, scene.to_string());
        for command in [
            "check",
            "check --json",
            "pose",
            "render",
            "export",
            "contact",
            "sprites",
            "test",
            "test --update",
            "join",
            "import",
        ] {
            let mut command = folder.command(&format!("{command} {file}"));
            let run = Run::from(command.env("CLICOLOR_FORCE", "1").output().unwrap());
            let output = run.stderr + &String::from_utf8(run.stdout).unwrap();
            let is_code = |c: char| CONTROL_CODES.contains(c) && !c.is_ascii_graphic();
            assert!(!output.replace("\u{1b}[", "").contains(is_code), "{command:?}: {output:?}");
        }
    }
}
