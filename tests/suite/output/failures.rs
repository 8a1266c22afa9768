//! When something goes wrong, the old file stays and no temporary file is left.

use std::sync::atomic::{AtomicBool, Ordering};

use rigreel::{ErrorKind, Film};
use serde_json::json;

use crate::support::*;

#[test]
fn a_cancelled_film_leaves_no_file_or_folder() {
    let scene = load(&edited("/duration", json!(20)));
    let folder = Folder::with(&base());
    for name in ["new/er/a.mp4", "new/a.gif", "new/%d.png"] {
        let stop = AtomicBool::new(false);
        let film = Film::new(&scene)
            .cancel_on(&stop)
            .on_progress(|share| stop.store(share > 0.3, Ordering::Relaxed));
        assert_eq!(film.write(folder.path(name)).unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(folder.list(""), ["scene.json"]);
    }
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::with(&edited("/actors/0/texture", json!("skin1.png")));
    let skin = png(1, &[[9; 4]]);
    folder.write("skin1.png", &skin);
    folder.run("render scene.json --at 0 -o ./skin1.png").expect(1, "own files");
    folder.run("render scene.json -o skin%d.png").expect(1, "own files");
    assert_eq!(folder.read("skin1.png"), skin);
}

#[test]
fn what_cannot_be_written_says_why() {
    let folder = Folder::with(&base());
    folder.write("taken.gif/file", "");
    for (options, words) in [
        ("-o scene.json/a.gif", "cannot be written to"),
        ("-o taken.gif", "is a folder"),
        ("-o new/a.webm", "ffmpeg is not installed"),
        ("-o new/a.mp4 --encoder ffmpeg", "ffmpeg is not installed"),
        ("-o new/a.mp4 --size 4000x16", "3840x2160"),
    ] {
        folder.run(&format!("render scene.json {options}")).expect(1, words);
    }
    assert_eq!(folder.list(""), ["scene.json", "taken.gif"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};

    use super::*;

    /// An old `out/a.mp4`, and an ffmpeg that lists this encoder and runs this script to encode.
    fn with_fake_ffmpeg(duration: u32, encoder: &str, script: &str) -> Folder {
        let folder = Folder::with(&edited("/duration", json!(duration)));
        folder.write("out/a.mp4", "old");
        let script =
            format!("#!/bin/sh\ncase \"$*\" in *-encoders*) echo ' V {encoder} x'; exit;; esac\n{script}\n");
        // Written by another process: a file that this one holds open when a test forks cannot be run.
        let install = "mkdir bin && printf %s \"$0\" > bin/ffmpeg && chmod +x bin/ffmpeg";
        let status = Command::new("sh").args(["-c", install, &script]).current_dir(folder.path("")).status();
        assert!(status.unwrap().success());
        folder
    }

    fn assert_untouched(folder: &Folder) {
        assert_eq!(
            (folder.list("out"), folder.read("out/a.mp4")),
            (vec!["a.mp4".to_owned()], b"old".to_vec())
        );
    }

    #[test]
    fn ffmpegs_own_message_is_shown_whenever_it_fails() {
        for script in
            ["echo on fire >&2; exit 1", "/bin/cat >/dev/null; echo on fire >&2; exit 1", "echo on fire >&2"]
        {
            let folder = with_fake_ffmpeg(9, "libx264", script);
            folder.run("render scene.json -o out/a.mp4").expect(1, "on fire");
            assert_untouched(&folder);
        }
    }

    #[test]
    fn an_ffmpeg_without_x264_is_passed_over_unless_it_was_asked_for() {
        let folder = with_fake_ffmpeg(1, "mpeg4", "exit 1");
        folder.run("render scene.json -o out/a.mp4 --encoder ffmpeg").expect(1, "without libx264");
        folder.write("tone.wav", sound::wav(0.5, sound::tone));
        folder.write("scene.json", edited("/audio", json!("tone.wav")).to_string());
        folder.run("render scene.json -o out/a.mp4").expect(0, "built-in");
        assert!(folder.read("out/a.mp4").windows(4).any(|name| name == b"mp4a"), "the sound is not AAC");
    }

    #[test]
    fn a_signal_stops_the_render_and_its_ffmpeg() {
        // One that reads on, one that is stuck among the frames, and one that is stuck after them.
        for (signal, duration, before, after) in [
            ("INT", 30_000, "", "cat >/dev/null"),
            ("TERM", 30_000, "", "cat >/dev/null"),
            ("INT", 30_000, "/bin/sleep 0.3;", "sleep 9999"),
            ("TERM", 1, "/bin/cat >/dev/null;", "sleep 9999"),
        ] {
            let script = format!("echo $$ > pid; {before} kill -{signal} $PPID; exec /bin/{after}");
            let folder = with_fake_ffmpeg(duration, "libx264", &script);
            folder.run("render scene.json -o out/a.mp4").expect(1, "nothing was written");
            assert_untouched(&folder);
            let probe =
                Command::new("sh").args(["-c", "kill -0 $(cat pid)"]).current_dir(folder.path("")).output();
            assert!(!probe.unwrap().status.success(), "ffmpeg lives on");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_hang_up_stops_the_render_cleanly_unless_it_is_ignored() {
        // The tests may be under `nohup` themselves, and only GNU's `env` can undo that.
        let can_reset =
            Command::new("env").args(["--default-signal=HUP", "true"]).output().unwrap().status.success();
        for (wrapper, words) in [("nohup", "on fire"), ("env --default-signal=HUP", "nothing was written")] {
            if wrapper != "nohup" && !can_reset {
                continue;
            }
            let folder = with_fake_ffmpeg(
                9,
                "libx264",
                "kill -HUP $PPID; /bin/cat >/dev/null; echo on fire >&2; exit 1",
            );
            let script = format!("PATH=$PWD/bin:$PATH exec {wrapper} \"$0\" render scene.json -o out/a.mp4");
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_rigreel")]).current_dir(folder.path(""));
            Run::from(shell.output().unwrap()).expect(1, words);
            assert_untouched(&folder);
        }
    }

    /// A limit on a file's size stands in for the disk, since a test cannot mount one.
    #[test]
    fn a_full_disk_leaves_the_old_file() {
        let noise = Vec::from_iter(
            (0..4096_u32).map(|i| (i.pow(2).wrapping_mul(0x9e37_79b1) | 255 << 24).to_le_bytes()),
        );
        let folder = Folder::with(&edited("/actors/0/texture", json!(data_url(&png(64, &noise)))));
        folder.succeed("render scene.json --shard 1/1 -o shard.mp4");
        let has_ffmpeg = has_ffmpeg();
        for (command, name) in [
            ("render scene.json --encoder builtin", "a.mp4"),
            ("render scene.json --encoder ffmpeg", "a.mp4"),
            ("render scene.json", "a.gif"),
            ("render scene.json --at 0", "a.png"),
            ("join shard.mp4", "a.mp4"),
            ("export scene.json", "a.glb"),
            ("contact scene.json", "a.png"),
            ("sprites scene.json", "a.png"),
        ] {
            let out = format!("out/{name}");
            let uses_ffmpeg = command.ends_with("ffmpeg");
            if uses_ffmpeg && !has_ffmpeg {
                continue;
            }
            folder.write(&out, "old");
            let mut shell = Command::new("sh");
            shell.args([
                "-c",
                &format!("ulimit -f 1; exec \"$0\" {command} -o {out}"),
                env!("CARGO_BIN_EXE_rigreel"),
            ]);
            let run = Run::from(shell.current_dir(folder.path("")).output().unwrap());
            run.expect(1, if uses_ffmpeg { "ffmpeg stopped" } else { "cannot write" });
            assert_eq!((folder.list("out"), folder.read(&out)), (vec![name.to_owned()], b"old".to_vec()));
            std::fs::remove_file(folder.path(&out)).unwrap();
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_standard_output_is_a_plain_failure() {
        let folder = Folder::with(&base());
        for arguments in ["render scene.json -o -", "check scene.json --json", "pose scene.json", "schema"] {
            let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
            Run::from(folder.command(arguments).stdout(full).output().unwrap()).expect(1, "No space left");
        }
    }

    #[test]
    fn two_runs_to_one_name_leave_one_whole_film() {
        let folder = Folder::with(&edited("/duration", json!(3)));
        let arguments = |fps, name| format!("render scene.json -q --fps {fps} -o {name}");
        let alone = [30, 31].map(|fps| {
            folder.succeed(&arguments(fps, "alone.mp4"));
            folder.read("alone.mp4")
        });
        let runs = [30, 31, 30, 31].map(|fps| folder.command(&arguments(fps, "new/a.mp4")).spawn().unwrap());
        assert_eq!(runs.map(|mut run| run.wait().unwrap().success()), [true; 4]);
        assert_eq!(folder.list("new"), ["a.mp4"]);
        assert!(alone.contains(&folder.read("new/a.mp4")));
    }

    #[test]
    fn a_closed_pipe_is_a_plain_failure() {
        let folder = Folder::with(&edited("/duration", json!(99)));
        let mut command = folder.command("render scene.json -o -");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        Run::from(child.wait_with_output().unwrap()).expect(1, "closed the pipe");
    }

    #[test]
    fn a_replaced_file_keeps_its_permissions_and_its_links() {
        let folder = Folder::with(&base());
        let mode = |name: &str| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
        folder.succeed("render scene.json -o a.gif");
        assert_eq!(mode("a.gif"), mode("scene.json"));
        std::fs::set_permissions(folder.path("a.gif"), PermissionsExt::from_mode(0o640)).unwrap();
        std::os::unix::fs::symlink("a.gif", folder.path("link.gif")).unwrap();
        folder.succeed("render scene.json -o link.gif");
        assert_eq!(mode("a.gif"), 0o640);
        assert!(folder.path("link.gif").is_symlink());
    }

    #[test]
    fn a_device_is_not_read() {
        let output = try_load(&edited("/actors/0/texture", json!("/dev/zero"))).unwrap_err().to_string();
        assert!(output.contains("not a regular file"), "{output}");
    }
}
