//! What `rig` writes out: one model file, rigged, at its height, and without its hidden meshes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::Loader;
use super::build::auto_rig::{self, AutoRigRequest, RiggedModel};
use super::build::mesh::{self, BodyOptions};
use super::build::skeleton::Rig;
use super::build::triangle_limit::TriangleTally;
use super::load::cache::{Content, FileCache};
use crate::anim::Rest;
use crate::base::diagnostic::{Code, Diagnostics, Finding, Report, Severity, counted};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::math::Bounds;
use crate::document::{Asset, AutoSkeleton, Bone, Model, Skeleton, Weights};
use crate::json::Place;

/// Says how [`Loader::rig`] rigs a model.
///
/// ```no_run
/// use rigreel::{Loader, RigOptions};
///
/// let options = RigOptions::new().height(1.8).hide("Sword").joint("forearm_l", [0.45, 1.4, 0.0]);
/// Loader::new().rig("man.obj", "man.glb", &options)?;
/// # Ok::<(), rigreel::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RigOptions {
    height: Option<f64>,
    hide: Vec<String>,
    joints: Vec<(String, [f64; 3])>,
}

impl RigOptions {
    /// Options that keep the model's size and all its meshes, and leave every joint to be found.
    pub fn new() -> Self {
        Self::default()
    }

    /// Scales the rigged model to this height, in metres, and stands it on y = 0.
    pub fn height(self, metres: f64) -> Self {
        Self { height: Some(metres), ..self }
    }

    /// Leaves out the meshes of this name. Each call adds a name.
    pub fn hide(mut self, mesh: impl Into<String>) -> Self {
        self.hide.push(mesh.into());
        self
    }

    /// Fixes the point that a bone turns about, in the model's own space. Its twin is mirrored unless it is given too.
    pub fn joint(mut self, bone: impl Into<String>, point: [f64; 3]) -> Self {
        self.joints.push((bone.into(), point));
        self
    }

    fn check(&self) -> Result<()> {
        if let Some(height) = self.height
            && !(height > 0.0 && height <= limits::NUMBER)
        {
            return Err(Error::usage(format!("the height is {height}, but must be above 0 and at most 1e9")));
        }
        if self.joints.iter().flat_map(|(_, point)| point).all(|number| number.abs() <= limits::NUMBER) {
            Ok(())
        } else {
            Err(Error::usage("a joint must be three finite numbers within ±1e9"))
        }
    }
}

pub struct RiggedFile {
    pub asset: Asset,
    /// The model's file, and those that it names.
    pub files: Vec<PathBuf>,
    pub diagnostics: Diagnostics,
}

impl Loader {
    pub(crate) fn load_rigged(&self, path: &Path, options: &RigOptions) -> Result<RiggedFile> {
        options.check()?;
        let is_strict = self.overrides()?.strict;
        let mut cache = self.empty_cache()?;
        let mut report = Report::default();
        let asset = rig(path, options, &mut cache, &mut report);
        let diagnostics = report.finish();
        let has_any = |severity| diagnostics.count(severity) > 0;
        let has_failed = has_any(Severity::Error) || is_strict && has_any(Severity::Warning);
        match asset {
            Some(asset) if !has_failed => {
                let mut files = cache.store.sought();
                files.retain(|path| cache.store.is_file(path));
                Ok(RiggedFile { asset, files, diagnostics })
            }
            _ => Err(Error::input(diagnostics)),
        }
    }
}

/// `None` if the report says why.
fn rig(path: &Path, options: &RigOptions, cache: &mut FileCache, report: &mut Report) -> Option<Asset> {
    let place = Place::File(path.into());
    let content = cache.open(path, &path, report)?;
    let model: Arc<Model> = cache.document_in(&content, &place.of(path.display().to_string()), report)?;
    if !TriangleTally::default().admit(model.triangle_count(), &path, report) {
        return None;
    }
    let model = model.with_parts_built();
    let own_skeleton = if let Content::Asset(asset) = &content { asset.skeleton.clone() } else { None };
    let own_rig = own_skeleton.map(|skeleton| Arc::new(Rig::new(skeleton, report)));

    let hide: Vec<_> = options.hide.iter().map(|name| place.of(name.clone())).collect();
    let hidden_meshes = mesh::hidden_meshes(&model, &hide, &[], report);
    // Only to report those that cannot be read.
    let shown = BodyOptions { hidden_meshes: hidden_meshes.clone(), ..BodyOptions::default() };
    mesh::load_textures(&model, &shown, cache, report);

    let joints = options.joints.iter().map(|(name, point)| (place.of(name.clone()), DVec3::from(*point)));
    let auto = AutoSkeleton { joints: joints.collect(), ..AutoSkeleton::new(place.clone()) };
    let result =
        AutoRigRequest::new(&auto, &model, own_rig.as_ref(), hidden_meshes.clone(), report).run(report);
    auto_rig::report_result(&result, &auto, "the model", report);
    let rigged = result.ok()?;
    if let Content::Asset(asset) = &content
        && let Some(finding) = left_out(asset)
    {
        report.add(finding, &path);
    }
    finished(&rigged, &hidden_meshes, options.height)
}

