//! Where each prop that changes hands is, through the film.

use glam::{DQuat, DVec3};

use super::body::yaw;
use super::director::Director;
use super::movement::across;
use crate::base::ids::ObjectId;
use crate::base::math::{Bounds, rotation_of};
use crate::compile::route::Disc;
use crate::draw::Assets;
use crate::eval::Frame;
use crate::scene::AnimatedTransform;

/// A life-size figure carries a thing this high, and this far in front of it, in metres.
const CARRIED_AT: DVec3 = DVec3::new(0.0, 1.1, 0.35);
/// It walks round a prop that lies lower than this, in metres.
const UNDERFOOT: f64 = 0.3;

#[derive(Clone, Copy)]
pub enum Whereabouts {
    /// Its centre is here.
    Resting(DVec3),
    HeldBy(ObjectId),
}

pub struct Prop {
    /// From each time on. The first is at 0.
    pub history: Vec<(f64, Whereabouts)>,
    /// As it last rested, or while it is held, as if its holder faced +Z.
    pub rotation: DQuat,
    /// From its origin to the centre of its bounds, before that rotation.
    pub centre: DVec3,
    /// Half its height, and half its diagonal across the floor, as it rests.
    pub half_height: f64,
    pub radius: f64,
    /// The prop that it was put `on` and goes with, until it is taken itself.
    pub support: Option<Support>,
}

#[derive(Clone, Copy)]
pub struct Support {
    pub prop: ObjectId,
    /// Of the prop on top, from the support's centre and before the support's rotation.
    offset: DVec3,
    rotation: DQuat,
}

impl Prop {
    pub fn new(id: ObjectId, holder: Option<ObjectId>, frame: &Frame, assets: &Assets) -> Self {
        let to_world = frame.model_to_world(id);
        let model_bounds = frame.posed_bounds(id, assets).unwrap_or(Bounds::at(DVec3::ZERO));
        let centre = to_world.transform_point3(model_bounds.centre());
        let now = rotation_of(to_world.matrix3);
        // What starts in a hand is set down as it was modelled.
        let rotation = if holder.is_some() { DQuat::IDENTITY } else { now };
        let bounds = model_bounds.transformed(glam::DAffine3::from_quat(rotation * now.inverse()) * to_world);
        Self {
            history: vec![(0.0, holder.map_or(Whereabouts::Resting(centre), Whereabouts::HeldBy))],
            rotation,
            centre: now.inverse() * (centre - frame.object_to_world(id).translation),
            half_height: (bounds.max.y - bounds.min.y) / 2.0,
            radius: across(bounds.min, bounds.max) / 2.0,
            support: None,
        }
    }

    /// When it last changes hands, and where that leaves it.
    pub fn last(&self) -> (f64, Whereabouts) {
        self.history[self.history.len() - 1]
    }

    /// The larger of its height and its diagonal across the floor.
    pub fn size(&self) -> f64 {
        2.0 * self.radius.max(self.half_height)
    }

    pub fn holder(&self) -> Option<ObjectId> {
        if let Whereabouts::HeldBy(holder) = self.last().1 { Some(holder) } else { None }
    }
}

impl Director<'_> {
    pub(super) fn prop_centre(&self, prop: &Prop, t: f64) -> DVec3 {
        match prop.history[prop.history.partition_point(|change| change.0 <= t).saturating_sub(1)].1 {
            Whereabouts::Resting(centre) => centre,
            Whereabouts::HeldBy(holder) => {
                self.trunk(holder, t)
                    + yaw(self.placing(holder, t).heading) * CARRIED_AT * self.actors[holder].body.scaled(1.0)
            }
        }
    }

    pub(super) fn rest_on(&mut self, top: ObjectId, prop: ObjectId) {
        let (upper, lower) = (&self.props[&top], &self.props[&prop]);
        let to_lower = lower.rotation.inverse();
        let offset = to_lower * (self.prop_centre(upper, 0.0) - self.prop_centre(lower, 0.0));
        let support = Support { prop, offset, rotation: to_lower * upper.rotation };
        self.props.entry(top).and_modify(|top| top.support = Some(support));
    }

    /// Has a prop and all that is on it be somewhere else from `t` on.
    pub(super) fn move_prop(&mut self, id: ObjectId, t: f64, to: Whereabouts, rotation: DQuat) {
        self.props.entry(id).and_modify(|prop| {
            prop.history.push((t, to));
            prop.rotation = rotation;
        });
        let on_top = self
            .props
            .iter()
            .filter_map(|(&top, prop)| Some((top, prop.support.filter(|support| support.prop == id)?)));
        for (top, support) in Vec::from_iter(on_top) {
            let to = match to {
                Whereabouts::Resting(centre) => Whereabouts::Resting(centre + rotation * support.offset),
                held => held,
            };
            self.move_prop(top, t, to, rotation * support.rotation);
        }
    }

    /// Whether the object is an actor, or is moved by a beat or by its own keys.
    pub(super) fn can_move(&self, id: ObjectId) -> bool {
        let object = &self.table.objects[id];
        let AnimatedTransform { position_curve, rotation_curve, heading, .. } = &object.transform;
        let has_path = position_curve.is_some() || rotation_curve.is_some() || heading.is_some();
        let hangs_from_what_moves = object
            .holder_at(0.0)
            .and_then(|holder| holder.object())
            .is_some_and(|holder| self.can_move(holder));
        self.props.contains_key(&id) || object.is_actor() || has_path || hangs_from_what_moves
    }

    /// The props that lie on the actor's floor.
    pub(super) fn prop_discs(&self, who: ObjectId) -> Vec<Disc> {
        let actor = &self.actors[who];
        let disc = |(&object, prop): (&ObjectId, &Prop)| {
            let Whereabouts::Resting(centre) = prop.last().1 else { return None };
            let base = centre - DVec3::Y * prop.half_height;
            let is_underfoot = (base.y - actor.last().position.y).abs() < actor.body.scaled(UNDERFOOT);
            // The feet are narrower than the shoulders, for which a disc leaves room.
            let radius =
                if prop.half_height < actor.body.scaled(UNDERFOOT) { prop.radius / 2.0 } else { prop.radius };
            is_underfoot.then_some(Disc { object, centre: base, radius })
        };
        self.props.iter().filter_map(disc).collect()
    }
}
