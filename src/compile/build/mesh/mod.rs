//! Binds a model to a skeleton, and cuts it into the submeshes that are drawn.

mod faces;
mod flipbooks;
mod hidden;
mod subdivide;
mod submesh;
mod triangulate;
mod weights;

use std::collections::HashSet;

use glam::{DAffine3, DVec3, Vec3};

pub use self::faces::triangulate;
pub use self::flipbooks::{find_mesh, flipbook, flipbooks};
pub use self::hidden::hidden_meshes;
pub use self::subdivide::count_after_split;
use self::submesh::{SubmeshBuilder, WeightedModel};
use super::skeleton::Rig;
use crate::anim::{Influences, SkinPoint};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::{BoneId, MeshId, TextureId};
use crate::base::math::Bounds;
use crate::compile::load::cache::FileCache;
use crate::document::{Bind, Model, Texture};
use crate::draw;
use crate::json::Located;
use crate::rigging::bind_by_heat;
use crate::scene::{Body, Joint};

/// All that decides a body, beside its model and its skeleton.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BodyOptions {
    /// The object has a texture that replaces those of the meshes.
    pub has_object_texture: bool,
    pub bind: Option<Bind>,
    /// The skeleton and its weights were made for the model by `auto`.
    pub is_auto_rigged: bool,
    /// The indices of the meshes that are left out, in rising order.
    pub hidden_meshes: Vec<usize>,
    /// The object asks for smooth shading.
    pub smooth: bool,
    /// If large faces are to be split, the bits of the scale that the model is drawn at.
    pub subdivision_scale: Option<u64>,
}

impl BodyOptions {
    /// Their indices in the model.
    fn shown_meshes(&self, model: &Model) -> impl Iterator<Item = usize> {
        (0..model.meshes.len()).filter(|index| self.hidden_meshes.binary_search(index).is_err())
    }
}

/// The texture of each mesh that is shown.
pub fn load_textures(
    model: &Model,
    options: &BodyOptions,
    cache: &mut FileCache,
    report: &mut Report,
) -> Vec<Option<TextureId>> {
    let load = |index: usize| {
        let mesh = &model.meshes[index];
        if options.has_object_texture {
            return None;
        }
        let texture = cache.texture(mesh.texture.as_ref()?, report)?;
        Some(mesh.alpha_cutoff.map_or(texture, |cutoff| cache.textures.with_alpha_cutoff(texture, cutoff)))
    };
    options.shown_meshes(model).map(load).collect()
}

pub struct BodyBuilder<'a> {
    pub model: &'a Model,
    pub rig: &'a Rig,
    /// The skeleton that the model came with, if `rig` is another. Its skin then only says where the vertices rest.
    pub replaced_rig: Option<&'a Rig>,
    pub options: &'a BodyOptions,
    /// From [`load_textures`].
    pub textures: &'a [Option<TextureId>],
    pub report: &'a mut Report,
}

impl<'a> BodyBuilder<'a> {
    /// Also gives the submeshes' meshes, which are to be the scene's from `first_mesh` on.
    pub fn build(mut self, first_mesh: MeshId) -> (Body, Vec<draw::Mesh>) {
        let model = self.model;
        let mut builders = self.submesh_builders();
        let mut weights = self.original_weights(&builders);
        let mut at_rest = model.vertices.clone();
        for builder in &builders {
            builder.move_to_rest(model, self.original_rig(), &weights, &mut at_rest);
        }
        if self.is_rebound() {
            weights = self.unbind(&mut builders);
        }
        let influences = self.bind(weights, &at_rest, &builders);

        // Rounded as they are drawn.
        let point = |vertex: &u32| at_rest[*vertex as usize].as_vec3().as_dvec3();
        let in_faces = builders.iter().flat_map(|builder| builder.source.triangles.as_flattened());
        let shown = || builders.iter().flat_map(|builder| &builder.model_vertices);
        let rest_bounds = Bounds::around(in_faces.map(point)).or_else(|| Bounds::around(shown().map(point)));
        let skin_point = |vertex: &u32| -> Option<SkinPoint> {
            let (heaviest, _) = influences[*vertex as usize].heaviest()?;
            Some((point(vertex), heaviest))
        };
        let skin: Vec<_> = if self.rig.skeleton.bones().is_empty() {
            Vec::new()
        } else {
            shown().filter_map(skin_point).collect()
        };
        let skin_weights = shown().take(skin.len()).map(|&vertex| influences[vertex as usize]).collect();

        let mut joints = self.rest_joints();
        let weighted = WeightedModel {
            model,
            at_rest: &at_rest,
            influences: &influences,
            morphs: &morphs_by_vertex(model),
            rest_joint_count: joints.len(),
            longest_edge: self.longest_edge(&at_rest),
        };
        let mut scratch = vec![0; model.vertices.len()];
        let (submeshes, meshes) = builders
            .into_iter()
            .zip((first_mesh.0..).map(MeshId))
            .map(|(builder, mesh)| weighted.submesh(builder, mesh, &mut scratch, &mut joints))
            .unzip();
        let is_auto_bound = self.options.is_auto_rigged && self.options.bind.is_none();
        let written_weights =
            if self.options.bind.is_some() || is_auto_bound { None } else { self.rig.weights() };
        let aliases =
            model.morphs.iter().zip(0..).filter_map(|(morph, index)| Some((morph.alias.clone()?, index)));
        let body = Body {
            submeshes,
            joints,
            morphs: model.morphs.iter().map(|morph| (morph.name.clone(), morph.weight)).collect(),
            morph_aliases: aliases.collect(),
            mesh_names: mesh_names(model),
            is_stick_figure: model.is_stick_figure(),
            rest_bounds,
            skin,
            skin_weights,
            weights_place: written_weights.map(|weights| weights.place.clone()),
            is_bound_by_heat: is_auto_bound || self.options.bind == Some(Bind::Heat),
            is_auto_rigged: self.options.is_auto_rigged,
            lines: model.lines.clone(),
        };
        (body, meshes)
    }

