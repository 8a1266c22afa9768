//! Small scenes, and ways to run them.

pub mod binary_fbx;
pub mod fixtures;
pub mod frozen;
pub mod mutation;
pub mod sound;
pub mod source_paths;
pub mod springs;
pub mod text_fbx;
pub mod vrm;

use std::io::{Cursor, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::test_runner::{Config, RngSeed};
use rigreel::{Diagnostic, Diagnostics, Error, Loader, Picture, PosedObject, Scene, Severity};
use serde_json::{Value, json};
use tempfile::TempDir;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of a file in the repository.
pub fn read_text(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
}

/// The JSON files in a folder of the repository.
pub fn scenes_in(folder: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let scenes: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    assert!(scenes.len() >= 4);
    scenes
}

/// The example scenes in `scenes/` and in its folders.
pub fn examples() -> Vec<PathBuf> {
    let films = ["short", "campfire", "iterami", "windage", "gg2", "workadventure"]
        .map(|name| repository(&format!("scenes/{name}/scene.json")));
    [scenes_in("scenes"), films.into()].concat()
}

/// The prop's position in world space.
pub fn prop(scene: &Scene, t: f64, name: &str) -> [f64; 3] {
    scene.pose(t).props().find(|prop| prop.name() == name).unwrap_or_else(|| panic!("no {name}")).position()
}

/// The marker's position in world space.
pub fn marker(scene: &Scene, name: &str) -> [f64; 3] {
    scene
        .pose(0.0)
        .markers()
        .find(|marker| marker.name() == name)
        .unwrap_or_else(|| panic!("no {name}"))
        .position()
}

/// The least and the greatest corner of the box around the points.
pub fn extent(points: &[[f64; 3]]) -> [[f64; 3]; 2] {
    [f64::min, f64::max]
        .map(|pick| [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap()))
}

/// Property tests run the same cases each time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A square of side 2 around the origin, facing +Z.
pub fn card() -> Value {
    json!({
        "vertices": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]],
        "faces": [[0, 1, 2, 3]],
        "uvs": [[0, 0], [1, 0], [1, 1], [0, 1]],
    })
}

/// A valid scene with a little of everything. The bone `tip` is one unit along X from `root`.
pub fn base() -> Value {
    json!({
        "duration": 0.5,
        "world": {"background": "#000000", "fog": ["#000000", 20, 30]},
        "camera": {"fov": 50, "size": [64, 48], "style": {"vertexSnap": true}, "keys": [{"t": 0, "pos": [0, 0, 4], "look": [0, 0, 0]}]},
        "actors": [{
            "name": "hero",
            "model": card(),
            "skeleton": {
                "bones": [{"name": "root", "parent": null, "head": [0, 0, 0]}, {"name": "tip", "parent": "root", "head": [1, 0, 0]}],
                "weights": [[["root", 1]], [["tip", 1]], {"tip": 1}, {"root": 1}],
            },
            "animation": {"ease": "linear", "tracks": {"root": [{"t": 0, "rot": [0, 0, 0]}, {"t": 1, "rot": [0, 0, 90]}]}},
        }],
    })
}

/// `scene` with the value at each JSON Pointer set, whether or not it was there.
pub fn edit(mut scene: Value, edits: &[(&str, Value)]) -> Value {
    for (pointer, value) in edits {
        let mut target = &mut scene;
        for step in pointer.split('/').skip(1) {
            target = child(target, step);
        }
        *target = value.clone();
    }
    scene
}

/// The member or item that one step of a JSON Pointer names. A new key, or the index past the end, is added.
fn child<'a>(parent: &'a mut Value, step: &str) -> &'a mut Value {
    let Ok(index) = step.parse::<usize>() else { return &mut parent[step] };
    if let Some(items) = parent.as_array_mut()
        && items.len() == index
    {
        items.push(Value::Null);
    }
    &mut parent[index]
}

/// `object` with each of `fields` added or replaced.
pub fn with_fields(mut object: Value, fields: Value) -> Value {
    let Value::Object(fields) = fields else { panic!("not an object: {fields}") };
    object.as_object_mut().unwrap().extend(fields);
    object
}

/// `base` with one value set.
pub fn edited(pointer: &str, value: Value) -> Value {
    edit(base(), &[(pointer, value)])
}

pub fn try_load(scene: &Value) -> Result<Scene, Error> {
    Loader::new().load_text(&format!("{scene:#}"), "scene.json")
}

pub fn load(scene: &Value) -> Scene {
    try_load(scene).unwrap()
}

pub fn diagnostics_of(loaded: Result<Scene, Error>) -> Diagnostics {
    match loaded {
        Ok(scene) => scene.diagnostics().clone(),
        Err(error) => error.diagnostics().clone(),
    }
}

pub fn codes(diagnostics: &Diagnostics) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code()).collect()
}

/// Asserts that the scene has nothing worse than notes, and that one of them has these words.
#[track_caller]
pub fn assert_noted(scene: &Scene, words: &str) {
    let found = scene.diagnostics();
    assert!(found.iter().all(|diagnostic| diagnostic.severity() == Severity::Note), "{found}");
    assert!(found.iter().any(|note| note.message().contains(words)), "no note has `{words}`: {found}");
}

