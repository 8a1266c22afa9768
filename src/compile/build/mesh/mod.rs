//! Binds a model to a skeleton, and cuts it into the pieces that are drawn.

pub mod faces;
pub mod subdivide;
pub mod submesh;
pub mod triangulate;
pub mod weights;

use glam::{DAffine3, DVec3};
use submesh::{SubmeshBuilder, WeightedModel};

use super::skeleton::Rig;
use crate::anim::Influences;
use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::base::math::Bounds;
use crate::compile::load::cache::FileCache;
use crate::document::{Bind, Mesh, Model, Texture};
use crate::draw;
use crate::json::Located;
use crate::rigging::heat;
use crate::scene::{Body, Joint};

/// All that decides a body, beside its model and its skeleton.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Options {
    /// The actor has a texture of its own.
    pub textured: bool,
    pub bind: Option<Bind>,
    /// The indices of the meshes that are left out.
    pub hidden: Vec<usize>,
    /// The actor asks for smooth shading.
    pub smooth: bool,
    /// If large faces are to be split, the bits of the scale that the model is drawn at.
    pub split_at_scale: Option<u64>,
}

pub struct Builder<'a> {
    pub model: &'a Model,
    pub rig: &'a Rig,
    /// The skeleton that the model came with, if `rig` is another. Its skin then only says where the vertices rest.
    pub replaced: Option<&'a Rig>,
    pub options: &'a Options,
    pub cache: &'a mut FileCache,
    pub report: &'a mut Report,
}

impl<'a> Builder<'a> {
    /// The pieces' meshes are appended to `out`.
    pub fn build(mut self, out: &mut Vec<draw::Mesh>) -> Body {
        let (model, count) = (self.model, self.model.vertices.len());
        let mut drafts = self.drafts();
        let written_for = self.replaced.unwrap_or(self.rig);
        let is_rebound = self.replaced.is_some() || self.options.bind.is_some();
        let needs_weights = !is_rebound || drafts.iter().any(|draft| !draft.inverse_binds.is_empty());
        let mut given =
            if needs_weights { written_for.given_weights(model, self.report) } else { vec![None; count] };
        for draft in &drafts {
            draft.bone.inspect(|&bone| {
                draft.sources.iter().for_each(|&vertex| given[vertex as usize] = Some(Influences::only(bone)))
            });
        }
        let mut at_rest = model.vertices.clone();
        drafts.iter().for_each(|draft| draft.settle(model, written_for, &given, &mut at_rest));

        if is_rebound {
            let is_written = self.options.bind.is_none();
            given = if is_written { self.rig.given_weights(model, self.report) } else { vec![None; count] };
            for draft in &mut drafts {
                // A sword stays in its hand, but the hands of another skeleton are not known.
                draft.bone = draft.bone.filter(|_| self.replaced.is_none());
                if draft.bone.is_none() {
                    draft.inverse_binds.clear();
                }
            }
        }
        let influences = self.bind(given, &at_rest, &drafts);

        let bones = 0..self.rig.skeleton.bones().len();
        let mut joints: Vec<_> =
            bones.map(|bone| Joint { bone, inverse_bind: self.rig.skeleton.inverse_rest(bone) }).collect();
        joints.extend(joints.is_empty().then_some(Joint { bone: 0, inverse_bind: DAffine3::IDENTITY }));
        let point = |&vertex: &u32| at_rest[vertex as usize].as_vec3().as_dvec3();
        let used = drafts.iter().flat_map(|draft| draft.parts.triangles.as_flattened()).map(point);
        let taken = || drafts.iter().flat_map(|draft| &draft.sources);
        let rest_bounds = Bounds::around(used).or_else(|| Bounds::around(taken().map(point)));
        let heaviest =
            |vertex: &u32| Some(influences[*vertex as usize].pairs().max_by(|a, b| a.1.total_cmp(&b.1))?.0);
        let skin = taken()
            .filter(|_| !self.rig.skeleton.bones().is_empty())
            .filter_map(|vertex| Some((point(vertex), heaviest(vertex)?)))
            .collect();

        let mut morphs = vec![Vec::new(); if model.morphs.is_empty() { 0 } else { count }];
        for (target, morph) in model.morphs.iter().enumerate() {
            morph
                .offsets
                .iter()
                .for_each(|&(vertex, offset)| morphs[vertex as usize].push((target, offset.as_vec3())));
        }
        let bound = WeightedModel {
            model,
            at_rest: &at_rest,
            influences: &influences,
            morphs: &morphs,
            shared_joints: joints.len(),
            longest_edge: self
                .options
                .split_at_scale
                .filter(|_| model.strokes.is_none())
                .map(|bits| subdivide::longest_edge(model, f64::from_bits(bits))),
        };
        let mut slots = vec![0; count];
        let pieces =
            drafts.into_iter().map(|draft| bound.piece(draft, &mut slots, &mut joints, out)).collect();
        let morphs = model.morphs.iter().map(|morph| (morph.name.clone(), morph.weight)).collect();
        let weights =
            self.rig.weights().filter(|_| self.options.bind.is_none()).map(|weights| weights.place.clone());
        Body {
            pieces,
            joints,
            morphs,
            mesh_names: mesh_names(model),
            rest_bounds,
            skin,
            weights,
            strokes: model.strokes.clone(),
        }
    }

