//! Models, motions and levels from other tools. Each ends in the same document types that a scene file gives, so nothing
//! later knows where it came from. To add a format, give it a folder in `model` or `level`, and a row in `registry`.

mod error;
mod level;
mod model;
mod names;
mod refused;
mod registry;
pub mod rhubarb;
pub mod srt;

use error::{ImportError, ImportResult};
pub use level::{LevelFiles, LevelOptions};
pub use model::gltf::{CamerasAndLights, ImportedCamera, ImportedLight, LightShape, read_cameras_and_lights};
pub use names::{UniqueNames, has_ending};
pub use registry::{Content, model_formats, read};
