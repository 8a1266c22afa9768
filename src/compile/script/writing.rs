//! Writes what has been planned for each actor as its path, its cues and its aims.

use std::mem;

use serde_json::{Value, json};

use super::body::side_index;
use super::director::Director;
use super::names::place_of;
use super::setup::{OVERRUN, field};
use crate::anim::Side;
use crate::base::ids::ObjectId;
use crate::compile::edits::{rounded, vector};
use crate::document::{self, EditedField};

/// A track whose height changes by more than this, in metres, goes over steps or slopes.
const UNEVEN: f64 = 0.02;

impl Director<'_> {
    /// Writes each actor's path, clips and gazes. `end` is that of the film.
    pub(super) fn finish(&mut self, end: f64) {
        for who in self.actors.keys().collect::<Vec<_>>() {
            let written = self.table.sources[who].written;
            let origin = place_of(written);
            for side in [Side::Left, Side::Right] {
                if self.actors[who].hands[side_index(side)].is_some_and(|(_, since)| since.is_finite()) {
                    self.end_carrying(who, side, end + OVERRUN, &origin);
                }
            }
            self.write_gazes(who, end);
            self.write_path(who, written);
            let actor = &mut self.actors[who];
            actor.layers.sort_by_key(|layer| layer.0);
            let layers = mem::take(&mut actor.layers).into_iter().map(|(_, cue, origin)| (cue, origin));
            for (cue, origin) in mem::take(&mut actor.cues).into_iter().chain(layers) {
                self.edits.append(Some(who), EditedField::Play, cue, &origin);
            }
        }
    }

    fn write_path(&mut self, who: ObjectId, written: &document::Object) {
        let actor = &self.actors[who];
        let Some(origin) = &actor.moved_by else { return };
        let keys = actor.track.iter().map(|key| {
            json!({"t": rounded(key.t), "pos": vector(key.position), "rotY": rounded(key.heading - actor.body.front), "ease": "spline"})
        });
        self.edits.set(Some(who), EditedField::Path, Value::from_iter(keys), origin);
        let is_uneven =
            actor.track.iter().any(|key| (key.position.y - actor.track[0].position.y).abs() > UNEVEN);
        if is_uneven || written.anchor.is_some() {
            self.edits.set(Some(who), EditedField::Anchor, "feet".into(), origin);
        }
        if field(written, "plant").is_none() && actor.body.legs().next().is_some() {
            self.edits.set(Some(who), EditedField::Plant, true.into(), origin);
        }
    }
}
