//! Fits the planned clips to seats and props, by inverse kinematics.
//!
//! Reads the objects as they are posed with the plan's paths and clips. Adds a layer for each sitting and each bend, a
//! `reach` for each grasp, and the `attach` keys of the props.

mod correction;
mod grasps;
mod sittings;

use std::collections::BTreeMap;

use super::body::Body;
use super::handling::Grasp;
use super::props::Prop;
use super::sitting::Sitting;
use crate::base::ids::{ObjectId, TiVec};
use crate::compile::edits::Edits;
use crate::compile::object_table::ObjectTable;

/// What the plan leaves to be fitted.
pub struct Unfitted {
    pub bodies: TiVec<ObjectId, Body>,
    pub props: BTreeMap<ObjectId, Prop>,
    pub sittings: Vec<Sitting>,
    pub grasps: Vec<Grasp>,
}

/// `end` is that of the film.
pub fn run(plan: &Unfitted, table: &ObjectTable, end: f64, edits: &mut Edits) {
    for sitting in &plan.sittings {
        sittings::fit(sitting, &plan.bodies[sitting.actor], &table.objects, end, edits);
    }
    grasps::fit(plan, table, edits);
}
