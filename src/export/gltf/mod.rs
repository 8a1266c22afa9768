//! Writes a scene as binary glTF: a node for each actor, prop and bone, one for the camera, and one animation.
//!
//! Entries are numbered as they are added, and JSON keeps the order of its keys, so the order of the steps decides the
//! file's bytes.

mod animation;
mod camera;
mod channel;
mod character;
mod glb;
mod materials;
mod meshes;
mod objects;

use serde_json::json;

use self::animation::FilmAnimation;
use self::camera::add_camera;
pub use self::character::write as write_character;
use self::glb::GlbBuilder;
use self::materials::MaterialTable;
use self::meshes::MeshTable;
use self::objects::ObjectWriter;
use crate::base::error::Result;
use crate::scene::Scene;

/// The bytes of a `.glb` file. Fails as soon as they would be over the limit for one file.
pub fn write(scene: &Scene) -> Result<Vec<u8>> {
    let mut animation = FilmAnimation::new(scene);
    let mut glb = with_objects(scene, &mut animation)?;
    add_camera(&mut glb, &mut animation, scene)?;
    animation.finish(&mut glb, json!({"name": "film"}));
    Ok(glb.finish())
}

/// As `write`, without the camera, for a scene in which nothing moves.
pub fn write_still(scene: &Scene) -> Result<Vec<u8>> {
    Ok(with_objects(scene, &mut FilmAnimation::new(scene))?.finish())
}

fn with_objects(scene: &Scene, animation: &mut FilmAnimation) -> Result<GlbBuilder> {
    let mut glb = GlbBuilder::new();
    let mut meshes = MeshTable::default();
    let mut materials = MaterialTable::default();
    for object in scene.objects.keys() {
        ObjectWriter::new(scene, object, &mut glb).write(animation, &mut meshes, &mut materials)?;
    }
    materials.finish(&mut glb);
    Ok(glb)
}
