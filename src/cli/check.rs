//! `rigreel check`.

use clap::Args;
use rigreel::{Diagnostic, Diagnostics, PosedObject, Scene, Severity};
use serde_json::{Value, json};

use super::console::{self, counted, plain};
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
}

impl Check {
    pub fn run(&self) -> Result<(), Failure> {
        let loader = self.inputs.loading.loader();
        if !self.json {
            return console::result(summary_text(&console::load(
                &loader,
                &self.inputs.paths,
                Severity::Note,
            )?));
        }
        let loaded = loader.load(&self.inputs.paths);
        let mut report =
            report_json(loaded.is_ok(), loaded.as_ref().map_or_else(|e| e.diagnostics(), Scene::diagnostics));
        if let Ok(scene) = &loaded {
            report["summary"] = summary_json(scene);
        }
        console::result(format_args!("{report:#}"))?;
        loaded.map(drop).map_err(|_| Failure::Reported)
    }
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
    let fields: [(&str, Value); 10] = [
        ("severity", diagnostic.severity().to_string().into()),
        ("code", diagnostic.code().into()),
        ("message", diagnostic.message().into()),
        ("file", diagnostic.file().map(|file| file.to_string_lossy()).into()),
        ("line", diagnostic.line().into()),
        ("column", diagnostic.column().into()),
        ("pointer", diagnostic.pointer().into()),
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
        "files": Value::from_iter(scene.files().map(|file| file.to_string_lossy())),
    })
}

fn summary_text(scene: &Scene) -> String {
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
    let diagnostics = scene.diagnostics();
    let triangles = pose.actors().chain(pose.props()).map(|object| object.triangle_count()).sum();
    lines.push(format!(
        "ok: {}, {}, {}",
        counted(triangles, "triangle"),
        counted(diagnostics.count(Severity::Warning), "warning"),
        counted(diagnostics.unmatched_bones().len(), "unmatched bone name"),
    ));
    lines.join("\n")
}

/// The names that a scene can use, wrapped for a terminal.
fn name_lists(object: &PosedObject) -> Vec<String> {
    const WIDTH: usize = 100;
    let shown = |names: Vec<&str>| Vec::from_iter(names.into_iter().map(plain));
    let pair = |(from, to)| format!("{} -> {}", plain(from), plain(to));
    let lists = [
        ("meshes", shown(object.mesh_names())),
        ("bones", shown(object.bones().into_iter().map(|(name, _)| name).collect())),
        ("morphs", shown(object.morph_names())),
        ("clips", shown(object.clip_names())),
        ("bone map", object.bone_map().into_iter().map(pair).collect()),
    ];
    let mut lines = Vec::new();
    for (label, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
        let mut line = format!("  {label}:");
        for (index, name) in names.iter().enumerate() {
            if index > 0 && line.chars().count() + name.chars().count() > WIDTH {
                lines.push(std::mem::replace(&mut line, "   ".to_owned()));
            }
            line += &format!(" {name}{}", if index + 1 < names.len() { "," } else { "" });
        }
        lines.push(line);
    }
    lines
}
