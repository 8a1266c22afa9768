//! Ctrl-C and SIGTERM in the commands that write no film. `failures` has those that do.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::*;

#[test]
fn a_signal_ends_any_command_with_a_message_and_changes_no_file() {
    // The warning about the track shows that the command has started. Each command then has far more work to do.
    let edits = [
        ("/duration", json!(30_000)),
        ("/camera/size", json!([4000, 4000])),
        ("/camera/style/resolution", json!([4000, 4000])),
        ("/actors/0/animation/tracks/tpi", json!([])),
    ];
    let folder = Folder::with(&edit(base(), &edits));
    folder.write("old.png", "old");
    folder.write("old.glb", "old");
    for (signal, arguments) in [
        ("INT", "test scene.json --update --count 9999"),
        ("TERM", "test scene.json --update --count 9999"),
        ("INT", "export scene.json -o old.glb"),
        ("TERM", "contact scene.json --count 400 -o old.png"),
        ("INT", "sprites scene.json --frames 100 --directions 100 -o old.png"),
        ("INT", "render scene.json -o -"),
    ] {
        let mut child =
            folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut messages = String::new();
        stderr.read_line(&mut messages).unwrap();
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        stderr.read_to_string(&mut messages).unwrap();

        assert_eq!(child.wait().unwrap().code(), Some(1), "{arguments}: {messages}");
        assert!(messages.contains("stopped before the end"), "{arguments}: {messages}");
        assert_eq!(folder.list(""), ["old.glb", "old.png", "scene.json"], "{arguments}");
        assert_eq!([folder.read("old.glb"), folder.read("old.png")], [b"old"; 2], "{arguments}");
    }
}
