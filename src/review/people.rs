//! Finds the actors that have a human shape.

use std::collections::HashMap;
use std::sync::Arc;

use super::samples::SampledFilm;
use crate::base::ids::ObjectId;
use crate::rigging::{Humanoid, recognise_humanoid};

pub struct Person {
    pub actor: ObjectId,
    pub humanoid: Arc<Humanoid>,
}

/// Those that are ever seen. A crowd of one model is recognised once.
pub fn people(film: &SampledFilm) -> Vec<Person> {
    let mut recognised = HashMap::new();
    let mut people = Vec::new();
    for actor in film.scene.actors().filter(|&actor| film.ever_shows(actor)) {
        let object = &film.scene.objects[actor];
        let humanoid = recognised
            .entry(Arc::as_ptr(&object.body))
            .or_insert_with(|| recognise_humanoid(&object.skeleton, &object.body.skin).map(Arc::new));
        if let Some(humanoid) = humanoid {
            people.push(Person { actor, humanoid: Arc::clone(humanoid) });
        }
    }
    people
}
