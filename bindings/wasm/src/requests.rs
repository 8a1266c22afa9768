//! What JavaScript can ask of a scene.

use rigreel::{Error, ErrorKind, Film, Loader, Scene};
use serde_json::{Value, json};

/// The JSON of an error: its `kind`, `message` and `diagnostics`.
pub struct Failure(pub Value);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Input => "scene",
            ErrorKind::Usage => "usage",
            _ => "failed",
        };
        Self(
            json!({"kind": kind, "message": error.to_string(), "diagnostics": parsed(&error.diagnostics().to_json())}),
        )
    }
}

fn usage(message: String) -> Failure {
    Failure(json!({"kind": "usage", "message": message, "diagnostics": []}))
}

type Reply = Result<(Value, Vec<u8>), Failure>;

#[derive(Default)]
pub struct State {
    /// It holds the files that have been given.
    loader: Loader,
    scene: Option<Scene>,
}

impl State {
    pub fn answer(&mut self, json: &[u8], bytes: &[u8]) -> Reply {
        let request = Request(serde_json::from_slice(json).map_err(|cause| usage(cause.to_string()))?);
        let only = |value: Value| Ok((value, Vec::new()));
        match request.text("call")? {
            "schema" => only(parsed(&rigreel::schema())),
            "file" => {
                self.loader = std::mem::take(&mut self.loader).file(request.text("name")?, bytes);
                only(Value::Null)
            }
            "check" => only(parsed(&self.check(&request)?)),
            "load" => {
                let scene = request.loader(&self.loader)?.load([request.text("path")?])?;
                only(facts(self.scene.insert(scene)))
            }
            call => {
                let scene = self.scene.as_ref().ok_or_else(|| usage("no scene is loaded".into()))?;
                answer_of_scene(scene, call, &request)
            }
        }
    }

    fn check(&self, request: &Request) -> Result<String, Failure> {
        let loader = request.loader(&self.loader)?.decode_sounds(true).measure_clips(true);
        match loader.load([request.text("path")?]) {
            Ok(scene) if request.0["watch"] == false => Ok(scene.check_json(None)),
            Ok(scene) => Ok(scene.check_json(Some(&scene.review()))),
            Err(error) if error.kind() == ErrorKind::Input => Ok(error.check_json()),
            Err(error) => Err(error.into()),
        }
    }
}

fn facts(scene: &Scene) -> Value {
    json!({
        "duration": scene.duration(),
        "fps": scene.fps(),
        "frameCount": scene.frame_count(),
        "size": scene.size(),
        "resolution": scene.resolution(),
        "hasSound": scene.has_sound(),
        "diagnostics": parsed(&scene.diagnostics().to_json()),
    })
}

fn answer_of_scene(scene: &Scene, call: &str, request: &Request) -> Reply {
    match call {
        "frame" => Ok((Value::Null, scene.draw(request.seconds("t", None)?).rgba().to_vec())),
        "pose" => {
            let pose = scene.pose_json(request.seconds("t", None)?, request.0["vertices"] == true);
            Ok((parsed(&pose), Vec::new()))
        }
        "sound" => {
            let samples = scene.sound(request.seconds("start", None)?..request.seconds("end", None)?)?;
            Ok((Value::Null, samples.as_flattened().iter().flat_map(|level| level.to_le_bytes()).collect()))
        }
        "encode" => {
            let seconds =
                request.seconds("start", Some(0.0))?..request.seconds("end", Some(f64::INFINITY))?;
            let film = Film::new(scene).seconds(seconds).on_progress(|done| crate::progress(done));
            let (bytes, summary) = match request.text("format")? {
                "mp4" => film.to_mp4()?,
                "gif" => film.to_gif()?,
                "webm" => {
                    return Err(usage("WebM needs ffmpeg, which a browser lacks; use mp4 or gif".into()));
                }
                other => return Err(usage(format!("the format must be mp4 or gif, not {other:?}"))),
            };
            Ok((json!({"frames": summary.frames(), "size": summary.size(), "notes": summary.notes()}), bytes))
        }
        _ => Err(usage(format!("there is no call {call:?}"))),
    }
}

struct Request(Value);

impl Request {
    /// `None` if it is left out. `wanted` says what `read` takes.
    fn optional<'a, T>(
        &'a self,
        name: &str,
        wanted: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        let read =
            |value| read(value).ok_or_else(|| usage(format!("`{name}` must be {wanted}, not {value}")));
        self.0.get(name).map(read).transpose()
    }

    fn text(&self, name: &str) -> Result<&str, Failure> {
        self.optional(name, "text", Value::as_str)?.ok_or_else(|| missing(name))
    }

    fn seconds(&self, name: &str, default: Option<f64>) -> Result<f64, Failure> {
        let read = |value: &Value| number(value).filter(|t| t.abs() <= 1e9);
        self.optional(name, "a number of seconds within ±1e9", read)?.or(default).ok_or_else(|| missing(name))
    }

    fn loader(&self, with_files: &Loader) -> Result<Loader, Failure> {
        let whole = |value: &Value| u32::try_from(value.as_u64()?).ok();
        let sides = |value: &Value| match &value.as_array()?[..] {
            [width, height] => Some((whole(width)?, whole(height)?)),
            _ => None,
        };
        let mut loader = with_files.clone().draft(self.0["draft"] == true).strict(self.0["strict"] == true);
        if let Some(name) = self.0["size"].as_str() {
            loader = loader.named_size(name);
        } else if let Some((width, height)) = self.optional("size", "[width, height] or a name", sides)? {
            loader = loader.size(width, height);
        }
        if let Some((width, height)) = self.optional("resolution", "[width, height]", sides)? {
            loader = loader.resolution(width, height);
        }
        if let Some(scale) = self.optional("scale", "a whole number", whole)? {
            loader = loader.scale(scale);
        }
        if let Some(fps) = self.optional("fps", "a number", number)? {
            loader = loader.fps(fps);
        }
        if let Some(clip) = self.optional("clip", "text", Value::as_str)? {
            loader = loader.clip(clip);
        }
        Ok(loader)
    }
}

/// A fraction comes as text, since serde_json may read its last bit wrongly. Its feature that cures that would change how
/// the library reads its own files.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn missing(name: &str) -> Failure {
    usage(format!("`{name}` is missing"))
}

/// `json` is the library's.
fn parsed(json: &str) -> Value {
    serde_json::from_str(json).expect("the library writes valid JSON")
}
