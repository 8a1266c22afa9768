//! The JSON of `rigreel check --json`.

use serde_json::{Map, Value, json};

use super::measurements::Travels;
use super::{escape_for_terminal, rounded};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fix, Severity, UnmatchedBone};
use crate::base::error::Error;
use crate::eval::{Pose, PosedObject};
use crate::review::{Review, ShotSummary};
use crate::scene::{Beat, Scene};

impl Scene {
    /// Returns the JSON that `rigreel check --json` prints: the scene's diagnostics, and a summary of what was loaded.
    ///
    /// If `review` is given, it must be this scene's. Its faults and its shots are then reported too, and `"ok"` is false
    /// if any fault was denied. If the scene did not load, [`Error::check_json`] gives the report.
    ///
    /// ```
    /// use rigreel::Scene;
    ///
    /// let report = match Scene::load("scenes/minimal.json") {
    ///     Ok(scene) => scene.check_json(Some(&scene.review())),
    ///     Err(error) => error.check_json(),
    /// };
    /// assert!(report.contains(r#""ok": true"#));
    /// ```
    pub fn check_json(&self, review: Option<&Review>) -> String {
        let diagnostics = review.map_or(self.diagnostics(), Review::diagnostics);
        let pose = self.pose(0.0);
        let mut report = diagnostics_json(diagnostics.count(Severity::Error) == 0, diagnostics);
        report["summary"] = summary_json(self, pose);
        if let Some(review) = review {
            report["shots"] = review.shots().iter().map(|shot| shot_json(shot, pose)).collect();
        }
        if !self.beats.is_empty() {
            report["script"] = self.beats.iter().map(|beat| beat_json(self, beat)).collect();
        }
        escape_for_terminal(&format!("{report:#}"))
    }
}

impl Error {
    /// Returns the JSON that `rigreel check --json` prints for a scene that did not load.
    ///
    /// `"ok"` is false, and the problems are those of [`Error::diagnostics`]. The error's message is not in the report,
    /// which is therefore only useful if the kind is [`ErrorKind::Input`](crate::ErrorKind::Input).
    pub fn check_json(&self) -> String {
        escape_for_terminal(&format!("{:#}", diagnostics_json(false, self.diagnostics())))
    }
}

impl Diagnostics {
    /// Returns the list that `rigreel check --json` prints as `"diagnostics"`.
    pub fn to_json(&self) -> String {
        escape_for_terminal(&Value::from_iter(self.iter().map(diagnostic_json)).to_string())
    }
}

/// The fields that a report has whether or not the scene loaded.
fn diagnostics_json(is_ok: bool, diagnostics: &Diagnostics) -> Value {
    json!({
        "ok": is_ok,
        "diagnostics": Value::from_iter(diagnostics.iter().map(diagnostic_json)),
        "unmatchedBones": Value::from_iter(diagnostics.unmatched_bones().iter().map(unmatched_bone_json)),
    })
}

/// A field that the diagnostic does not have is left out.
fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let repeats = diagnostic.repeats();
    let fields: [(&str, Value); _] = [
        ("severity", diagnostic.severity().to_string().into()),
        ("code", diagnostic.code().into()),
        ("message", diagnostic.message().into()),
        ("file", diagnostic.file().map(|file| file.to_string_lossy()).into()),
        ("line", diagnostic.line().into()),
        ("column", diagnostic.column().into()),
        ("pointer", diagnostic.pointer().into()),
        ("actor", diagnostic.actor().into()),
        ("from", diagnostic.span().map(|span| rounded(span.start)).into()),
        ("to", diagnostic.span().map(|span| rounded(span.end)).into()),
        ("suggestion", diagnostic.suggestion().into()),
        ("help", diagnostic.help().into()),
        ("patch", diagnostic.fix().map(Fix::to_patch).into()),
        ("repeats", if repeats > 0 { repeats.into() } else { Value::Null }),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

fn unmatched_bone_json(bone: &UnmatchedBone) -> Value {
    json!({"actor": bone.actor(), "name": bone.name(), "suggestion": bone.suggestion()})
}

fn summary_json(scene: &Scene, pose: Pose) -> Value {
    let mut travels = Travels::new();
    json!({
        "duration": scene.duration(),
        "fps": scene.fps(),
        "frames": scene.frame_count(),
        "size": scene.size(),
        "resolution": scene.resolution(),
        "actors": Value::from_iter(pose.actors().map(|object| object_json(object, &mut travels))),
        "props": Value::from_iter(pose.props().map(|object| object_json(object, &mut travels))),
        "markers": Value::from_iter(pose.markers().map(|marker| marker.name())),
        "files": Value::from_iter(scene.files().map(|file| file.to_string_lossy())),
    })
}

fn object_json(object: PosedObject, travels: &mut Travels) -> Value {
    let bounds = object.bounds().map(|[min, max]| json!({"min": min.map(rounded), "max": max.map(rounded)}));
    let clip_json = |(name, duration, travel)| json!({"name": name, "duration": rounded(duration), "travel": rounded(travel)});
    let bone_map: Map<_, _> =
        object.bone_map().into_iter().map(|(from, to)| (from.into(), to.into())).collect();
    json!({
        "name": object.name(),
        "triangles": object.triangle_count(),
        "bones": Value::from_iter(object.bones().into_iter().map(|(name, _)| name)),
        "meshes": object.mesh_names(),
        "morphs": object.morph_names(),
        "clips": object.clip_names(),
        "boneMap": bone_map,
        "bounds": bounds,
        "clipDetails": Value::from_iter(object.clip_details_sharing(travels).into_iter().map(clip_json)),
    })
}

fn shot_json(shot: &ShotSummary, pose: Pose) -> Value {
    let mut actors = Vec::new();
    for (index, actor) in pose.actors().enumerate() {
        actors.push(json!({"name": actor.name(), "share": rounded(shot.share(index))}));
    }
    json!({"from": rounded(shot.span().start), "to": rounded(shot.span().end), "actors": actors})
}

fn beat_json(scene: &Scene, beat: &Beat) -> Value {
    json!({
        "name": beat.name,
        "who": beat.who.map(|who| &scene.objects[who].name),
        "verb": beat.verb.name(),
        "from": rounded(beat.span.start),
        "to": rounded(beat.span.end),
    })
}
