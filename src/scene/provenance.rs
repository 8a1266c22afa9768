//! Where things were written, for the faults that are found after loading.

use std::sync::Arc;

use crate::anim::Clip;
use crate::base::diagnostic::Fault;
use crate::json::Place;

/// Of a scene, or of an actor or prop.
#[derive(Default)]
pub struct Provenance {
    pub place: Option<Place>,
    pub allowed: Vec<Fault>,
}

impl Provenance {
    /// The first of these fields that was written, or else the whole.
    pub fn field(&self, names: &[&str]) -> Option<Place> {
        let place = self.place.as_ref()?;
        Some(names.iter().find_map(|name| place.field(name)).unwrap_or_else(|| place.clone()))
    }
}

/// A clip that an actor can play.
#[derive(Clone)]
pub struct NamedClip {
    pub name: Option<String>,
    pub clip: Arc<Clip>,
    /// For each track whose keys a person wrote, its bone. Empty for another tool's clip, or a retargeted one.
    pub written: Arc<[(usize, Place)]>,
}
