//! Sets, and markers.

use glam::{DAffine3, DVec3};

use super::field::*;
use crate::base::math::{Transform, rotation_from_degrees};
use crate::json::Located;
use crate::scene::Marker;

record! {
    /// A set is a level in which the scene takes place. A file name alone stands for a set with only a `file`.
    pub struct Set as "set" {
        /// An iterami, Windage, Gang Garrison 2 or WorkAdventure level, or a scene of props.
        "file" => file: FileName,
        /// Where the level's origin goes, in metres.
        "position" => position: DVec3 = DVec3::ZERO,
        /// The level's rotation, in degrees about X, Y and Z.
        "rotation" => rotation: DVec3 = DVec3::ZERO,
        /// The level's scale.
        "scale" => scale: Scale = DVec3::ONE,
        /// The folder that holds the level's models. The default is `meshes`, beside the level.
        "meshes" => meshes: Option<FileName>,
        /// The folder that holds the level's images. The default is `textures`, beside the level.
        "textures" => textures: Option<FileName>,
    }
}

impl Set {
    /// The level in `file`, standing as it was made.
    pub fn new(file: Located<String>) -> Self {
        Self {
            file,
            position: DVec3::ZERO,
            rotation: DVec3::ZERO,
            scale: DVec3::ONE,
            meshes: None,
            textures: None,
        }
    }

    pub fn set_to_world(&self) -> DAffine3 {
        Transform {
            translation: self.position,
            rotation: rotation_from_degrees(self.rotation),
            scale: self.scale,
        }
        .matrix()
    }
}

record! {
    /// A marker is a named point. `"@name"` stands for its position, and `"@name + [0, 1.6, 0]"` adds an offset.
    impl Marker as "marker" {
        /// The marker's name.
        "name" => name: String,
        /// Where the marker is, in metres.
        "position" => position: Required<DVec3> = DVec3::ZERO,
        /// Any word that sorts markers into kinds. `@spawn` is the first marker of the kind `spawn`.
        "kind" => kind: Name = "marker".to_owned(),
        /// The way that an actor or prop faces when it is put on the marker, in degrees about Y.
        "rotY" => facing: f64 = 0.0,
    }
}
