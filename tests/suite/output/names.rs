//! What an output is called, and which files it may replace.

use std::fs;
use std::path::Path;

use rigreel::{Encoder, Film, Join};
use serde_json::json;

use crate::support::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

#[test]
fn a_file_that_was_not_named_is_replaced_only_by_its_own_kind() {
    let folder = Folder::with(&base());
    folder.write("model.obj", TRIANGLE);
    folder.succeed("render scene.json --shard 1/1 -o part.mp4");
    let work = format!("{:#}", base());
    for (arguments, unnamed) in [
        ("sprites scene.json --frames 1 -o hero.png", "hero.json"),
        ("sprites scene.json --frames 1", "out/scene.sprites.png"),
        ("contact scene.json --count 1", "out/scene.contact.png"),
        ("render scene.json", "out/scene.mp4"),
        ("render scene.json --shard 1/2", "out/scene.1-of-2.mp4"),
        ("render scene.json -o f%d.png", "f14.png"),
        ("join part.mp4", "out/joined.mp4"),
        ("export scene.json", "out/scene.glb"),
        ("import model.obj", "out/model.json"),
        ("test scene.json --update --at 0 --golden a", "a/scene/frames.json"),
        ("test scene.json --update --at 0 --golden b", "b/scene/t0.png"),
    ] {
        folder.write(unnamed, &work);
        let before = folder.list("");
        folder.run(arguments).expect(1, "is there already, and is not");
        assert_eq!(folder.list(""), before, "{arguments}");
        assert!(folder.read(unnamed) == work.as_bytes(), "{arguments}");

        folder.write(unnamed, "");
        folder.succeed(arguments);
        folder.succeed(arguments);
    }
}

