//! Chooses which of its clips an actor plays.

use super::address::Address;
use super::keys::{KeyTimes, key_time};
use super::transaction::Transaction;
use super::value::NewValue;
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::json::{Type, writer};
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