    fn drafts(&mut self) -> Vec<SubmeshBuilder<'a>> {
        let (model, options) = (self.model, self.options);
        let mut is_used = vec![false; model.vertices.len()];
        model
            .meshes
            .iter()
            .flat_map(|mesh| &mesh.corners)
            .for_each(|&vertex| is_used[vertex as usize] = true);
        let shown =
            model.meshes.iter().enumerate().filter(|(index, _)| options.hidden.binary_search(index).is_err());
        let mut drafts: Vec<_> = shown.map(|(_, mesh)| self.draft(mesh)).collect();
        for (index, draft) in drafts.iter_mut().enumerate() {
            if model.meshes.len() == 1 {
                draft.sources = (0..is_used.len() as u32).collect();
                continue;
            }
            // Vertices without faces are still posed.
            let unused = (0..if index == 0 { is_used.len() as u32 } else { 0 })
                .filter(|&vertex| !is_used[vertex as usize]);
            draft.sources = draft.mesh.corners.iter().copied().chain(unused).collect();
            draft.sources.sort_unstable();
            draft.sources.dedup();
        }
        drafts
    }

    fn draft(&mut self, mesh: &'a Mesh) -> SubmeshBuilder<'a> {
        let FileCache { textures, store, .. } = &mut *self.cache;
        let texture = mesh
            .texture
            .as_ref()
            .filter(|_| !self.options.textured)
            .and_then(|own| textures.load(own, store, self.report));
        let texture =
            texture.map(|index| mesh.alpha_cutoff.map_or(index, |cutoff| textures.cut_at(index, cutoff)));
        if let Some(Texture::Named(name)) =
            mesh.texture.as_ref().filter(|_| mesh.corner_uvs.len() < mesh.corners.len())
        {
            let finding = Finding::warning(
                Code::NoUvs,
                "a mesh has a texture but no UVs, so one texel colours all of it",
            );
            self.report.add(finding.help("give the model `uvs`, or the mesh `faceUvs`"), &name.place);
        }
        let mut parts =
            faces::triangulate(self.model, mesh, self.options.textured || texture.is_some(), self.report);
        parts.needs_normals = self.options.smooth || mesh.finish.smooth == Some(true);
        let bone = mesh.bone.as_ref().and_then(|name| self.bone(name));
        let inverse_binds =
            mesh.inverse_binds.iter().filter_map(|(name, bind)| Some((self.bone(name)?, *bind))).collect();
        SubmeshBuilder { mesh, texture, parts, sources: Vec::new(), bone, inverse_binds }
    }

    fn bone(&mut self, name: &Located<String>) -> Option<usize> {
        let rig = self.replaced.unwrap_or(self.rig);
        let bone = rig.names.exact(&name.value);
        // Without bones, as on a prop, the model stays as it is written.
        if bone.is_none() && !rig.skeleton.bones().is_empty() {
            let message = format!(
                "a mesh or part names {}, which is not a bone, so that is ignored",
                quoted(&name.value)
            );
            self.report.add(
                Finding::warning(Code::UnknownBone, message).suggest(nearest(&name.value, rig.bone_names())),
                &name.place,
            );
        }
        bone
    }

    fn bind(
        &self,
        mut given: Vec<Option<Influences>>,
        at_rest: &[DVec3],
        drafts: &[SubmeshBuilder],
    ) -> Vec<Influences> {
        let shapes = self.rig.bindable();
        if shapes.is_empty() {
            return vec![Influences::RIGID; at_rest.len()];
        }
        if self.options.bind == Some(Bind::Heat) {
            let skinned = drafts.iter().filter(|draft| draft.bone.is_none());
            let triangles: Vec<_> = skinned.flat_map(|draft| &draft.parts.triangles).copied().collect();
            given = heat::bind(at_rest, &triangles, &shapes).into_iter().map(Some).collect();
        }
        for (draft, bone) in drafts.iter().filter_map(|draft| Some((draft, draft.bone?))) {
            draft.sources.iter().for_each(|&vertex| given[vertex as usize] = Some(Influences::only(bone)));
        }
        weights::or_nearest(&given, at_rest, &shapes)
    }
}

/// Each once, in order.
fn mesh_names(model: &Model) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    model
        .meshes
        .iter()
        .filter_map(|mesh| mesh.name.as_ref())
        .filter(|&name| seen.insert(name))
        .cloned()
        .collect()
}

/// The indices of the meshes with these names, in order.
pub fn hidden(model: &Model, hide: &[Located<String>], report: &mut Report) -> Vec<usize> {
    let is_called = |mesh: &Mesh, name: &Located<String>| mesh.name.as_ref() == Some(&name.value);
    for name in hide.iter().filter(|name| !model.meshes.iter().any(|mesh| is_called(mesh, name))) {
        let known = mesh_names(model);
        let known = || known.iter().map(String::as_str);
        let others = if known().next().is_none() {
            "it has no named meshes".to_owned()
        } else {
            format!("its meshes are {}", listed(known()))
        };
        let finding = Finding::warning(
            Code::UnknownMesh,
            format!("the model has no mesh {} to hide: {others}", quoted(&name.value)),
        );
        report.add(finding.suggest(nearest(&name.value, known())), &name.place);
    }
    (0..model.meshes.len())
        .filter(|&index| hide.iter().any(|name| is_called(&model.meshes[index], name)))
        .collect()
}
