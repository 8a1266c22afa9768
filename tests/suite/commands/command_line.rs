//! The binary, as scripts use it.

use serde_json::json;

use crate::support::*;

/// The size of a raw frame of `base`.
const FRAME_BYTES: usize = 64 * 48 * 4;

#[test]
fn render_defaults_to_an_mp4_in_out_and_says_one_line() {
    let folder = Folder::with(&base());
    let run = folder.run("render scene.json").expect(0, "15 frames, 64x48");
    assert_eq!((run.stdout.len(), run.stderr.lines().count()), (0, 1));
    assert_eq!(folder.list("out"), ["scene.mp4"]);
    assert_eq!(folder.succeed("render scene.json --quiet").stderr, "");
}

#[test]
fn spans_choose_their_frames() {
    let folder = Folder::with(&base());
    let raw = |options: &str| folder.succeed(&format!("render scene.json -o - {options}")).stdout;
    let whole = raw("-q");
    assert_eq!(whole.len(), 15 * FRAME_BYTES);
    for (options, frames) in [
        ("--frames 3..6", 3..6),
        ("--frames 12..", 12..15),
        ("--frames 12..99", 12..15),
        ("--from 0.1 --to 0.2", 3..6),
        ("--from 0.11", 4..15),
        ("--to 0.01", 0..1),
        ("--at 0.2", 6..7),
    ] {
        assert!(raw(options) == whole[frames.start * FRAME_BYTES..frames.end * FRAME_BYTES], "{options}");
    }
    // A moment is neither rounded to a frame nor limited by the duration. The motion loops each second.
    assert!(raw("--at 1.25 --fps 1") == load(&base()).draw(0.25).rgba());
}

#[test]
fn options_override_the_scene() {
    let folder = Folder::with(&base());
    let raw = folder.succeed("render scene.json -o - --fps 4 --size 6x4 --resolution 1x1").stdout;
    assert_eq!(raw.len(), 2 * 6 * 4 * 4);
    assert!(raw.chunks(4).all(|pixel| pixel == &raw[..4]));
}

#[test]
fn an_odd_side_is_rounded_up_for_video_only() {
    let folder = Folder::with(&base());
    folder.run("render scene.json -o a.mp4 --size 65x49").expect(0, "65x49 became 66x50");
    folder.run("render scene.json -o a.gif --size 65x49").expect(0, "frames, 65x49");
}

#[test]
fn bad_usage_exits_2_and_writes_nothing() {
    let folder = Folder::with(&base());
    for (options, words) in [
        ("-o a.avi", "must end in"),
        ("-o a.png", "--at"),
        ("-o a.webm --encoder builtin", "mp4 only"),
        ("--at 1 --from 0", "cannot be used with"),
        ("--at nan", "seconds"),
        ("--frames 15..20", "frames 0..15"),
        ("--from 0.3 --to 0.2", "no frame"),
        ("--size 640", "640x480"),
        ("--size 9000x1", "8192"),
        ("--fps 0", "0.01"),
        ("--threads 0", "from 1"),
        ("--crf 52", "51"),
    ] {
        folder.run(&format!("render scene.json {options}")).expect(2, words);
    }
    assert_eq!(folder.list(""), ["scene.json"]);
}

#[test]
fn every_command_lists_unmatched_bones_and_strict_fails_on_them() {
    let folder = Folder::with(&edited("/actors/0/animation/tracks/tpi", json!([])));
    for command in ["render scene.json -o - --quiet", "check scene.json", "pose scene.json"] {
        folder.run(command).expect(0, "`tpi`").expect(0, "did you mean `tip`");
        assert!(folder.run(&format!("{command} --strict")).expect(1, "--strict").stdout.is_empty());
    }
}

#[test]
fn check_json_has_the_same_shape_whether_or_not_it_passes() {
    let folder = Folder::with(&base());
    folder.write("a.json", base().to_string().replace("\"tracks\":{", "\"tracks\":{\n \"tpi\":[],"));
    for (options, status) in [("", 0), (" --strict", 1)] {
        let run = folder.run(&format!("check a.json --json{options}"));
        let report = run.json();
        assert_eq!((run.status, run.stderr.as_str(), &report["ok"]), (status, "", &json!(status == 0)));
        assert_eq!(report["unmatchedBones"], json!([{"actor": "hero", "name": "tpi", "suggestion": "tip"}]));
        let wanted = json!([{
            "severity": "warning", "code": "unmatched-bone", "message": "the track `tpi` matches no bone of `hero`",
            "file": "a.json", "line": 2, "column": 2, "pointer": "/actors/0/animation/tracks/tpi",
            "suggestion": "tip", "help": "did you mean `tip`?",
            "patch": [{"op": "move", "from": "/actors/0/animation/tracks/tpi", "path": "/actors/0/animation/tracks/tip"}],
        }]);
        assert_eq!(report["diagnostics"], wanted);
    }
    assert_eq!(folder.run("check nowhere.json --json").json()["diagnostics"][0]["code"], "missing-file");
}

#[test]
fn check_sums_up_what_was_loaded() {
    let output = String::from_utf8(Folder::with(&base()).succeed("check scene.json").stdout).unwrap();
    assert!(output.contains("15 frames"), "{output}");
    assert!(output.contains("actor hero: 2 triangles, 2 bones"), "{output}");
}

#[test]
fn durations_and_frame_rates_are_printed_rounded() {
    let folder =
        Folder::with(&edit(base(), &[("/duration", json!(0.4666602001)), ("/fps", json!(30000.0 / 1001.0))]));
    let output = String::from_utf8(folder.succeed("check scene.json").stdout).unwrap();
    assert!(output.starts_with("0.467 s at 29.97 fps"), "{output}");
    folder.run("render scene.json --from 9").expect(2, "the film is 0.467 s long");
}

#[test]
fn pose_prints_world_positions() {
    let edits = [
        ("/actors/0/animation/loop", json!(false)),
        ("/props", json!([{"model": card(), "position": [1, 2, 3]}])),
    ];
    let wanted = json!({
        "t": 1.0,
        "camera": {"pos": [0.0, 0.0, 4.0], "look": [0.0, 0.0, 0.0], "fov": 50.0},
        "actors": [{
            "name": "hero",
            "position": [0.0, 0.0, 0.0],
            "bones": [{"name": "root", "position": [0.0, 0.0, 0.0]}, {"name": "tip", "position": [0.0, 1.0, 0.0]}],
            "vertices": [[1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0]],
        }],
        "props": [{"name": "prop1", "position": [1.0, 2.0, 3.0]}],
    });
    assert_eq!(
        positions_of(Folder::with(&edit(base(), &edits)).succeed("pose scene.json --at 1 --vertices").json()),
        wanted
    );
}
