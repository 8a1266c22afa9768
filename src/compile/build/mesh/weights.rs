//! Ties a model's vertices to a skeleton's bones: by the weights that were written, or automatically.

use glam::DVec3;
use rayon::prelude::*;

use crate::anim::{Influences, MAX_INFLUENCES};
use crate::base::diagnostic::{Code, Finding, Report, Speller, counted, quoted};
use crate::base::ids::{BoneId, ti_vec};
use crate::compile::build::skeleton::Rig;
use crate::document::{Model, Weights};
use crate::json::Located;
use crate::rigging::{BoneShape, NearestBones, is_added_bone};

/// Below this many distances to measure, starting threads costs more than it saves.
const PARALLEL_BINDING: usize = 200_000;

/// Each vertex's entry in `given`, or the two nearest bones where it has none.
pub fn or_nearest(
    given: &[Option<Influences<BoneId>>],
    vertices: &[DVec3],
    shapes: &[BoneShape],
) -> Vec<Influences<BoneId>> {
    let bind = |(given, &vertex): (&Option<Influences<BoneId>>, _)| {
        given.unwrap_or_else(|| NearestBones(shapes).bind(vertex))
    };
    if given.iter().filter(|given| given.is_none()).count() * shapes.len() < PARALLEL_BINDING {
        given.iter().zip(vertices).map(bind).collect()
    } else {
        given.par_iter().zip(vertices).map(bind).collect()
    }
}

impl Rig {
    /// The skeleton's `weights`, with an entry for each of the model's vertices.
    pub fn written_weights(&self, model: &Model, report: &mut Report) -> Vec<Option<Influences<BoneId>>> {
        let count = model.vertices.len() - model.part_vertices;
        let mut given =
            self.weights().map_or(Vec::new(), |weights| self.resolve_weights(weights, count, report));
        given.resize(model.vertices.len(), None);
        given
    }

    pub fn weights(&self) -> Option<&Located<Weights>> {
        self.written.as_ref()?.weights.as_ref()
    }

    /// The bones that automatic binding may use. An imported rig's controls and markers never had weights, and get none.
    pub fn bindable_bones(&self) -> Vec<BoneShape> {
        let mut weighted = ti_vec![false; self.skeleton.bones().len()];
        if self.is_imported()
            && let Some(weights) = self.weights()
        {
            let Weights { names, pairs, .. } = &weights.value;
            let bones: Vec<_> = names.iter().map(|name| self.names.find(&name.value).only()).collect();
            for bone in pairs.iter().filter_map(|&(name, _)| bones[name]) {
                weighted[bone] = true;
            }
        }
        let bones = self.skeleton.bones();
        let is_of_body = |bone: BoneId| !self.is_imported() || !is_added_bone(&bones[bone].name);
        let takes_all = !bones.keys().any(|bone| weighted[bone] && is_of_body(bone));
        BoneShape::all(&self.skeleton, |bone| is_of_body(bone) && (takes_all || weighted[bone]))
    }

    fn resolve_weights(
        &self,
        written: &Located<Weights>,
        count: usize,
        report: &mut Report,
    ) -> Vec<Option<Influences<BoneId>>> {
        let Weights { names, pairs, ends } = &written.value;
        if ends.len() != count {
            let entries = counted(ends.len(), "entry", "entries");
            let vertices = counted(count, "vertex", "vertices");
            let result = if ends.len() > count {
                "the extra ones are ignored"
            } else {
                "the rest are bound automatically"
            };
            let finding = Finding::warning(Code::WrongCount, format!("has {entries} for {vertices}"));
            report.add_for_field(
                finding.help(format!("give one for each vertex, in order; {result}")),
                &written.place,
            );
        }
        let mut speller = Speller::new(self.bone_names());
        let bones: Vec<_> = names.iter().map(|name| self.weighted_bone(name, &mut speller, report)).collect();

        let mut influences = Vec::with_capacity(count);
        let mut crowded = Vec::new();
        let mut known = Vec::new();
        let mut start = 0;
        for (vertex, &end) in ends.iter().take(count).enumerate() {
            known.clear();
            known.extend(pairs[start..end].iter().filter_map(|&(name, weight)| Some((bones[name]?, weight))));
            start = end;
            influences.push(Influences::new(&mut known));
            if known.len() > MAX_INFLUENCES {
                crowded.push(vertex);
            }
        }
        if let Some(first) = crowded.first() {
            let vertices = counted(crowded.len(), "vertex", "vertices");
            let message = format!("gives more than four bones to {vertices}, starting with vertex {first}");
            let finding = Finding::warning(Code::TooManyWeights, message)
                .help("only the four largest weights are used");
            report.add_for_field(finding, &written.place);
        }
        influences
    }

    fn weighted_bone(
        &self,
        name: &Located<String>,
        speller: &mut Speller,
        report: &mut Report,
    ) -> Option<BoneId> {
        let bone = self.names.find(&name.value).only();
        if bone.is_none() {
            let message = format!(
                "the weights name {}, which is not a bone, so those are ignored",
                quoted(&name.value)
            );
            let finding = Finding::warning(Code::UnknownBone, message)
                .help("a vertex that is left without weights is bound automatically")
                .suggest(speller.nearest(&name.value, None));
            report.add(self.names.explain(&name.value, "bones", finding), &name.place);
        }
        bone
    }
}
