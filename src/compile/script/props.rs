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
        }
    }

    /// When it last changes hands, and where that leaves it.
    pub fn last(&self) -> (f64, Whereabouts) {
        self.history[self.history.len() - 1]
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
