//! Reads the document's camera and the posed objects. Gives the scene's camera, with every key filled in.

use std::ops::Range;

use glam::DVec3;

use super::framing;
use crate::anim::{Curve, Ease};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::compile::link::targets;
use crate::compile::object_table::ObjectTable;
use crate::document::{self, CameraKey};
use crate::draw::Assets;
use crate::scene::{Camera, Target};

/// A key with every value.
#[derive(Clone, Copy)]
struct Key {
    t: f64,
    position: Target,
    look: Target,
    fov: f64,
    roll: f64,
    shake: f64,
    fade: f64,
    /// What it fades to, and what the next key does unless it says.
    fade_colour: DVec3,
}

impl Key {
    fn automatic(fov: f64) -> Self {
        Self {
            t: 0.0,
            position: Target::Automatic,
            look: Target::Automatic,
            fov,
            roll: 0.0,
            shake: 0.0,
            fade: 0.0,
            fade_colour: DVec3::ZERO,
        }
    }
}

pub fn run(
    camera: &document::Camera,
    table: &ObjectTable,
    assets: &Assets,
    duration: f64,
    report: &mut Report,
) -> Camera {
    let mut written: Vec<_> = camera.keys.iter().collect();
    // Adding zero turns -0 into 0, which `total_cmp` would otherwise put first.
    written.sort_by(|a, b| (a.t + 0.0).total_cmp(&(b.t + 0.0)));
    let fov = camera.fov.unwrap_or(Camera::DEFAULT_FOV);

    let mut previous = Key::automatic(fov);
    let mut keys = Vec::new();
    let mut eases = Vec::new();
    for key in &written {
        // The shot before a cut holds until the cut.
        if key.cut && !keys.is_empty() && previous.t < key.t {
            eases.push((previous.t, Ease::Step));
        }
        if let Some(ease) = key.ease {
            eases.push((key.t, ease));
        }
        previous = filled_in(key, previous, fov, table, report);
        keys.push(previous);
    }
    let cuts = cut_times(&written, &keys, camera.ease);
    if keys.is_empty() {
        keys.push(previous);
    }

    fn curve<K>(keys: &[Key], ease: Ease, eases: &[(f64, Ease)], value: fn(&Key) -> K) -> Curve<K> {
        Curve::new(keys.iter().map(|key| (key.t, value(key))), ease).expect("there is a key").eased(eases)
    }
    let target = |value| curve(&keys, camera.ease, &eases, value);
    let number = |value| curve(&keys, camera.ease, &eases, value);
    let needs_framing = keys[0].position == Target::Automatic || keys[0].look == Target::Automatic;
    Camera {
        position: target(|key| key.position),
        look: target(|key| key.look),
        fov: number(|key| key.fov),
        roll: number(|key| key.roll),
        shake: number(|key| key.shake),
        fade: number(|key| key.fade),
        fade_colour: curve(&keys, camera.ease, &eases, |key| key.fade_colour * key.fade),
        dissolves: dissolves(&written, &cuts, report),
        ortho: camera.ortho,
        keys: written.iter().map(|key| (key.t, key.place.clone())).collect(),
        cuts,
        framing_fov: fov,
        near: camera.near.or((previous.position != Target::Automatic).then_some(Camera::DEFAULT_NEAR)),
        subjects: if needs_framing && !report.has_errors() {
            framing::subjects(&table.objects, assets, duration)
        } else {
            Vec::new()
        },
        place: camera.place.clone(),
        is_imported: camera.from.is_some(),
    }
}

/// What a key leaves out stays as at the previous key; but a cut ends roll and shake, and fov and fade never carry over.
fn filled_in(key: &CameraKey, previous: Key, fov: f64, table: &ObjectTable, report: &mut Report) -> Key {
    let followed =
        key.follow.as_ref().and_then(|name| targets::find(name, "follow", table, report)?.object());
    let position = key
        .pos
        .as_ref()
        .map_or(previous.position, |point| Target::Point(table.markers.locate(point, report)));
    let position = match (followed, position) {
        (Some(object), Target::Point(offset) | Target::Beside { offset, .. }) => {
            Target::Beside { object, offset }
        }
        _ => position,
    };
    let default_look = match followed {
        Some(object) if previous.look == Target::Automatic => Target::Object(object),
        _ => previous.look,
    };
    let look = key.look.as_ref().and_then(|look| targets::resolve(look, "look", table, report));
    Key {
        t: key.t,
        position,
        look: look.unwrap_or(default_look),
        fov: key.fov.unwrap_or(fov),
        roll: key.roll.unwrap_or(if key.cut { 0.0 } else { previous.roll }),
        shake: key.shake.unwrap_or(if key.cut { 0.0 } else { previous.shake }),
        fade: key.fade.unwrap_or(0.0),
        fade_colour: key.fade_colour_after(previous.fade_colour),
    }
}

/// The seconds of each dissolve, in order.
fn dissolves(written: &[&CameraKey], cuts: &[f64], report: &mut Report) -> Vec<Range<f64>> {
    let mut spans = Vec::new();
    for (index, key) in written.iter().enumerate() {
        let Some(seconds) = key.dissolve else { continue };
        let next_cut = cuts.get(cuts.partition_point(|&cut| cut <= key.t)).map_or(f64::INFINITY, |&cut| cut);
        let place = key.place.field("dissolve").unwrap_or(key.place.clone());
        if index == 0 {
            let finding =
                Finding::warning(Code::Overridden, "the first key has no shot before it to dissolve from");
            report.add(finding.help("to come up from black, use `fade`"), &place);
            continue;
        }
        if next_cut < key.t + seconds {
            report.add(
                Finding::note(
                    Code::Overridden,
                    "this dissolve is shortened, so that it ends by the next cut",
                ),
                &place,
            );
        }
        spans.push(key.t..next_cut.min(key.t + seconds));
    }
    spans
}

/// A key is a cut if it says so, or if the view changes at it in no time.
fn cut_times(written: &[&CameraKey], keys: &[Key], default_ease: Ease) -> Vec<f64> {
    let is_cut = |&index: &usize| {
        let before = keys[index - 1];
        let key = keys[index];
        let is_instant = before.t == key.t || written[index - 1].ease.unwrap_or(default_ease) == Ease::Step;
        let changes_view = (before.position, before.look, before.fov) != (key.position, key.look, key.fov);
        written[index].cut || is_instant && changes_view
    };
    (1..keys.len()).filter(is_cut).map(|index| keys[index].t).collect()
}
