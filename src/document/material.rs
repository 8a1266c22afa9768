//! How surfaces look: the fields that objects, models, meshes and parts share, and textures.

use std::path::PathBuf;
use std::sync::Arc;

use super::field::*;
use crate::json::{Json, Located};
use crate::scene::{Billboard, MaterialOverride, Solidity};

record! {
    /// The fields of any surface.
    impl MaterialOverride {
        /// Whether the surface ignores all light and keeps its colour, apart from fog. The default is `false`.
        "unlit" => unlit: Option<bool>,
        /// How opaque the surface is. Translucent meshes are drawn last, from far to near, each as a whole. The default
        /// is `1`.
        "opacity" => opacity: Option<Single<Share>>,
        /// Whether the surface is lit face by face, or smoothly across its faces. The default is `flat`.
        "shading" => smooth: Option<IsSmooth>,
        /// Whether the surface is a floor to stand on and a wall that nobody should walk through. `floor` makes it only
        /// a floor. The default is `false`.
        "solid" => solid: Option<Solidity>,
    }
}

pub struct IsSmooth;

words!(IsSmooth => bool: [("flat", false), ("smooth", true)]);
words!(Solidity => Solidity: [("true", Solidity::Full), ("floor", Solidity::Floor), ("false", Solidity::None)]);
words!(Billboard => Billboard: [("true", Billboard::Facing), ("upright", Billboard::Upright), ("false", Billboard::Off)]);

#[derive(Clone)]
pub enum Texture {
    /// A data URL or a file name.
    Named(Arc<Located<String>>),
    /// An image given as an input of its own.
    Input(PathBuf),
    /// One that another tool's model asks for. If it cannot be had, the model is drawn without it.
    Imported(Arc<Located<Image>>),
}

pub enum Image {
    /// The names under which it may be found. The first is the one that was written.
    File(Vec<String>),
    Embedded {
        name: String,
        bytes: Vec<u8>,
    },
}

/// A scene file can hold only a `Named` texture, so no other is written.
impl Value for Texture {
    type Output = Self;

    fn shape() -> Shape {
        FileName::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        Located::<Name>::read(reader, json).map(|name| Self::Named(name.into()))
    }

    fn write(texture: &Self) -> Option<String> {
        match texture {
            Self::Named(name) => FileName::write(name),
            Self::Input(_) | Self::Imported(_) => None,
        }
    }
}