#[test]
fn another_tools_atlas_or_model_is_not_replaced_and_nor_is_an_import_that_has_grown() {
    let folder = Folder::with(&base());
    folder.write("hero.json", r#"{"frames": [], "meta": {"app": "https://www.aseprite.org/"}}"#);
    folder.run("sprites scene.json -o hero.png").expect(1, "`hero.json` is there already");

    folder.succeed("export scene.json");
    let mut model = folder.read("out/scene.glb");
    let generator = position_of(b"rigreel", &model);
    model[generator..][..7].copy_from_slice(b"Blender");
    folder.write("out/scene.glb", model);
    folder.run("export scene.json").expect(1, "name the output with `-o`");
    folder.succeed("export scene.json -o out/scene.glb");

    folder.write("model.obj", TRIANGLE);
    folder.succeed("import model.obj");
    let imported = String::from_utf8(folder.read("out/model.json")).unwrap();
    folder.write("out/model.json", imported.replace(" \"actors\"", " \"duration\": 9,\n \"actors\""));
    folder.run("import model.obj").expect(1, "name the output with `-o`");
}

#[test]
fn an_earlier_import_is_kept_if_it_differs_from_the_new_one() {
    let folder = Folder::holding("model.obj", TRIANGLE);
    for _ in 0..2 {
        folder.succeed("import model.obj");
        assert_eq!(folder.list("out"), ["model.json"]);
    }
    let imported = String::from_utf8(folder.read("out/model.json")).unwrap();
    for number in 1..=2 {
        let edited = imported.replace("\"model\":", &format!("\"height\": {number}, \"model\":"));
        let kept = format!("model.old-{number}.json");
        folder.write("out/model.json", &edited);
        folder.run("import model.obj --clip none").expect(1, "clip");
        assert_eq!(folder.list("out").len(), number);
        folder.run("import model.obj").expect(0, &kept);
        assert!(folder.read(&format!("out/{kept}")) == edited.as_bytes());
        assert!(folder.read("out/model.json") == imported.as_bytes());
    }
}

#[test]
fn an_imported_level_is_replaced_by_the_next_import() {
    let folder = Folder::empty();
    for _ in 0..2 {
        let run = folder.command("import").arg(repository("scenes/gg2/koth_shed.png")).output().unwrap();
        Run::from(run).expect(0, "Wrote out");
    }
}

#[test]
fn a_file_with_the_name_of_a_difference_is_neither_replaced_nor_removed() {
    let folder = Folder::with(&base());
    folder.write("golden/scene/t0.diff.png", "notes");
    folder.succeed("test scene.json --update --at 0");
    folder.succeed("test scene.json");
    folder.write("scene.json", edited("/camera/fov", json!(20)).to_string());
    folder.run("test scene.json").expect(1, "is not a PNG");
    assert_eq!(folder.read("golden/scene/t0.diff.png"), b"notes");
}

#[test]
fn no_command_replaces_an_input_by_any_path() {
    let folder = Folder::with(&edited("/actors/0/texture", json!("art/scene/t0.png")));
    let skin = png(1, &[[9; 4]]);
    folder.write("art/scene/t0.png", &skin);
    for arguments in [
        "render scene.json --at 0 -o missing/../art/scene/t0.png",
        "contact scene.json -o art/scene/t0.png",
        "sprites scene.json -o missing/../scene.png",
        "test scene.json --update --golden art",
    ] {
        folder.run(arguments).expect(1, "own files");
    }
    assert_eq!(folder.read("art/scene/t0.png"), skin);
    assert_eq!(folder.list(""), ["art", "scene.json"]);
}

/// The bytes of the file that a message says was kept.
#[track_caller]
fn kept_file(message: &str) -> Vec<u8> {
    let (_, rest) = message.split_once("is kept as `").expect(message);
    fs::read(Path::new(rest.split_once('`').unwrap().0)).unwrap()
}

#[test]
fn a_film_that_cannot_take_its_name_is_kept_under_another() {
    let scene = load(&base());
    let folder = Folder::empty();
    for (name, blocked) in [("a.gif", "a.gif"), ("%d.png", "3.png")] {
        Film::new(&scene).write(folder.path(&format!("wanted/{name}"))).unwrap();
        let film = Film::new(&scene).on_progress(|_| folder.write(&format!("out/{blocked}/file"), ""));
        let error = film.write(folder.path(&format!("out/{name}"))).unwrap_err().to_string();
        assert!(kept_file(&error) == folder.read(&format!("wanted/{blocked}")), "{error}");
    }
    // The GIF, the 15 frames, and the two folders that were in the way.
    assert_eq!(folder.list("out").len(), 18);
}

#[test]
fn every_command_keeps_an_output_whose_name_the_disk_refuses() {
    let folder = Folder::with(&base());
    folder.write("model.obj", TRIANGLE);
    folder.succeed("render scene.json --shard 1/1 -o part.mp4");
    for (command, extension) in [
        ("render scene.json", "mp4"),
        ("join part.mp4", "mp4"),
        ("export scene.json", "glb"),
        ("import model.obj", "json"),
        ("contact scene.json", "png"),
        ("sprites scene.json", "png"),
    ] {
        folder.succeed(&format!("{command} -o short-{}.{extension}", &command[..3]));
        let run =
            folder.run(&format!("{command} -o {}.{extension}", "n".repeat(300))).expect(1, "cannot write");
        assert!(
            kept_file(&run.stderr) == folder.read(&format!("short-{}.{extension}", &command[..3])),
            "{command}"
        );
    }
    assert!(!folder.list("").iter().any(|name| name.starts_with('.')));
}

#[test]
fn a_percent_sign_in_a_name_is_written_as_it_is_printed() {
    let folder = Folder::holding("9%d.json", base().to_string());
    for (arguments, written) in [
        ("render 9%d.json --at 0 -o 50%done.png", "50%done.png"),
        ("render 9%d.json --frames 2..3 -o 60%done.png", "60%done.png"),
        ("render 9%d.json --at 0 -o %04d/half%done.png", "%04d/half%done.png"),
        ("render 9%d.json --at 0.1 -o f%03d.png", "f003.png"),
        ("render 9%d.json --at 0.1 -o f%d.png", "f3.png"),
        ("render 9%d.json --at 0.1 -o 2%dx.png", "23x.png"),
        ("render 9%d.json -o f%dleft.png", "f0left.png"),
        ("render 9%d.json -o %d.gif", "%d.gif"),
        ("render 9%d.json", "9%d.mp4"),
        ("contact 9%d.json -o c%d.png", "c%d.png"),
        ("sprites 9%d.json -o s%d.png", "s%d.png"),
    ] {
        folder.run(arguments).expect(0, written);
        assert!(folder.path(written).is_file() || folder.path("out").join(written).is_file(), "{arguments}");
    }
    folder.run("render 9%d.json -o 50%done.png").expect(2, "holds one frame");
    folder.write("g%d.png", "not a frame");
    folder.run("render 9%d.json -o g%d.png --skip-existing").expect(0, "15 frames");
}

#[test]
fn ffmpeg_takes_no_percent_sign_for_a_pattern() {
    if !has_ffmpeg() {
        return;
    }
    let folder = Folder::holding("tone.wav", sound::wav(0.5, sound::tone));
    let scene = folder.load(&edited("/audio", json!("tone.wav"))).unwrap();
    let [part, whole] = ["%d/%04d.mp4", "%03d.png/100%.mp4"].map(|name| folder.path(name));
    Film::new(&scene).encoder(Encoder::Ffmpeg).shard(1, 1).write(&part).unwrap();
    assert_eq!(Join::new([part]).encoder(Encoder::Ffmpeg).write(whole).unwrap().frames(), 15);
    assert_eq!([folder.list("%d"), folder.list("%03d.png")], [["%04d.mp4"], ["100%.mp4"]]);
}
