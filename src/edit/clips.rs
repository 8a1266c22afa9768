//! Chooses which of its clips an actor plays, and at what pace.

use super::address::Address;
use super::keys::{KeyTimes, key_time};
use super::transaction::Transaction;
use super::value::{NewValue, list_in};
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::json::{Json, Place, Type, writer};
use crate::scene::Object;

/// The seconds in which a clip that is added takes over from the one before.
const FADE: f64 = 0.25;

/// Makes the clip the actor's `animation`. A motion that is written there is not thrown away.
pub fn set_animation(transaction: &mut Transaction, actor: &Object, clip: &str) -> Result<()> {
    transaction.patch(&Address::of_any(actor.provenance.place.as_ref())?, |patch, node| {
        if node.field("animation").is_some_and(|old| old.json.kind() == Type::Object) {
            let name = quoted(&actor.name);
            return Err(Error::failed(format!(
                "the keys in the `animation` of {name} would be lost; play the clip from the playhead instead"
            )));
        }
        NewValue::Text(clip.to_owned()).write(patch, node, "animation");
        Ok(())
    })
}

/// Whether an entry of `play` is a layer over the other clips.
pub fn is_layer(entry: Json) -> bool {
    entry.field("mask").is_some() || entry.field("add").is_some_and(|flag| flag.text() == "true")
}

/// Whether the clip under the layers at `t` advances with the distance walked. `None` if nobody wrote one.
pub fn keeps_pace(actor: &Object, t: f64, times: KeyTimes) -> Option<bool> {
    match entry_at(actor, t, times) {
        Some(entry) => Some(entry.field("speed").is_some_and(|speed| speed.text() == "auto")),
        None => actor.provenance.has("animation").then_some(false),
    }
}

/// Only a cue has a `speed`, so an `animation` becomes the first of those.
pub fn keep_pace(
    transaction: &mut Transaction,
    actor: &Object,
    is_on: bool,
    t: f64,
    times: KeyTimes,
) -> Result<()> {
    if let Some(entry) = entry_at(actor, t, times) {
        let speed = if is_on { NewValue::Text("auto".into()) } else { NewValue::Absent };
        return transaction.set(&Address::of(&entry.place())?, "speed", &speed);
    }
    let owner = Address::of_any(actor.provenance.place.as_ref())?;
    transaction.field_or(&owner, "play", "[]")?;
    transaction.patch(&owner, |patch, actor| {
        let Some((animation, play)) = actor.field("animation").zip(actor.field("play")) else {
            return Ok(());
        };
        let cue = format!(r#"{{"t": 0, "speed": "auto", "clip": {}}}"#, patch.source(animation));
        match play.items().first() {
            Some(&first) => patch.insert_before(first, &cue),
            None => patch.add_lines(play, &[cue]),
        }
        Ok(())
    })?;
    transaction.set(&owner, "animation", &NewValue::Absent)
}

fn entry_at<'a>(actor: &'a Object, t: f64, times: KeyTimes) -> Option<Json<'a>> {
    let entries = list_in(actor.provenance.place.as_ref().and_then(Place::json)?, "play");
    let begun = entries
        .filter(|&entry| !is_layer(entry))
        .filter_map(|entry| Some((times.of(entry).filter(|&start| start <= t)?, entry)));
    begun.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entry)| entry)
}

/// Adds a cue that plays the clip from `t`, before the first entry that starts later.
pub fn play_from(
    transaction: &mut Transaction,
    actor: &Object,
    clip: &str,
    t: f64,
    times: KeyTimes,
) -> Result<()> {
    let play = transaction.field_or(&Address::of_any(actor.provenance.place.as_ref())?, "play", "[]")?;
    let fade = (t > 0.0).then(|| FADE.to_string());
    let cue = writer::one_line([
        ("t", Some(key_time(t).to_string())),
        ("clip", Some(writer::text(clip))),
        ("fade", fade),
    ]);
    transaction.patch(&play, |patch, play| {
        match play.items().into_iter().find(|entry| times.of(entry.json).is_some_and(|start| start > t)) {
            Some(later) => patch.insert_before(later, &cue),
            None => patch.add_lines(play, &[cue]),
        }
        Ok(())
    })
}
