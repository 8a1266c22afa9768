//! The real window, under Xvfb. Its behaviour is tested more closely beside its code, with egui_kittest.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::*;

const RED: [u8; 3] = [200, 10, 20];
const BLUE: [u8; 3] = [10, 20, 200];
const GREEN: [u8; 3] = [20, 200, 10];
const TIMEOUT: Duration = Duration::from_secs(60);
/// The screen's size in pixels, which is the window's.
const WIDTH: usize = 1280;
const HEIGHT: usize = 880;

/// What the binary says when the machine cannot show a window. Any other failure to open one fails the test.
const NO_DISPLAY: &str = "there is no display";
const NO_DRIVER: &str = "no graphics driver can draw it";

/// A child process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// An X server of this test's own, whose screen is a file in `folder`.
struct Screen<'a> {
    folder: &'a Folder,
    display: String,
    _server: Process,
}

impl<'a> Screen<'a> {
    fn start(folder: &'a Folder) -> Option<Self> {
        Command::new("xdotool").arg("version").output().ok()?;
        folder.write("screen/.keep", "");
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &format!("{WIDTH}x{HEIGHT}x24"),
            "-fbdir",
        ]);
        let mut server = Process(
            server.arg(folder.path("screen")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?,
        );
        let number = BufReader::new(server.0.stdout.take()?).lines().next()?.ok()?;
        Some(Self { folder, display: format!(":{number}"), _server: server })
    }

    fn rigreel(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    /// Waits for the window to open. `None`, with the test marked as skipped, if this machine cannot show one.
    fn open_window(&self, arguments: &str) -> Option<Process> {
        let log = File::create(self.folder.path("screen/stderr")).unwrap();
        let mut window = Process(self.rigreel(arguments).stderr(log).spawn().unwrap());
        let started = Instant::now();
        while self.title().is_empty() {
            if let Some(status) = window.0.try_wait().unwrap() {
                let message = String::from_utf8(self.folder.read("screen/stderr")).unwrap();
                assert_eq!(status.code(), Some(1), "{message}");
                assert!(message.contains(NO_DISPLAY) || message.contains(NO_DRIVER), "{message}");
                skip(&message);
                return None;
            }
            assert!(started.elapsed() < TIMEOUT, "no window opened");
        }
        Some(window)
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output =
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    fn title(&self) -> String {
        self.xdotool("search --class rigreel getwindowname").trim().to_owned()
    }

    /// The colour near the middle of the picture. The screen's file ends with the pixels, as blue, green, red and a spare byte.
    fn colour(&self) -> [u8; 3] {
        let file = self.folder.read("screen/Xvfb_screen0");
        let pixel = &file[file.len() - 4 * WIDTH * HEIGHT + 4 * (400 * WIDTH + 490)..];
        [pixel[2], pixel[1], pixel[0]]
    }

    #[track_caller]
    fn wait_for(&self, title: &str, colour: [u8; 3]) {
        self.wait_until(|| (self.title().as_str(), self.colour()) == (title, colour));
    }

    fn click(&self, x: u32, y: u32) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1 sleep 0.5"));
    }

    #[track_caller]
    fn wait_until(&self, is_done: impl Fn() -> bool) {
        let started = Instant::now();
        while !is_done() {
            assert!(started.elapsed() < TIMEOUT, "stuck at {:?} and {:?}", self.title(), self.colour());
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

fn css([r, g, b]: [u8; 3]) -> Value {
    json!(format!("rgb({r} {g} {b})"))
}

/// A red card that covers the middle for the first of two seconds.
fn scene(background: [u8; 3]) -> Value {
    edit(
        base(),
        &[
            ("/duration", json!(2)),
            ("/world", json!({"background": css(background), "ambient": 1})),
            ("/actors/0/model/color", css(RED)),
            ("/actors/0/path", json!([{"t": 1, "pos": [0, 0, 0]}, {"t": 1, "pos": [0, 99, 0]}])),
        ],
    )
}

#[test]
fn open_scrub_save_a_broken_file_and_then_one_with_an_unmatched_bone() {
    let folder = Folder::with(&scene(BLUE));
    let Some(screen) = Screen::start(&folder) else { return skip("Xvfb or xdotool is not installed") };

    let Some(mut window) = screen.open_window("preview scene.json --at 0") else { return };
    screen.wait_for("scene.json - rigreel", RED);

    screen
        .xdotool("mousemove 200 635 sleep 0.2 mousedown 1 sleep 0.2 mousemove 1000 635 sleep 0.2 mouseup 1");
    screen.wait_for("scene.json - rigreel", BLUE);

    folder.write("scene.json", "{\"actors\": [");
    screen.wait_for("scene.json (1 error) - rigreel", BLUE);

    // Saved by renaming. The background shows only if the time was kept.
    folder
        .write("scene.tmp", edit(scene(GREEN), &[("/actors/0/animation/tracks/tpi", json!([]))]).to_string());
    std::fs::rename(folder.path("scene.tmp"), folder.path("scene.json")).unwrap();
    screen.wait_for("scene.json (1 unmatched bone) - rigreel", GREEN);

    screen.xdotool("search --class rigreel windowfocus --sync key Home");
    screen.wait_for("scene.json (1 unmatched bone) - rigreel", RED);
    assert!(window.0.try_wait().unwrap().is_none());
}

#[test]
fn a_wave_is_made_from_nothing_with_the_mouse_and_keys_and_saved() {
    let folder = Folder::empty();
    let Some(screen) = Screen::start(&folder) else { return skip("Xvfb or xdotool is not installed") };
    let Some(_window) = screen.open_window("preview") else { return };
    screen.wait_until(|| screen.colour() != [0; 3]);
    screen.xdotool("search --class rigreel windowfocus --sync");

    // Add, Figure.
    screen.click(88, 13);
    screen.click(100, 40);
    screen.wait_until(|| screen.title() == "*scene.json - rigreel");
    // In the outliner: Bones, and then the right arm.
    screen.click(70, 135);
    screen.click(85, 297);
    // The ruler at 0.5 s, 1 s and 1.5 s.
    for (x, degrees) in [(352, "minus 1 5 0"), (536, "4 0"), (720, "minus 4 0")] {
        screen.click(x, 635);
        screen.xdotool(&format!("mousemove 600 100 key r z {degrees} Return"));
    }
    screen.xdotool("key ctrl+s");
    screen.wait_until(|| screen.title() == "scene.json - rigreel");

    let arm_angle = |t: f64| {
        let pose = folder.succeed(&format!("pose scene.json --at {t}")).json();
        let bones = pose["actors"][0]["bones"].as_array().unwrap();
        let place = |name: &str, axis: usize| {
            bones.iter().find(|bone| bone["name"] == name).unwrap()["position"][axis].as_f64().unwrap()
        };
        let along = |axis| place("hand_r", axis) - place("arm_r", axis);
        libm::atan2(-along(0), -along(1)).to_degrees()
    };
    let rest = arm_angle(0.0);
    assert!(rest.abs() < 15.0, "{rest}");
    for (t, raised) in [(0.5, 150.0), (1.0, 110.0), (1.5, 150.0)] {
        assert!((arm_angle(t) - rest - raised).abs() < 0.1, "{} at {t}", arm_angle(t));
    }
}

#[test]
fn with_no_driver_it_says_what_to_install() {
    let folder = Folder::with(&base());
    let Some(screen) = Screen::start(&folder) else { return skip("Xvfb or xdotool is not installed") };
    let run = screen.rigreel("preview scene.json").env("WGPU_BACKEND", "noop").output().unwrap();
    Run::from(run).expect(1, "cannot open the window").expect(1, NO_DRIVER).expect(1, "install");
}

#[test]
fn with_no_display_it_still_lists_unmatched_bones_and_says_what_works() {
    let folder = Folder::with(&edited("/actors/0/animation/tracks/tpi", json!([])));
    let mut command = folder.command("preview scene.json");
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    Run::from(command.output().unwrap()).expect(1, "`tpi`").expect(1, NO_DISPLAY).expect(1, "rigreel render");
    folder.run("preview nowhere.json").expect(1, "no file `nowhere.json`");
}
