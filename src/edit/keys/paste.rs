//! Pastes keys. A copied key names its list, since the list may have moved, or gone, by the time that it is pasted.

use super::arrange::add;
use super::{KeyList, KeyRef, KeyTimes, ListKind};
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::edit::address::Address;
use crate::edit::camera;
use crate::edit::motion::WrittenMotion;
use crate::edit::transaction::Transaction;
use crate::json::patch::member_source;
use crate::scene::{Object, Scene};

#[derive(Clone, Debug, PartialEq)]
pub enum ListName {
    Camera,
    /// A list of entries at the top of the scene.
    OfScene(&'static str),
    /// By the object's name.
    Path(String),
    Cues(String),
    Light(usize),
    /// An actor's name and a bone's. It is in the motion that takes the actor's keys.
    Bone(String, String),
    Morph(String, String),
}

impl ListName {
    pub fn kind(&self) -> ListKind {
        match self {
            Self::Camera => ListKind::Camera,
            Self::OfScene(_) | Self::Cues(_) => ListKind::Entries,
            Self::Path(_) => ListKind::Path,
            Self::Light(_) => ListKind::Light,
            Self::Bone(..) | Self::Morph(..) => ListKind::Track,
        }
    }
}

pub struct CopiedKey {
    pub list: ListName,
    /// Its JSON.
    pub source: String,
    /// The film's seconds by which it follows the first of the keys that were copied with it.
    pub delay: f64,
}

/// The first key goes to the film's `t`. Says where the keys then are.
pub fn paste(
    transaction: &mut Transaction,
    scene: &Scene,
    t: f64,
    keys: &[CopiedKey],
) -> Result<Vec<KeyRef>> {
    let times = KeyTimes::in_scene(scene);
    let mut pasted = Vec::new();
    for keys in keys.chunk_by(|a, b| a.list == b.list) {
        let (list, motion) = find_or_add(transaction, scene, t, &keys[0].list)?;
        let time = |key: &CopiedKey| {
            let film_time = on_frame(t + key.delay, scene.fps());
            let Some(motion) = &motion else { return film_time };
            let Some(period) = motion.period() else { return motion.clip_time(film_time, times.tolerance) };
            // In a loop, only a key that passes the end comes round to the start.
            let unwrapped = motion.clip_time(t, times.tolerance) + motion.cue.unwrapped_time(film_time)
                - motion.cue.unwrapped_time(t);
            if (0.0..period + times.tolerance).contains(&unwrapped) {
                unwrapped.min(period)
            } else {
                unwrapped.rem_euclid(period)
            }
        };
        let timed: Vec<_> = keys.iter().map(|key| (time(key), key.source.clone())).collect();
        pasted.extend(add(transaction, &list, &timed, times)?);
    }
    Ok(pasted)
}

/// The time of the nearest frame if `t` differs from that only by the rounding of written times, or else `t`.
fn on_frame(t: f64, fps: f64) -> f64 {
    let frame = (t * fps).round() / fps;
    if (frame - t).abs() < 5e-4 { frame } else { t }
}

/// Gives a track's motion too.
fn find_or_add(
    transaction: &mut Transaction,
    scene: &Scene,
    t: f64,
    name: &ListName,
) -> Result<(KeyList, Option<WrittenMotion>)> {
    let kind = name.kind();
    let (owner, field) = match name {
        ListName::Camera => {
            return Ok((KeyList { address: camera::key_list(transaction, scene)?, kind }, None));
        }
        ListName::Bone(actor, bone) => return track(transaction, object(scene, actor)?, t, "tracks", bone),
        ListName::Morph(actor, morph) => {
            return track(transaction, object(scene, actor)?, t, "morphs", morph);
        }
        ListName::OfScene(field) => (scene.provenance.place.as_ref(), *field),
        ListName::Path(name) => (object(scene, name)?.provenance.place.as_ref(), "path"),
        ListName::Cues(name) => (object(scene, name)?.provenance.place.as_ref(), "play"),
        ListName::Light(light) => (scene.lights.get(*light).and_then(|light| light.place.as_ref()), "keys"),
    };
    Ok((KeyList { address: transaction.field_or(&Address::of_any(owner)?, field, "[]")?, kind }, None))
}

fn track(
    transaction: &mut Transaction,
    actor: &Object,
    t: f64,
    table: &str,
    name: &str,
) -> Result<(KeyList, Option<WrittenMotion>)> {
    let bone = if table == "tracks" { actor.bones().position(|bone| bone.name == name) } else { None };
    let motion = WrittenMotion::at(actor, bone, t).ok_or_else(|| {
        Error::failed(format!("{} has no motion here that takes keys; set one first", quoted(&actor.name)))
    })?;
    let own_track = bone.and_then(|bone| motion.track(bone)).filter(|track| track.copy_phase.is_none());
    let name = own_track.map_or(name, |track| &track.name);
    let table = transaction.field_or(&Address::of(&motion.place)?, table, "{}")?;
    transaction.patch(&table, |patch, table| {
        if table.member(name).is_none() {
            patch.add_lines(table, &[member_source(name, "[]")]);
        }
        Ok(())
    })?;
    Ok((KeyList { address: table.child(name), kind: ListKind::Track }, Some(motion)))
}

fn object<'a>(scene: &'a Scene, name: &str) -> Result<&'a Object> {
    let found = scene.objects.iter().find(|object| object.name == name);
    found.ok_or_else(|| {
        Error::failed(format!("those keys are of {}, which this scene does not have", quoted(name)))
    })
}
