//! `rigreel check`.

use clap::Args;
use rigreel::{Diagnostic, Diagnostics, ErrorKind, PosedObject, Review, Scene, Severity, ShotSummary};
use serde_json::{Value, json};

use super::console::{self, counted, plain, tidy};
use super::{Failure, Inputs};

/// The summary in a terminal names this many actors and this many props.
const LISTED: usize = 12;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,
    /// Print the result as JSON, whether or not it passes
    #[arg(long)]
    json: bool,
    /// Fail on this fault in the film, such as foot-slide, or on `all`, unless the scene allows it
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Only load the files, without watching the film
    #[arg(long, conflicts_with = "deny")]
    no_watch: bool,
}

impl Check {
    pub fn run(&self) -> Result<(), Failure> {
        let scene = match self.inputs.loading.loader().load(&self.inputs.paths) {
            Ok(scene) => scene,
            Err(error) if self.json && error.kind() == ErrorKind::Input => {
                console::json(format!("{:#}", report_json(false, error.diagnostics())))?;
                return Err(Failure::Reported);
            }
            failed => return console::diagnosed(failed, Severity::Note).map(drop),
        };
        let denied = |review| self.deny.iter().try_fold(review, |review: Review, code| review.deny(code));
        let review = (!self.no_watch).then(|| denied(scene.review())).transpose()?;
        let diagnostics = review.as_ref().map_or(scene.diagnostics(), Review::diagnostics);
        let errors = diagnostics.count(Severity::Error);
        if self.json {
            let mut report = report_json(errors == 0, diagnostics);
            report["summary"] = summary_json(&scene);
            review.as_ref().inspect(|review| report["shots"] = shots_json(&scene, review));
            console::json(format!("{report:#}"))?;
            return if errors == 0 { Ok(()) } else { Err(Failure::Reported) };
        }
        console::say(&diagnostics.to_text(Severity::Note, true));
        if errors > 0 {
            return Err(Failure::Failed(format!(
                "stopped by {}, because of --deny",
                counted(errors, "fault")
            )));
        }
        console::result(summary_text(&scene, review.as_ref()))
    }
}

fn shots_json(scene: &Scene, review: &Review) -> Value {
    let pose = scene.pose(0.0);
    let shot = |shot: &ShotSummary| {
        let share = |(index, actor): (usize, PosedObject)| json!({"name": actor.name(), "share": tidy(shot.share(index))});
        json!({"from": tidy(shot.span().start), "to": tidy(shot.span().end), "actors": Value::from_iter(pose.actors().enumerate().map(share))})
    };
    review.shots().iter().map(shot).collect()
}

