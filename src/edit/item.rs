//! Names what can be edited by where it is written, which outlasts a reload as an id does not.

use std::path::PathBuf;

use crate::base::ids::ObjectId;
use crate::json::{Place, same_word};
use crate::scene::Scene;

/// A list at the top of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Actors,
    Props,
    /// Both a scene file and a Windage level have these.
    Lights,
    /// A Windage level's props.
    Placements,
}

impl List {
    const ALL: [Self; 4] = [Self::Actors, Self::Props, Self::Lights, Self::Placements];

    pub fn field(self) -> &'static str {
        match self {
            Self::Actors => "actors",
            Self::Props => "props",
            Self::Lights => "lights",
            Self::Placements => "placements",
        }
    }
}

/// An actor, a prop, a placement or a light.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub file: PathBuf,
    pub list: List,
    pub index: usize,
    /// What the loaded scene calls it, which may be a default name.
    pub name: String,
}

impl Item {
    pub(super) const LIGHT_NAME: &str = "light";

    /// `None` for a prop of a level that is not Windage's, or for a model that was given alone.
    pub fn of_object(scene: &Scene, object: ObjectId) -> Option<Self> {
        let object = &scene.objects[object];
        Self::containing(object.provenance.place.as_ref()?, &object.name)
    }

    /// A placement's lamp is written inside the placement, and so stands for it.
    pub fn of_light(scene: &Scene, light: usize) -> Option<Self> {
        let light = &scene.lights[light];
        let item = Self::containing(light.place.as_ref()?, Self::LIGHT_NAME)?;
        if item.is_light() {
            Some(item)
        } else {
            Self::of_object(scene, light.holder.as_ref()?.first?.object()?)
        }
    }

    /// The item whose text holds this place.
    fn containing(place: &Place, name: &str) -> Option<Self> {
        let pointer = place.json()?.pointer()?;
        let mut segments = pointer.split('/').skip(1);
        let field = segments.next()?;
        let index = segments.next()?.parse().ok()?;
        let list = List::ALL.into_iter().find(|list| same_word(field, list.field()))?;
        Some(Self { file: place.path().to_owned(), list, index, name: name.to_owned() })
    }

    pub fn is_light(&self) -> bool {
        self.list == List::Lights
    }

    /// The item's object in a loaded scene, whose objects keep the order in which they are written.
    pub fn object_in(&self, scene: &Scene) -> Option<ObjectId> {
        let is_from_this_file = |&object: &ObjectId| match &scene.objects[object].provenance.place {
            Some(place @ Place::Value { .. }) => place.path() == self.file,
            Some(Place::File(_)) | None => false,
        };
        match self.list {
            List::Actors => scene.actors().filter(is_from_this_file).nth(self.index),
            List::Props | List::Placements => scene.props().filter(is_from_this_file).nth(self.index),
            List::Lights => None,
        }
    }

    /// The item's index among a loaded scene's lights.
    pub fn light_in(&self, scene: &Scene) -> Option<usize> {
        if !self.is_light() {
            return None;
        }
        (0..scene.lights.len()).find(|&light| Self::of_light(scene, light).as_ref() == Some(self))
    }
}
