//! The state that a script starts from.

use std::collections::BTreeMap;

use super::actor::{Actor, Posture};
use super::body::{Body, side_index};
use super::clip_names::IDLE;
use super::director::{Director, Failure, placing_in};
use super::names::{LinkedBeat, place_of};
use super::props::Prop;
use super::repertoire::Repertoire;
use crate::anim::Side;
use crate::base::diagnostic::Report;
use crate::base::ids::{ObjectId, TiVec};
use crate::compile::build::shared::NO_RIG;
use crate::compile::link::targets;
use crate::compile::object_table::ObjectTable;
use crate::document;
use crate::eval::Frame;
use crate::json::{Located, Place, Type};
use crate::rigging::Humanoid;
use crate::scene::{Target, Verb};

/// What is held when the film starts or ends is carried for these seconds beyond that, so that the arm is up throughout.
pub const OVERRUN: f64 = 2.0;

pub type Actors = TiVec<ObjectId, Actor>;

/// Whether its own keys move or turn it.
fn has_path(document::Object { path, .. }: &document::Object) -> bool {
    !path.pos.is_empty() || !path.rot_y.is_empty() || !path.rot.is_empty()
}

pub fn field(written: &document::Object, key: &str) -> Option<Place> {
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
    let is_played =
        source.written.acting.play[..own_cues].iter().all(|cue| cue.is_additive || !cue.mask.is_empty());
    let bonds = [
        (has_path(source.written), "it has its own `path`"),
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
        why_immobile: bonds.into_iter().find(|bond| bond.0).map(|bond| bond.1),
        is_played,
        posture: Posture::Standing,
        undoes: None,
        stances: Vec::new(),
        busy: Vec::new(),
        engaged_until: 0.0,
        hands: [None; 2],
        last_line: 0.0..0.0,
        cues: Vec::new(),
        layers: Vec::new(),
        gazes: Vec::new(),
        moved_by: None,
    }
}

/// Why a script cannot move a prop, as a clause.
pub fn why_fixed(table: &ObjectTable, actors: &Actors, prop: ObjectId) -> Option<&'static str> {
    let (object, written) = (&table.objects[prop], table.sources[prop].written);
    let is_list = |place: Place| place.json().is_some_and(|json| json.kind() == Type::Array);
    let is_in_hand = hand_that_holds(table, actors, prop).is_some();
    let causes = [
        (object.is_in_set(), "it is part of a set"),
        (object.is_actor(), "it is an actor"),
        (has_path(written), "it has its own `path`"),
        (field(written, "attach").is_some_and(is_list), "its `attach` is a list"),
        (written.attach.is_some() && !is_in_hand, "it is attached to something that is not a hand"),
        (object.is_attached() && !is_in_hand, "it rests on a prop that moves by itself"),
    ];
    causes.into_iter().find(|cause| cause.0).map(|cause| cause.1)
}

/// The props that beats take, put or give, and that a script can move.
pub fn handled_props(table: &ObjectTable, actors: &Actors, beats: &[LinkedBeat]) -> Vec<ObjectId> {
    let named = beats.iter().filter(|beat| beat.written.verb != Verb::Sit).filter_map(|beat| beat.prop);
    let mut props: Vec<_> = named.filter(|&prop| why_fixed(table, actors, prop).is_none()).collect();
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
            let holder = hand_that_holds(self.table, &self.actors, id);
            if let Some((holder, side)) = holder
                && (handled.contains(&id) || self.actors[holder].holds(side).is_none())
            {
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
        for &top in handled {
            let on = self.table.sources[top].written.on.as_ref();
            let support =
                on.and_then(|name| targets::find(name, "on", self.table, &mut Report::default())?.object());
            if let Some(support) = support.filter(|support| handled.contains(support)) {
                self.rest_on(top, support);
            }
        }
        for (who, seat) in seats {
            self.start_seated(*who, seat.value, &seat.place)
                .map_err(|finding| (finding, seat.place.clone()))?;
        }
        for actor in self.actors.iter_mut().filter(|actor| actor.posture == Posture::Standing) {
            actor.idle(0.0, 0.0, &place_of(self.table.sources[actor.id].written));
        }
        Ok(())
    }
}

fn hand_that_holds(table: &ObjectTable, actors: &Actors, prop: ObjectId) -> Option<(ObjectId, Side)> {
    let Target::Bone { object, bone } = table.objects[prop].holder_at(0.0)? else { return None };
    let (human, skeleton) = (actors.get(object)?.body.human.as_ref()?, &table.objects[object].skeleton);
    let is_under = |side: &Side| {
        human.arm(*side).can_reach()
            && human.arm(*side).hand.is_some_and(|hand| skeleton.is_under(bone, hand))
    };
    Some((object, [Side::Left, Side::Right].into_iter().find(is_under)?))
}