    /// The skeleton that the model's own weights and bone names are for.
    fn original_rig(&self) -> &'a Rig {
        self.replaced_rig.unwrap_or(self.rig)
    }

    /// Whether the model's own weights give way to others.
    fn is_rebound(&self) -> bool {
        self.replaced_rig.is_some() || self.options.bind.is_some()
    }

    fn submesh_builders(&mut self) -> Vec<SubmeshBuilder<'a>> {
        let model = self.model;
        let shown = self.options.shown_meshes(model).zip(self.textures);
        let mut builders: Vec<_> =
            shown.map(|(mesh, &texture)| self.submesh_builder(mesh, texture)).collect();
        let all_vertices = 0..model.vertices.len() as u32;
        if model.meshes.len() == 1 {
            for builder in &mut builders {
                builder.model_vertices = all_vertices.clone().collect();
            }
            return builders;
        }
        let mut is_in_a_face = vec![false; model.vertices.len()];
        for &vertex in model.meshes.iter().flat_map(|mesh| &mesh.corners) {
            is_in_a_face[vertex as usize] = true;
        }
        for (index, builder) in builders.iter_mut().enumerate() {
            builder.model_vertices = builder.mesh.corners.clone();
            // Vertices without faces are still posed, so the first submesh takes them.
            if index == 0 {
                builder
                    .model_vertices
                    .extend(all_vertices.clone().filter(|&vertex| !is_in_a_face[vertex as usize]));
            }
            builder.model_vertices.sort_unstable();
            builder.model_vertices.dedup();
        }
        builders
    }

    fn submesh_builder(&mut self, model_mesh: usize, texture: Option<TextureId>) -> SubmeshBuilder<'a> {
        let mesh = &self.model.meshes[model_mesh];
        if mesh.corner_uvs.len() < mesh.corners.len()
            && let Some(Texture::Named(name)) = &mesh.texture
        {
            let finding = Finding::warning(
                Code::NoUvs,
                "a mesh has a texture but no UVs, so one texel colours all of it",
            );
            self.report.add(finding.help("give the model `uvs`, or the mesh `faceUvs`"), &name.place);
        }
        let is_textured = self.options.has_object_texture || texture.is_some();
        let mut source = triangulate(self.model, mesh, is_textured, self.report);
        source.needs_normals = self.options.smooth || mesh.material.smooth == Some(true);
        let rigid_bone = mesh.bone.as_ref().and_then(|name| self.find_bone(name));
        let inverse_binds = mesh
            .inverse_binds
            .iter()
            .filter_map(|(name, bind)| Some((self.find_bone(name)?, *bind)))
            .collect();
        SubmeshBuilder {
            mesh,
            model_mesh,
            texture,
            source,
            model_vertices: Vec::new(),
            rigid_bone,
            inverse_binds,
        }
    }

    fn find_bone(&mut self, name: &Located<String>) -> Option<BoneId> {
        let rig = self.original_rig();
        let bone = rig.names.find(&name.value).only();
        // Without bones, as on a prop, the model stays as it is written.
        if bone.is_none() && !rig.skeleton.bones().is_empty() {
            let message = format!(
                "a mesh or part names {}, which is not a bone, so that is ignored",
                quoted(&name.value)
            );
            let finding =
                Finding::warning(Code::UnknownBone, message).correct(&name.value, || rig.bone_names());
            self.report.add(rig.names.explain(&name.value, "bones", finding), &name.place);
        }
        bone
    }

    /// Each vertex's weights on the original rig. A body that is rebound needs them only to undo a bind pose.
    fn original_weights(&mut self, builders: &[SubmeshBuilder]) -> Vec<Option<Influences<BoneId>>> {
        let has_bind_pose = builders.iter().any(|builder| !builder.inverse_binds.is_empty());
        let mut weights = if !self.is_rebound() || has_bind_pose {
            self.original_rig().written_weights(self.model, self.report)
        } else {
            vec![None; self.model.vertices.len()]
        };
        weight_rigid_submeshes(builders, &mut weights);
        weights
    }

    /// Forgets how the model was bound, and gives the weights that the new skeleton has for it.
    fn unbind(&mut self, builders: &mut [SubmeshBuilder]) -> Vec<Option<Influences<BoneId>>> {
        for builder in builders {
            // A sword stays in its hand, but the hands of another skeleton are not known.
            if self.replaced_rig.is_some() {
                builder.rigid_bone = None;
            }
            if builder.rigid_bone.is_none() {
                builder.inverse_binds.clear();
            }
        }
        if self.options.bind.is_some() {
            return vec![None; self.model.vertices.len()];
        }
        self.rig.written_weights(self.model, self.report)
    }

    /// Gives weights to the vertices that have none.
    fn bind(
        &self,
        mut weights: Vec<Option<Influences<BoneId>>>,
        at_rest: &[DVec3],
        builders: &[SubmeshBuilder],
    ) -> Vec<Influences<BoneId>> {
        let bones = self.rig.bindable_bones();
        if bones.is_empty() {
            // Any bones are those that an importer added, and they keep their meshes.
            weight_rigid_submeshes(builders, &mut weights);
            return weights.into_iter().map(|weights| weights.unwrap_or(Influences::RIGID)).collect();
        }
        if self.options.bind == Some(Bind::Heat) {
            let skinned = builders.iter().filter(|builder| builder.rigid_bone.is_none());
            let triangles: Vec<_> = skinned.flat_map(|builder| &builder.source.triangles).copied().collect();
            weights = bind_by_heat(at_rest, &triangles, &bones).into_iter().map(Some).collect();
        }
        weight_rigid_submeshes(builders, &mut weights);
        weights::or_nearest(&weights, at_rest, &bones)
    }

    /// A joint for each bone, or one that never moves if there are none.
    fn rest_joints(&self) -> Vec<Joint> {
        let skeleton = &self.rig.skeleton;
        if skeleton.bones().is_empty() {
            return vec![Joint { bone: BoneId(0), inverse_bind: DAffine3::IDENTITY }];
        }
        skeleton
            .bones()
            .keys()
            .map(|bone| Joint { bone, inverse_bind: skeleton.inverse_rest_matrix(bone) })
            .collect()
    }

    /// `None` if no face is to be split.
    fn longest_edge(&self, at_rest: &[DVec3]) -> Option<f32> {
        if self.model.lines.is_some() {
            return None;
        }
        Some(subdivide::longest_edge(self.model, at_rest, f64::from_bits(self.options.subdivision_scale?)))
    }
}

/// A mesh that names a bone follows that bone alone, whatever the weights say.
fn weight_rigid_submeshes(builders: &[SubmeshBuilder], weights: &mut [Option<Influences<BoneId>>]) {
    for builder in builders {
        let Some(bone) = builder.rigid_bone else { continue };
        for &vertex in &builder.model_vertices {
            weights[vertex as usize] = Some(Influences::only(bone));
        }
    }
}

/// For each vertex, the morph targets that move it and by how much. Empty if the model has none.
fn morphs_by_vertex(model: &Model) -> Vec<Vec<(usize, Vec3)>> {
    if model.morphs.is_empty() {
        return Vec::new();
    }
    let mut by_vertex = vec![Vec::new(); model.vertices.len()];
    for (target, morph) in model.morphs.iter().enumerate() {
        for &(vertex, offset) in &morph.offsets {
            by_vertex[vertex as usize].push((target, offset.as_vec3()));
        }
    }
    by_vertex
}

/// Each name once, in the model's order.
fn mesh_names(model: &Model) -> Vec<String> {
    let mut seen = HashSet::new();
    model
        .meshes
        .iter()
        .filter_map(|mesh| mesh.name.as_ref())
        .filter(|&name| seen.insert(name))
        .cloned()
        .collect()
}
