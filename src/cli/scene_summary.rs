//! The summary of a loaded scene that `rigreel check` prints for a person to read.

use rigreel::{Pose, PosedObject, Review, Scene, Severity};

use super::console::{counted, dimensions, escaped};

/// The summary names this many actors and this many props.
const MAX_LISTED_OBJECTS: usize = 12;
/// It lists this many beats.
const MAX_LISTED_BEATS: usize = 60;
/// Lists of names are wrapped at about this many characters.
const LINE_WIDTH: usize = 100;

pub fn to_text(scene: &Scene, review: Option<&Review>) -> String {
    let pose = scene.pose(0.0);
    let mut lines = vec![format!(
        "{} s at {} fps ({}), drawn at {} for {}",
        rounded(scene.duration()),
        rounded(scene.fps()),
        counted(scene.frame_count() as usize, "frame"),
        dimensions(scene.resolution()),
        dimensions(scene.size())
    )];
    lines.extend(object_lines("actor", pose.actors()));
    lines.extend(object_lines("prop", pose.props()));
    lines
        .extend(wrapped_list("markers", pose.markers().map(|marker| format!("@{}", escaped(marker.name())))));
    lines.extend(beat_lines(scene));
    lines.push(totals(scene, pose, review));
    lines.join("\n")
}

/// To three decimal places. Adding zero turns -0 into 0.
fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}

/// `role` is the noun for one of the objects.
fn object_lines<'a>(role: &str, objects: impl ExactSizeIterator<Item = PosedObject<'a>>) -> Vec<String> {
    let unlisted = objects.len().saturating_sub(MAX_LISTED_OBJECTS);
    let mut lines = Vec::new();
    let mut previous_names = Vec::new();
    for object in objects.take(MAX_LISTED_OBJECTS) {
        let mut heading =
            format!("{role} {}: {}", escaped(object.name()), counted(object.triangle_count(), "triangle"));
        let bone_count = object.bones().len();
        if bone_count > 0 {
            heading += &format!(", {}", counted(bone_count, "bone"));
        }
        lines.push(heading);
        lines.extend(object.bounds().map(bounds_line));
        // A crowd of one model lists its names once.
        let names = name_lines(object);
        if names != previous_names {
            lines.extend_from_slice(&names);
        }
        previous_names = names;
    }
    if unlisted > 0 {
        lines.push(format!("and {}", counted(unlisted, &format!("more {role}"))));
    }
    lines
}

fn beat_lines(scene: &Scene) -> Vec<String> {
    let count = scene.beats().len();
    if count == 0 {
        return Vec::new();
    }
    let mut lines = vec![format!("script: {}", counted(count, "beat"))];
    for (number, (span, words)) in (1..).zip(scene.beats()).take(MAX_LISTED_BEATS) {
        lines.push(format!("{number:>4} {:>6.2} to {:>6.2} s  {}", span.start, span.end, escaped(&words)));
    }
    if count > MAX_LISTED_BEATS {
        lines.push(format!("and {}, which --json lists", counted(count - MAX_LISTED_BEATS, "more beat")));
    }
    lines
}

fn bounds_line([min, max]: [[f64; 3]; 2]) -> String {
    let joined =
        |numbers: [f64; 3], separator| numbers.map(|number| rounded(number).to_string()).join(separator);
    let size = [0, 1, 2].map(|axis| max[axis] - min[axis]);
    format!("  bounds: [{}] to [{}], {} m", joined(min, ", "), joined(max, ", "), joined(size, " x "))
}

fn clip_entry((name, seconds, travel): (&str, f64, f64)) -> String {
    let entry = format!("{} {} s", escaped(name), rounded(seconds));
    if rounded(travel) > 0.0 { format!("{entry} over {} m", rounded(travel)) } else { entry }
}

/// Lists the names within an object that a scene can use.
fn name_lines(object: PosedObject) -> Vec<String> {
    let pair = |(from, to)| format!("{} -> {}", escaped(from), escaped(to));
    [
        wrapped_list("  meshes", object.mesh_names().into_iter().map(escaped)),
        wrapped_list("  bones", object.bones().into_iter().map(|(name, _)| escaped(name))),
        wrapped_list("  morphs", object.morph_names().into_iter().map(escaped)),
        wrapped_list("  clips", object.clip_names().into_iter().map(escaped)),
        wrapped_list("  clip lengths", object.clip_details().into_iter().map(clip_entry)),
        wrapped_list("  bone map", object.bone_map().into_iter().map(pair)),
    ]
    .concat()
}

/// The lines of `label: a, b, c`. There are none if there are no names.
fn wrapped_list(label: &str, mut names: impl Iterator<Item = String>) -> Vec<String> {
    let Some(first) = names.next() else { return Vec::new() };
    let mut lines = Vec::new();
    let mut line = format!("{label}: {first}");
    for name in names {
        line.push(',');
        if line.chars().count() + name.chars().count() > LINE_WIDTH {
            lines.push(line);
            line = "   ".to_owned();
        }
        line += &format!(" {name}");
    }
    lines.push(line);
    lines
}

fn totals(scene: &Scene, pose: Pose, review: Option<&Review>) -> String {
    let diagnostics = scene.diagnostics();
    let triangles = pose.actors().chain(pose.props()).map(|object| object.triangle_count()).sum();
    let mut line = format!(
        "ok: {}, {}, {}",
        counted(triangles, "triangle"),
        counted(diagnostics.count(Severity::Warning), "warning"),
        counted(diagnostics.unmatched_bones().len(), "unmatched bone name")
    );
    if let Some(review) = review {
        // A review has the notes from loading, and one more for each fault.
        let faults = review.diagnostics().count(Severity::Note) - diagnostics.count(Severity::Note);
        line += &format!(", {} in the film", counted(faults, "fault"));
    }
    line
}
