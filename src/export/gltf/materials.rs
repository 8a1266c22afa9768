//! Writes materials, with their textures, samplers and images. Each is written once, however many meshes use it.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::glb::{GlbBuilder, ViewUsage};
use crate::base::ids::TextureId;
use crate::base::picture::Filter;
use crate::draw::{Mesh, Wrap};
use crate::scene::{MaterialOverride, Object, Scene, Submesh};

const UNLIT_EXTENSION: &str = "KHR_materials_unlit";

// OpenGL's numbers, which glTF uses, for a sampler's filters and wrapping.
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const CLAMP_TO_EDGE: u32 = 33071;
const REPEAT: u32 = 10497;
const MIRRORED_REPEAT: u32 = 33648;

/// A submesh's texture and material, as its object leaves them.
#[derive(Clone, Copy)]
pub struct SubmeshMaterial {
    pub texture: Option<TextureId>,
    pub overrides: MaterialOverride,
}

impl SubmeshMaterial {
    /// A flipbook stays at the cell with which the film starts.
    pub fn of(object: &Object, submesh: &Submesh) -> Self {
        let index = object.body.submeshes.partition_point(|earlier| earlier.model_mesh < submesh.model_mesh);
        Self { texture: object.texture_at(index, 0.0), overrides: object.material.or(submesh.material) }
    }
}

#[derive(Default)]
pub struct MaterialTable {
    /// The glTF image of each of the scene's textures that is written.
    images: HashMap<TextureId, usize>,
    /// The index of each sampler, texture and material, by the name of its array and its JSON.
    entries: HashMap<(&'static str, String), usize>,
    has_unlit: bool,
}

impl MaterialTable {
    /// The glTF material for a mesh. It is written when it is first asked for. `base_colour` is linear.
    pub fn index_of(
        &mut self,
        glb: &mut GlbBuilder,
        scene: &Scene,
        mesh: &Mesh,
        material: SubmeshMaterial,
        base_colour: [f32; 3],
    ) -> usize {
        let [red, green, blue] = base_colour;
        let opacity = material.overrides.opacity.unwrap_or(1.0);
        let mut entry = json!({
            "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, opacity], "metallicFactor": 0},
            "doubleSided": mesh.double_sided,
        });
        if let Some(texture) = material.texture {
            let index = self.texture_index(glb, scene, texture, mesh.wrap);
            entry["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": index});
        }
        if !material.overrides.is_opaque() {
            entry["alphaMode"] = "BLEND".into();
        } else if material.texture.is_some_and(|texture| scene.assets.textures[texture].has_holes) {
            entry["alphaMode"] = "MASK".into();
        }
        if material.overrides.unlit == Some(true) {
            entry["extensions"] = json!({UNLIT_EXTENSION: {}});
            self.has_unlit = true;
        }
        self.add_once(glb, "materials", entry)
    }

    /// Declares the extensions that the materials use.
    pub fn finish(self, glb: &mut GlbBuilder) {
        if self.has_unlit {
            glb.use_extension(UNLIT_EXTENSION);
        }
    }

    /// The glTF texture for one of the scene's. `wrap` is for U and for V.
    fn texture_index(
        &mut self,
        glb: &mut GlbBuilder,
        scene: &Scene,
        texture: TextureId,
        wrap: [Wrap; 2],
    ) -> usize {
        let image = *self.images.entry(texture).or_insert_with(|| {
            let view = glb.add_view(scene.assets.textures[texture].picture().to_png(), ViewUsage::Other);
            glb.add("images", json!({"bufferView": view, "mimeType": "image/png"}))
        });
        let sampler = self.add_once(glb, "samplers", sampler(scene.style.filter, wrap));
        self.add_once(glb, "textures", json!({"source": image, "sampler": sampler}))
    }

    fn add_once(&mut self, glb: &mut GlbBuilder, array: &'static str, entry: Value) -> usize {
        *self.entries.entry((array, entry.to_string())).or_insert_with(|| glb.add(array, entry))
    }
}

fn sampler(filter: Filter, wrap: [Wrap; 2]) -> Value {
    let filter = if filter == Filter::Nearest { NEAREST } else { LINEAR };
    let [wrap_u, wrap_v] = wrap.map(|wrap| match wrap {
        Wrap::Clamp => CLAMP_TO_EDGE,
        Wrap::Repeat => REPEAT,
        Wrap::Mirror => MIRRORED_REPEAT,
    });
    json!({"magFilter": filter, "minFilter": filter, "wrapS": wrap_u, "wrapT": wrap_v})
}
