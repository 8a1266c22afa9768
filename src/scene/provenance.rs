//! Where things were written, for the faults that are found after loading.

use glam::DVec3;

use crate::base::diagnostic::Fault;
use crate::json::Place;

/// The source of a scene, an actor or a prop.
#[derive(Default)]
pub struct Provenance {
    /// `None` if it was put together from separate files.
    pub place: Option<Place>,
    /// The faults that its `allow` lists.
    pub allowed: Vec<Fault>,
}

/// Where an actor's bones come from.
#[derive(Clone)]
#[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "only the window reads the fields"))]
pub enum SkeletonSource {
    /// They are the model's own, or there are none.
    Model,
    Written(Place),
    /// They were fitted, and the model was turned to +Z from the way that it was `facing`.
    Auto {
        place: Place,
        facing: DVec3,
    },
}

impl Provenance {
    /// Whether this field was written.
    pub fn has(&self, name: &str) -> bool {
        self.place.as_ref().is_some_and(|place| place.field(name).is_some())
    }

    /// The place of the first of these fields that was written, or else of the whole.
    pub fn field(&self, names: &[&str]) -> Option<Place> {
        let place = self.place.as_ref()?;
        Some(names.iter().find_map(|name| place.field(name)).unwrap_or_else(|| place.clone()))
    }
}