/// `None` if the file has no bones or clips to lose.
fn left_out(asset: &Asset) -> Option<Finding> {
    let bone_count = asset.skeleton.as_ref().map_or(0, |skeleton| skeleton.bones.len());
    let counts = [(bone_count, "bone", "bones"), (asset.clips.len(), "clip", "clips")];
    let lost: Vec<_> = counts
        .into_iter()
        .filter(|kind| kind.0 > 0)
        .map(|(count, one, many)| counted(count, one, many))
        .collect();
    if lost.is_empty() {
        return None;
    }
    let finding =
        Finding::note(Code::LeftOut, format!("the output leaves out the model's own {}", lost.join(" and ")));
    Some(if asset.clips.is_empty() {
        finding
    } else {
        finding.help("a scene can still play those clips on the rigged model, as `FILE#CLIP`")
    })
}

fn finished(rigged: &RiggedModel, hidden_meshes: &[usize], height: Option<f64>) -> Option<Asset> {
    let mut model = Model::clone(&rigged.model);
    let kept = drop_meshes(&mut model, hidden_meshes);
    let Bounds { min, max } = Bounds::around(model.vertices.iter().copied())?;
    let fit = height.map_or(DAffine3::IDENTITY, |height| {
        DAffine3::from_scale(DVec3::splat(height / (max.y - min.y)))
            * DAffine3::from_translation(DVec3::NEG_Y * min.y)
    });
    auto_rig::transform(&mut model, fit);

    let bone = |bone: &Bone| Bone {
        name: bone.name.clone(),
        parent: bone.parent.clone(),
        rest: if let Rest::Head(head) = bone.rest {
            Rest::Head(fit.transform_point3(head))
        } else {
            bone.rest
        },
        tail: bone.tail.map(|tail| fit.transform_point3(tail)),
    };
    let weights = rigged.skeleton.weights.as_ref()?;
    let skeleton = Skeleton {
        bones: rigged.skeleton.bones.iter().map(bone).collect(),
        weights: Some(weights.place.of(weights_of(&kept, &weights.value))),
        ..Skeleton::default()
    };
    Some(Asset {
        model: model.into(),
        skeleton: Some(skeleton.into()),
        clips: Vec::new(),
        is_stick_figure: false,
    })
}

/// Also drops each vertex that is then in no face. Gives the old numbers of those that stay, in rising order.
fn drop_meshes(model: &mut Model, hidden_meshes: &[usize]) -> Vec<u32> {
    for &mesh in hidden_meshes.iter().rev() {
        model.meshes.remove(mesh);
    }
    let mut kept: Vec<_> = model.meshes.iter().flat_map(|mesh| &mesh.corners).copied().collect();
    kept.sort_unstable();
    kept.dedup();
    let new_number = |vertex: u32| Some(kept.binary_search(&vertex).ok()? as u32);
    for mesh in &mut model.meshes {
        mesh.corners = mesh.corners.iter().filter_map(|&vertex| new_number(vertex)).collect();
    }
    for morph in &mut model.morphs {
        morph.offsets = morph
            .offsets
            .iter()
            .filter_map(|&(vertex, offset)| Some((new_number(vertex)?, offset)))
            .collect();
    }
    model.vertices = kept.iter().map(|&vertex| model.vertices[vertex as usize]).collect();
    model.vertex_colours =
        kept.iter().filter_map(|&vertex| model.vertex_colours.get(vertex as usize).copied()).collect();
    kept
}

fn weights_of(vertices: &[u32], all: &Weights) -> Weights {
    let mut weights = Weights { names: all.names.clone(), ..Weights::default() };
    for vertex in vertices.iter().map(|&vertex| vertex as usize) {
        let start = vertex.checked_sub(1).map_or(0, |before| all.ends[before]);
        weights.pairs.extend_from_slice(&all.pairs[start..all.ends[vertex]]);
        weights.ends.push(weights.pairs.len());
    }
    weights
}
