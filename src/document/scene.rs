//! A scene's top level.

use std::collections::HashMap;
use std::mem;

use super::field::*;
use super::light::Lights;
use super::object::Prop;
use super::script::Script;
use super::time::FilmTime;
use super::{Camera, Emitter, Model, Object, Set, Sound, Subtitles, Title, World};
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::json::{Located, writer};
use crate::scene::Marker;

const IN_SCENE: &str = "the scene, at the top level";

record! {
    /// A scene is one film. Space is right-handed with Y up, and units are metres, seconds and degrees. A model faces
    /// +Z, and +X is its left.
    #[derive(Default)]
    pub struct Scene as "scene" {
        /// The actors are the objects that have bones and motion.
        "actors" => actors: Vec<Object>,
        /// The props are the objects without bones, such as floors, walls and things that are carried.
        "props" => props: Vec<Prop>,
        /// What happens in the film, as a list of beats.
        "script" => script: Script; hint IN_SCENE,
        /// The motion files in which the script looks for the clips that an actor's model does not have.
        "library" => library: OneOrList<FileName>,
        /// The camera that films the scene. The default is automatic.
        "camera" => camera: InlineOrFile<Camera>,
        /// The background, the sky, the sunlight and the fog.
        "world" => world: World = World::default(),
        /// The length of the film, in seconds. The default is shortly after the last beat, or else the last key, or one cycle
        /// of motion.
        "duration" => duration: Option<Located<FilmTime<Seconds<Positive>>>>; hint IN_SCENE,
        /// The number of frames in a second. The default is `30`.
        "fps" => fps: Option<FrameRate>; hint IN_SCENE,
        /// The point lights and spot lights. Any list, even an empty one, replaces the lamps of the sets.
        "lights" => lights: Option<Lights>; hint IN_SCENE,
        /// The subtitles, as an SRT file or a list. The list may name SRT files too.
        "subtitles" => subtitles: Subtitles; hint IN_SCENE,
        /// The titles and credits, which are text or images over the picture.
        "titles" => titles: Vec<Title>; hint IN_SCENE,
        /// The emitters of particles, such as fire, smoke and rain.
        "particles" => particles: Vec<Emitter>; hint IN_SCENE,
        /// A TrueType or OpenType font for the subtitles and titles. The default is a built-in pixel font.
        "font" => font: Option<FileName>; hint IN_SCENE,
        /// The sounds that are mixed into the film.
        "audio" => audio: OneOrMore<FileOr<Sound>>; hint IN_SCENE,
        /// The level, or the levels, in which the scene takes place.
        "set" => sets: OneOrMore<FileOr<Set>>; hint IN_SCENE,
        /// Markers are named points, which other fields can give as `@name`.
        "markers" => markers: Vec<Marker>; hint IN_SCENE,
        /// Named models, which several actors or props can share by giving the name as their `model`.
        "models" => models: Table<InlineOrFile<Model>>,
        /// The fault codes that `rigreel check` should not report anywhere in the scene.
        "allow" => allow: OneOrList<Fault>,
        label: Group<Label>,
        format: Group<FormatVersion>,
        /// `None` for a scene that is put together from separate files.
        place: Option<Here>,
    }
    check share_models;
}

impl TableEntry for InlineOrFile<Model> {
    const EXAMPLE: &str = r#"{"crate": {"parts": [{"box": 1}]}}"#;
}

/// Moves each entry of `models` to the objects that name it.
fn share_models(scene: &mut Scene, _: &mut Reader, _: &Members) {
    let models: HashMap<_, _> =
        mem::take(&mut scene.models).into_iter().map(|(name, model)| (name.value, model)).collect();
    for object in scene.actors.iter_mut().chain(&mut scene.props) {
        if let InlineOrFile::File(name) = &object.model
            && let Some(model) = models.get(&name.value)
        {
            object.model = model.clone();
        }
    }
}

impl Readable for Scene {
    const KIND: Kind = Kind::Scene;
}

impl Scene {
    pub fn walk(&mut self, visitor: &mut dyn Visit) {
        self.visit_fields(visitor, Origin::Scene);
    }

    /// Ids count the actors, and then the props.
    pub fn object_mut(&mut self, ObjectId(index): ObjectId) -> &mut Object {
        match index.checked_sub(self.actors.len()) {
            Some(prop) => &mut self.props[prop],
            None => &mut self.actors[index],
        }
    }

    /// The text of a file that holds this scene. Numbers other than times have single precision.
    pub fn to_json(&self) -> String {
        let mut entries = Entries::default();
        entries.push("format", Some("1".to_owned()));
        self.write_fields(&mut entries);
        // A scene is recognised by its fields, so even an empty one needs one of them.
        if self.actors.is_empty() && self.props.is_empty() {
            entries.push("props", writer::or_empty(None));
        }
        entries.into_text() + "\n"
    }
}

record! {
    /// The `name` of an object that nothing refers to.
    #[derive(Clone, Default)]
    pub struct Label {
        /// A label for people who read the file. rigreel does not use it.
        "name" => name: Declared<String>,
    }
}

record! {
    /// The `format` of an object that can fill a file. It is checked before the file is read.
    #[derive(Clone, Default)]
    pub struct FormatVersion {
        /// The version of the scene format. A file with a higher one is refused. The default is `1`.
        "format" => version: Declared<Whole<1, 1>>,
    }
}
