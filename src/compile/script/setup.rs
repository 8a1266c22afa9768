//! The state that a script starts from, and the keys and cues that its plan ends as.

use std::collections::BTreeMap;
use std::mem;

use serde_json::{Value, json};

use super::actor::{Actor, Posture};
use super::body::{Body, side_index};
use super::clip_names::IDLE;
use super::director::{Director, Failure, placing_in};
use super::names::{LinkedBeat, place_of};
use super::props::Prop;
use super::repertoire::Repertoire;
use crate::anim::Side;
use crate::base::ids::ObjectId;
use crate::compile::build::shared::NO_RIG;
use crate::compile::edits::{rounded, vector};
use crate::compile::object_table::ObjectTable;
use crate::document::{self, EditedField};
use crate::eval::Frame;
use crate::json::{Located, Place, Type};
use crate::rigging::Humanoid;
use crate::scene::{Target, Verb};

/// A track whose height changes by more than this, in metres, goes over steps or slopes.
const UNEVEN: f64 = 0.02;
/// What is still held when the film ends is carried for these seconds more, so that the arm does not sink in the last frames.
const OVERRUN: f64 = 2.0;

fn field(written: &document::Object, key: &str) -> Option<Place> {
    written.place.as_ref()?.field(key)
}

/// `own_cues` is the number of entries that the actor's `play` was written with.
pub fn actor(
    table: &ObjectTable,
    id: ObjectId,
    humanoid: Option<&Humanoid>,
    clips: Repertoire,
    own_cues: usize,
) -> Actor {
    let (object, source) = (&table.objects[id], &table.sources[id]);
    let path = &source.written.path;
    let is_played =
        source.written.acting.play[..own_cues].iter().all(|cue| cue.is_additive || !cue.mask.is_empty());
    let bonds = [
        (!path.pos.is_empty() || !path.rot_y.is_empty() || !path.rot.is_empty(), "it has its own `path`"),
        (object.is_attached(), "it has `attach`"),
        (source.written.on.is_some(), "it stands `on` a prop"),
        (!is_played, "it has its own clips in `play`, and not only layers"),
    ];
    let all_clips: Vec<_> = clips.0.values().map(|clip| &*clip.clip).collect();
    let idle = clips.get(IDLE).map(|idle| &*idle.clip).or(object.performance.clip.as_deref());
    let body = Body::measure(object, source.rig.as_ref().unwrap_or(&NO_RIG), humanoid, &all_clips, idle);
    Actor {
        id,
        track: vec![placing_in(&Frame::unplanted(&table.objects, 0.0), id, body.front)],
        body,
        clips,
        is_bound: bonds.into_iter().find(|bond| bond.0).map(|bond| bond.1),
        is_played,
        posture: Posture::Standing,
        undoes: None,
        stances: Vec::new(),
        busy: Vec::new(),
        engaged_until: 0.0,
        hands: [None; 2],
        cues: Vec::new(),
        layers: Vec::new(),
        gazes: Vec::new(),
        moved_by: None,
    }
}

/// Why a script cannot move a prop, as a clause.
pub fn why_fixed(table: &ObjectTable, prop: ObjectId) -> Option<&'static str> {
    let (object, written) = (&table.objects[prop], table.sources[prop].written);
    let is_list = |place: Place| place.json().is_some_and(|json| json.kind() == Type::Array);
    let is_in_hand = matches!(object.holder_at(0.0), Some(Target::Bone { .. }));
    let causes = [
        (object.is_in_set(), "it is part of a set"),
        (object.is_actor(), "it is an actor"),
        (object.transform.position_curve.is_some(), "it has its own `path`"),
        (field(written, "attach").is_some_and(is_list), "its `attach` is a list"),
        (written.attach.is_some() && !is_in_hand, "it is attached to something that is not a hand"),
    ];
    causes.into_iter().find(|cause| cause.0).map(|cause| cause.1)
}

/// The props that beats take, put or give, and that a script can move.
pub fn handled_props(table: &ObjectTable, beats: &[LinkedBeat]) -> Vec<ObjectId> {
    let named = beats.iter().filter(|beat| beat.written.verb != Verb::Sit).filter_map(|beat| beat.prop);
    let mut props: Vec<_> = named.filter(|&prop| why_fixed(table, prop).is_none()).collect();
    props.sort_unstable();
    props.dedup();
    props
}

impl Director<'_> {
    /// `seats` has the actors that start seated, each with its prop.
    pub(super) fn begin(
        &mut self,
        handled: &[ObjectId],
        seats: &[(ObjectId, Located<ObjectId>)],
    ) -> Result<(), Failure> {
        let mut props = BTreeMap::new();
        for id in self.table.ids() {
            let holder = self.hand_that_holds(id);
            if let Some((holder, side)) = holder {
                // A prop that no beat moves hangs from the arm as its author placed it.
                let since = if handled.contains(&id) { -OVERRUN } else { f64::INFINITY };
                self.actors[holder].hands[side_index(side)] = Some((id, since));
            }
            if handled.contains(&id) {
                props.insert(
                    id,
                    Prop::new(id, holder.map(|(holder, _)| holder), &self.frame(0.0), self.assets),
                );
            }
        }
        self.props = props;
        for (who, seat) in seats {
            self.start_seated(*who, seat.value, &seat.place)
                .map_err(|finding| (finding, seat.place.clone()))?;
        }
        for actor in self.actors.iter_mut().filter(|actor| actor.posture == Posture::Standing) {
            actor.idle(0.0, 0.0, &place_of(self.table.sources[actor.id].written));
        }
        Ok(())
    }

    fn hand_that_holds(&self, prop: ObjectId) -> Option<(ObjectId, Side)> {
        let Target::Bone { object, bone } = self.table.objects[prop].holder_at(0.0)? else { return None };
        let (human, skeleton) =
            (self.actors.get(object)?.body.human.as_ref()?, &self.table.objects[object].skeleton);
        let is_under =
            |side: &Side| human.arm(*side).can_reach() && skeleton.is_under(bone, human.arm(*side).upper);
        Some((object, [Side::Left, Side::Right].into_iter().find(is_under)?))
    }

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
