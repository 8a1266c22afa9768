//! The actors and props while the passes fill them in.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use glam::DVec3;

use super::build::skeleton::Rig;
use super::link::markers::Markers;
use crate::anim::Clip;
use crate::base::diagnostic::Finding;
use crate::base::ids::{ObjectId, TiVec};
use crate::base::names::NameIndex;
use crate::document;
use crate::draw::Assets;
use crate::rigging::Feet;
use crate::scene::{Object, Target};

pub struct ObjectTable<'a> {
    /// These go into the scene: the actors, and then the props.
    pub objects: TiVec<ObjectId, Object>,
    /// What the passes need to know about each object, and the scene does not.
    pub sources: TiVec<ObjectId, ObjectSource<'a>>,
    pub by_name: HashMap<String, Vec<ObjectId>>,
    names: OnceLock<NameIndex<ObjectId>>,
    /// The target that a name gave in a field, and what was said about it. Each copy in an array asks for the same.
    pub found_targets: Mutex<HashMap<(String, String), FoundTarget>>,
    pub assets: Assets,
    pub markers: Markers,
}

pub type FoundTarget = (Option<Target>, Option<Finding>);

pub struct ObjectSource<'a> {
    pub written: &'a document::Object,
    /// `None` if its skeleton is too broken to say which bones it has.
    pub rig: Option<Arc<Rig>>,
    /// The clip of each entry of `play`. `None` for one that could not be read.
    pub cue_clips: Vec<Option<Arc<Clip>>>,
    /// Set by `bake::timeline`, for an actor that needs them, and taken by `bake::footwork`.
    pub feet: Option<Feet>,
    /// For a copy in an `array`, how far it is from the prop, along the prop's own axes.
    pub array_offset: DVec3,
}

impl<'a> ObjectTable<'a> {
    pub fn new(markers: Markers) -> Self {
        Self {
            objects: TiVec::new(),
            sources: TiVec::new(),
            by_name: HashMap::new(),
            names: OnceLock::new(),
            found_targets: Mutex::default(),
            assets: Assets::default(),
            markers,
        }
    }

    pub fn push(&mut self, object: Object, source: ObjectSource<'a>) {
        self.by_name.entry(object.name.clone()).or_default().push(self.objects.next_key());
        self.objects.push(object);
        self.sources.push(source);
    }

    /// For names that are not exact. It is made when first asked for, so all the objects must be there by then.
    pub fn names(&self) -> &NameIndex<ObjectId> {
        self.names.get_or_init(|| NameIndex::new(self.objects.iter().map(|object| object.name.as_str())))
    }

    /// The ids do not borrow the table, so a pass can change objects as it goes.
    pub fn ids(&self) -> impl Iterator<Item = ObjectId> + Clone + use<> {
        self.objects.keys()
    }
}