fn report_json(ok: bool, diagnostics: &Diagnostics) -> Value {
    let unmatched = diagnostics.unmatched_bones().iter();
    let unmatched = unmatched
        .map(|bone| json!({"actor": bone.actor(), "name": bone.name(), "suggestion": bone.suggestion()}));
    json!({
        "ok": ok,
        "diagnostics": Value::from_iter(diagnostics.iter().map(diagnostic_json)),
        "unmatchedBones": Value::from_iter(unmatched),
    })
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let fields: [(&str, Value); 13] = [
        ("severity", diagnostic.severity().to_string().into()),
        ("code", diagnostic.code().into()),
        ("message", diagnostic.message().into()),
        ("file", diagnostic.file().map(|file| file.to_string_lossy()).into()),
        ("line", diagnostic.line().into()),
        ("column", diagnostic.column().into()),
        ("pointer", diagnostic.pointer().into()),
        ("actor", diagnostic.actor().into()),
        ("from", diagnostic.span().map(|span| tidy(span.start)).into()),
        ("to", diagnostic.span().map(|span| tidy(span.end)).into()),
        ("suggestion", diagnostic.suggestion().into()),
        ("help", diagnostic.help().into()),
        ("repeats", Some(diagnostic.repeats()).filter(|&repeats| repeats > 0).into()),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

fn summary_json(scene: &Scene) -> Value {
    let object = |object: PosedObject| {
        let bones = Value::from_iter(object.bones().into_iter().map(|(name, _)| name));
        json!({
            "name": object.name(),
            "triangles": object.triangle_count(),
            "bones": bones,
            "meshes": object.mesh_names(),
            "morphs": object.morph_names(),
            "clips": object.clip_names(),
            "boneMap": Value::Object(object.bone_map().into_iter().map(|(from, to)| (from.into(), to.into())).collect()),
        })
    };
    let pose = scene.pose(0.0);
    json!({
        "duration": scene.duration(),
        "fps": scene.fps(),
        "frames": scene.frame_count(),
        "size": scene.size(),
        "resolution": scene.resolution(),
        "actors": Value::from_iter(pose.actors().map(object)),
        "props": Value::from_iter(pose.props().map(object)),
        "markers": Value::from_iter(pose.markers().map(|marker| marker.name())),
        "files": Value::from_iter(scene.files().map(|file| file.to_string_lossy())),
    })
}

fn summary_text(scene: &Scene, review: Option<&Review>) -> String {
    let (pose, (width, height), (columns, rows)) = (scene.pose(0.0), scene.size(), scene.resolution());
    let (duration, fps, frames) =
        (scene.duration(), scene.fps(), counted(scene.frame_count() as usize, "frame"));
    let mut lines =
        vec![format!("{duration} s at {fps} fps ({frames}), drawn at {columns}x{rows} for {width}x{height}")];
    for (role, objects) in [("actor", Vec::from_iter(pose.actors())), ("prop", Vec::from_iter(pose.props()))]
    {
        let mut told = Vec::new();
        for object in objects.iter().take(LISTED) {
            let bones = Some(object.bones().len()).filter(|&bones| bones > 0);
            let bones = bones.map_or(String::new(), |bones| format!(", {}", counted(bones, "bone")));
            lines.push(format!(
                "{role} {}: {}{bones}",
                plain(object.name()),
                counted(object.triangle_count(), "triangle")
            ));
            let names = name_lists(object);
            if names != told {
                lines.extend(names.iter().cloned());
            }
            told = names;
        }
        if objects.len() > LISTED {
            lines.push(format!("and {}", counted(objects.len() - LISTED, &format!("more {role}"))));
        }
    }
    lines.extend(wrapped(
        "markers",
        &Vec::from_iter(pose.markers().map(|marker| format!("@{}", plain(marker.name())))),
    ));
    let diagnostics = scene.diagnostics();
    let faults =
        review.map(|review| review.diagnostics().count(Severity::Note) - diagnostics.count(Severity::Note));
    let triangles = pose.actors().chain(pose.props()).map(|object| object.triangle_count()).sum();
    lines.push(format!(
        "ok: {}, {}, {}{}",
        counted(triangles, "triangle"),
        counted(diagnostics.count(Severity::Warning), "warning"),
        counted(diagnostics.unmatched_bones().len(), "unmatched bone name"),
        faults.map_or(String::new(), |faults| format!(", {} in the film", counted(faults, "fault"))),
    ));
    lines.join("\n")
}

/// The names that a scene can use.
fn name_lists(object: &PosedObject) -> Vec<String> {
    let shown = |names: Vec<&str>| Vec::from_iter(names.into_iter().map(plain));
    let pair = |(from, to)| format!("{} -> {}", plain(from), plain(to));
    let lists = [
        ("meshes", shown(object.mesh_names())),
        ("bones", shown(object.bones().into_iter().map(|(name, _)| name).collect())),
        ("morphs", shown(object.morph_names())),
        ("clips", shown(object.clip_names())),
        ("bone map", object.bone_map().into_iter().map(pair).collect()),
    ];
    lists.iter().flat_map(|(label, names)| wrapped(&format!("  {label}"), names)).collect()
}

/// Lines for a terminal; none if there are no names.
fn wrapped(label: &str, names: &[String]) -> Vec<String> {
    const WIDTH: usize = 100;
    let (mut lines, mut line) = (Vec::new(), format!("{label}:"));
    for (index, name) in names.iter().enumerate() {
        if index > 0 && line.chars().count() + name.chars().count() > WIDTH {
            lines.push(std::mem::replace(&mut line, "   ".to_owned()));
        }
        line += &format!(" {name}{}", if index + 1 < names.len() { "," } else { "" });
    }
    lines.extend(names.first().map(|_| line));
    lines
}
