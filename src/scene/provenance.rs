//! Where things were written, for the faults that are found after loading.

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
