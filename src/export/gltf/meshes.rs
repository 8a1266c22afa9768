//! Meshes, materials and images. Each is written once, however many objects use it.

use std::collections::HashMap;

use glam::DAffine3;
use serde_json::{Value, json};

use super::container::{Container, Usage};
use crate::base::math::linear_from_srgb;
use crate::base::picture::Filter;
use crate::draw::{Mesh, Wrap};
use crate::scene::{MaterialOverride, Object, Scene, Submesh};

#[derive(Default)]
pub struct Meshes {
    /// By the scene's mesh, and the material.
    meshes: HashMap<(usize, String), usize>,
    /// Some material needs the extension.
    pub has_unlit: bool,
    images: HashMap<usize, usize>,
    /// By their list and their JSON.
    entries: HashMap<(&'static str, String), usize>,
}

impl Meshes {
    /// The index of the piece's mesh, which has triangles. One that a bone carries is put in that bone's space.
    pub fn add(&mut self, out: &mut Container, scene: &Scene, object: &Object, piece: &Submesh) -> usize {
        let (texture, finish) = (object.texture.or(piece.texture), object.finish.or(piece.finish));
        let key =
            (piece.mesh, format!("{texture:?} {:?} {:?} {:?}", finish.unlit, finish.opacity, finish.smooth));
        if let Some(&known) = self.meshes.get(&key) {
            return known;
        }
        let (mesh, body) = (&scene.assets.meshes[piece.mesh], &object.body);
        let to_node = piece
            .carrier
            .map_or(DAffine3::IDENTITY, |joint| body.joints[piece.joints.start + joint].inverse_bind);
        let (corners, mut indices) = mesh.split_corners();
        if to_node.matrix3.determinant() < 0.0 {
            indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        let uvs: Vec<_> = corners.iter().map(|corner| [corner.uv.x, 1.0 - corner.uv.y]).collect();
        let linear = |channel: f32| linear_from_srgb(channel.into()).min(1.0) as f32;
        let colours: Vec<_> = corners.iter().map(|corner| corner.colour.map(linear).to_array()).collect();
        let each = || corners.iter().map(|corner| corner.vertex);
        let position =
            |vertex| to_node.transform_point3(mesh.unmorphed().at(vertex).as_dvec3()).as_vec3().to_array();
        // Without normals, a viewer lights each triangle by its own, as rigreel does.
        let mut attributes =
            json!({"POSITION": out.floats(&Vec::from_iter(each().map(position)), Usage::Vertices)});
        if uvs.iter().any(|&uv| uv != [0.0, 1.0]) || texture.is_some() {
            attributes["TEXCOORD_0"] = out.floats(&uvs, Usage::Vertices).into();
        }
        if finish.smooth == Some(true) {
            let turn = to_node.matrix3.inverse().transpose();
            let normal = |vertex: usize| {
                (turn * mesh.normals[vertex].as_dvec3()).normalize_or(glam::DVec3::Y).as_vec3().to_array()
            };
            attributes["NORMAL"] = out.floats(&Vec::from_iter(each().map(normal)), Usage::Vertices).into();
        }
        let mut factor = colours[0];
        if colours.iter().any(|&colour| colour != factor) {
            (attributes["COLOR_0"], factor) = (out.floats(&colours, Usage::Vertices).into(), [1.0; 3]);
        }
        if piece.carrier.is_none() && !object.bones().is_empty() {
            let skin = mesh.skinned_vertices(mesh.unmorphed()).map(|(_, pulls)| {
                let (mut joints, mut weights) = ([0; 4], [0.0; 4]);
                pulls.enumerate().for_each(|(slot, (joint, weight))| {
                    (joints[slot], weights[slot]) = (joint as u16, weight)
                });
                (joints, weights)
            });
            let skin: Vec<_> = skin.collect();
            attributes["JOINTS_0"] = out.joints(&Vec::from_iter(each().map(|vertex| skin[vertex].0))).into();
            attributes["WEIGHTS_0"] =
                out.floats(&Vec::from_iter(each().map(|vertex| skin[vertex].1)), Usage::Vertices).into();
        }

        let material = self.material(out, scene, mesh, (texture, finish), factor);
        let primitive =
            json!({"attributes": attributes, "indices": out.indices(&indices), "material": material});
        let mut entry =
            json!({"name": piece.name.as_ref().unwrap_or(&object.name), "primitives": [primitive]});
        if !mesh.morphs.is_empty() {
            let targets = mesh.morphs.iter().map(|morph| {
                let mut offsets = vec![[0.0; 3]; mesh.vertex_count()];
                for &(vertex, offset) in &morph.offsets {
                    offsets[vertex as usize] = to_node.transform_vector3(offset.as_dvec3()).as_vec3().to_array();
                }
                json!({"POSITION": out.floats(&Vec::from_iter(each().map(|vertex| offsets[vertex])), Usage::Vertices)})
            });
            entry["primitives"][0]["targets"] = targets.collect();
            let named = || mesh.morphs.iter().map(|morph| &body.morphs[morph.target]);
            entry["weights"] = named().map(|&(_, weight)| weight).collect();
            entry["extras"] =
                json!({"targetNames": Value::from_iter(named().map(|(name, _)| name.as_str()))});
        }
        *self.meshes.entry(key).or_insert(out.push("meshes", entry))
    }

    fn material(
        &mut self,
        out: &mut Container,
        scene: &Scene,
        mesh: &Mesh,
        (texture, finish): (Option<usize>, MaterialOverride),
        [r, g, b]: [f32; 3],
    ) -> usize {
        let mut material = json!({"pbrMetallicRoughness": {"baseColorFactor": [r, g, b, finish.opacity.unwrap_or(1.0)], "metallicFactor": 0}, "doubleSided": mesh.double_sided});
        if let Some(index) = texture {
            let image = *self.images.entry(index).or_insert_with(|| {
                let view = out.view(scene.assets.textures[index].picture().to_png(), Usage::Other);
                out.push("images", json!({"bufferView": view, "mimeType": "image/png"}))
            });
            let filter = if scene.style.filter == Filter::Nearest { 9728 } else { 9729 };
            let [s, t] = mesh.wrap.map(|wrap| match wrap {
                Wrap::Clamp => 33071,
                Wrap::Repeat => 10497,
                Wrap::Mirror => 33648,
            });
            let sampler = self.once(
                out,
                "samplers",
                json!({"magFilter": filter, "minFilter": filter, "wrapS": s, "wrapT": t}),
            );
            let texture = self.once(out, "textures", json!({"source": image, "sampler": sampler}));
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": texture});
            if scene.assets.textures[index].has_holes {
                material["alphaMode"] = "MASK".into();
            }
        }
        if finish.opacity.is_some_and(|opacity| opacity < 1.0) {
            material["alphaMode"] = "BLEND".into();
        }
        if finish.unlit == Some(true) {
            (material["extensions"], self.has_unlit) = (json!({"KHR_materials_unlit": {}}), true);
        }
        self.once(out, "materials", material)
    }

    fn once(&mut self, out: &mut Container, list: &'static str, entry: Value) -> usize {
        *self.entries.entry((list, entry.to_string())).or_insert_with(|| out.push(list, entry))
    }
}