pub fn codes_and_pointers(diagnostics: &Diagnostics) -> Vec<(&str, Option<&str>)> {
    diagnostics.iter().map(|diagnostic| (diagnostic.code(), diagnostic.pointer())).collect()
}

#[track_caller]
pub fn first_of(diagnostics: &Diagnostics) -> &Diagnostic {
    diagnostics.iter().next().expect("there is no diagnostic")
}

/// The index at which `pattern` first occurs in `bytes`.
#[track_caller]
pub fn position_of(pattern: &[u8], bytes: &[u8]) -> usize {
    bytes.windows(pattern.len()).position(|run| run == pattern).expect("the pattern does not occur")
}

/// The red, green and blue of a pixel, counted from the top left.
pub fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    *picture.rgba()[4 * (y * picture.width() + x) as usize..].first_chunk().unwrap()
}

#[track_caller]
pub fn assert_near(got: [f64; 3], wanted: [f64; 3]) {
    assert!(got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-5), "{got:?}, wanted {wanted:?}");
}

pub fn first_actor(scene: &Scene, t: f64) -> PosedObject<'_> {
    scene.pose(t).actors().next().unwrap()
}

/// The head of a bone of the first actor, in world space.
pub fn bone(scene: &Scene, t: f64, name: &str) -> [f64; 3] {
    let bones = first_actor(scene, t).bones();
    let (_, head) = bones.into_iter().find(|&(bone, _)| bone == name).unwrap_or_else(|| panic!("no {name}"));
    head
}

/// The first actor's posed vertices, in world space.
pub fn vertices(scene: &Scene, t: f64) -> Vec<[f64; 3]> {
    first_actor(scene, t).vertices()
}

/// The JSON of `pose`, with only the fields that the frozen scenes' records have.
pub fn positions_of(value: Value) -> Value {
    const ADDED: [&str; 4] = ["rotation", "screen", "depth", "morphs"];
    match value {
        Value::Array(items) => items.into_iter().map(positions_of).collect(),
        Value::Object(members) => members
            .into_iter()
            .filter(|(key, _)| !ADDED.contains(&key.as_str()))
            .map(|(key, member)| (key, positions_of(member)))
            .collect(),
        other => other,
    }
}

/// Unlit and unsnapped on black, seen from +Z so that the picture of 64 by 64 spans -1 to 1.
pub fn face_on(actor: Value) -> Value {
    let keys = json!([{"pos": [0, 0, 1], "look": [0, 0, 0]}]);
    let camera = json!({"fov": 90, "size": [64, 64], "style": {"vertexSnap": false}, "keys": keys});
    json!({"world": {"background": "#000", "ambient": 1}, "camera": camera, "actors": [actor]})
}

pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn data_url(bytes: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A scratch folder, in which the binary runs with no ffmpeg on its PATH.
pub struct Folder(TempDir);

/// A finished run of the binary, which did not panic.
pub struct Run {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }
}

impl Run {
    /// Asserts the exit status, and that standard error has these words.
    #[track_caller]
    pub fn expect(self, status: i32, words: &str) -> Self {
        assert!(
            self.status == status && self.stderr.contains(words),
            "exit {}: {}",
            self.status,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds the scene as `scene.json`.
    pub fn with(scene: &Value) -> Self {
        Self::holding("scene.json", format!("{scene:#}"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Loads the scene as `scene.json`, beside the folder's other files.
    pub fn load(&self, scene: &Value) -> Result<Scene, Error> {
        Loader::new().load_text(&format!("{scene:#}"), self.path("scene.json"))
    }

    /// Loads files as the command line does. `names` are split at spaces.
    pub fn open(&self, names: &str) -> Result<Scene, Error> {
        Loader::new().load(names.split(' ').map(|name| self.path(name)))
    }

    /// A folder that holds one file.
    pub fn holding(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::empty();
        folder.write(name, contents);
        folder
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The sorted names in a subfolder, hidden ones included.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rigreel"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("PATH", self.path("bin"));
        command.env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs with `input` on standard input.
    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        self.command(arguments).stdin(file).output().unwrap().into()
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Run {
        self.run(arguments).expect(0, "")
    }
}

/// Says that a test could not run on this machine. Under CI, which installs everything, that is a failure.
#[track_caller]
pub fn skip(reason: &str) {
    assert!(std::env::var_os("RIGREEL_TEST_EVERYTHING").is_none(), "cannot run: {reason}");
    // Written directly, since the test harness hides what `eprintln!` prints.
    let line = format!("skipped {}: {reason}\n", std::thread::current().name().unwrap_or_default());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Whether ffmpeg is installed. If not, the test is marked as skipped.
pub fn has_ffmpeg() -> bool {
    ffmpeg("-version", &Folder::empty()).is_some()
}

/// What ffmpeg writes to standard output. `None`, with the test marked as skipped, if it is not installed.
pub fn ffmpeg(arguments: &str, folder: &Folder) -> Option<Vec<u8>> {
    let output = Command::new("ffmpeg").args(arguments.split(' ')).current_dir(folder.path("")).output();
    let Ok(output) = output else {
        skip("ffmpeg is not installed");
        return None;
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(output.stdout)
}
