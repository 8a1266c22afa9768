//! Checks a skeleton's hierarchy, and ties a model's vertices to its bones.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use crate::diagnostic::{Finding, Report, Speller, counted, listed, quoted};
use crate::format::document::{self, Placed, Weights};
use crate::math::Transform;
use crate::rig::{Bone, BoneNames, BoneShape, Influences, NearestBones, Skeleton, find_cycles};

/// Below this many distances to measure, starting threads costs more than it saves.
const PARALLEL_BINDING: usize = 200_000;

/// A skeleton and what compiling needs to know about it. The default has no bones.
#[derive(Default)]
pub struct Rig {
    pub skeleton: Option<Arc<Skeleton>>,
    pub names: BoneNames,
    pub shapes: Vec<BoneShape>,
    written: Option<Arc<document::Skeleton>>,
}

impl Rig {
    pub fn compile(written: Arc<document::Skeleton>, report: &mut Report) -> Self {
        let names = BoneNames::new(written.bones.iter().map(|bone| bone.name.value.as_str()));
        let parents = check_parents(&written.bones, &names, report);
        let with_parents = || written.bones.iter().zip(parents.iter().copied());
        let shapes =
            with_parents().map(|(bone, parent)| BoneShape { head: bone.head, tail: bone.tail, parent });
        let bones = with_parents().map(|(bone, parent)| Bone {
            name: bone.name.value.clone(),
            parent,
            rest: Transform::from_translation(
                bone.head - parent.map_or(DVec3::ZERO, |p| written.bones[p].head),
            ),
            inverse_bind: DAffine3::from_translation(-bone.head),
        });
        let skeleton = (!written.bones.is_empty()).then(|| Skeleton::new(bones.collect()).into());
        Self { skeleton, names, shapes: shapes.collect(), written: Some(written) }
    }

    pub fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.skeleton.iter().flat_map(|skeleton| skeleton.bones()).map(|bone| bone.name.as_str())
    }

    /// Each vertex's written weights, or automatic ones where there are none.
    pub fn bind(&self, vertices: &[DVec3], report: &mut Report) -> Vec<Influences> {
        let written = self.written.as_ref().and_then(|skeleton| skeleton.weights.as_ref());
        let given =
            written.map_or(Vec::new(), |weights| self.written_weights(weights, vertices.len(), report));
        if self.shapes.is_empty() {
            return vec![Influences::RIGID; vertices.len()];
        }
        let automatic = NearestBones::new(&self.shapes);
        let bind = |(i, &vertex)| given.get(i).copied().flatten().unwrap_or_else(|| automatic.bind(vertex));
        if (vertices.len() - given.iter().flatten().count()) * self.shapes.len() < PARALLEL_BINDING {
            vertices.iter().enumerate().map(bind).collect()
        } else {
            vertices.par_iter().enumerate().map(bind).collect()
        }
    }

    fn written_weights(
        &self,
        written: &Placed<Weights>,
        count: usize,
        report: &mut Report,
    ) -> Vec<Option<Influences>> {
        let Weights { names, pairs, ends } = &written.value;
        if ends.len() != count {
            let (entries, vertices) =
                (counted(ends.len(), "entry", "entries"), counted(count, "vertex", "vertices"));
            let result = if ends.len() > count {
                "the extra ones are ignored"
            } else {
                "the rest are bound automatically"
            };
            let finding = Finding::warning("wrong-count", format!("has {entries} for {vertices}"));
            report.add_about(
                finding.help(format!("give one for each vertex, in order; {result}")),
                &written.place,
            );
        }
        let mut speller = Speller::new(self.bone_names());
        let bones: Vec<_> = names.iter().map(|name| self.weighted_bone(name, &mut speller, report)).collect();

        let (mut start, mut crowded, mut known) = (0, Vec::new(), Vec::new());
        let influences = ends.iter().take(count).enumerate().map(|(vertex, &end)| {
            known.clear();
            known.extend(pairs[start..end].iter().filter_map(|&(name, weight)| Some((bones[name]?, weight))));
            start = end;
            let influences = Influences::new(&mut known);
            crowded.extend((known.len() > Influences::MOST).then_some(vertex));
            influences
        });
        let influences = influences.collect();
        if let Some(first) = crowded.first() {
            let vertices = counted(crowded.len(), "vertex", "vertices");
            let message = format!("gives more than four bones to {vertices}, starting with vertex {first}");
            let finding =
                Finding::warning("too-many-weights", message).help("only the four largest weights are used");
            report.add_about(finding, &written.place);
        }
        influences
    }

    fn weighted_bone(
        &self,
        name: &Placed<String>,
        speller: &mut Speller,
        report: &mut Report,
    ) -> Option<usize> {
        let bone = self.names.exact(&name.value);
        if bone.is_none() {
            let message = format!(
                "the weights name {}, which is not a bone, so those are ignored",
                quoted(&name.value)
            );
            let finding = Finding::warning("unknown-bone", message)
                .help("a vertex that is left without weights is bound automatically")
                .suggest(speller.nearest(&name.value, None));
            report.add(finding, &name.place);
        }
        bone
    }
}

/// Each bone's parent. Where that is unknown or would close a cycle, it is reported and the bone becomes a root.
fn check_parents(bones: &[document::Bone], names: &BoneNames, report: &mut Report) -> Vec<Option<usize>> {
    let name_of = |bone: usize| bones[bone].name.value.as_str();
    let (mut parents, mut speller) = (Vec::new(), Speller::new((0..bones.len()).map(name_of)));
    for (index, bone) in bones.iter().enumerate() {
        if let Some(first) = names.exact(name_of(index)).filter(|&first| first != index) {
            let message =
                format!("the bone name {} is taken already, by `bones[{first}]`", quoted(name_of(index)));
            report.add(
                Finding::error("repeated-bone", message).help("give each bone its own name"),
                &bone.name.place,
            );
        }
        let parent = bone.parent.as_ref().and_then(|parent| names.exact(&parent.value));
        if let (Some(written), None) = (&bone.parent, parent) {
            let message = format!(
                "the `parent` of {} is {}, which is not a bone",
                quoted(name_of(index)),
                quoted(&written.value)
            );

            let finding = Finding::error("unknown-parent", message)
                .help("name another bone of this skeleton, or write `null` for a root")
                .suggest(speller.nearest(&written.value, Some(name_of(index))));
            report.add(finding, &written.place);
        }
        parents.push(parent);
    }
    for cycle in find_cycles(&parents) {
        let message = format!(
            "the parents of these bones run in a cycle: {}",
            listed(cycle.iter().map(|&b| name_of(b)))
        );
        let first = &bones[cycle[0]];
        let place = &first.parent.as_ref().unwrap_or(&first.name).place;
        report.add(
            Finding::error("bone-cycle", message).help("make one of them a root with `\"parent\": null`"),
            place,
        );
        parents[cycle[0]] = None;
    }
    parents
}
