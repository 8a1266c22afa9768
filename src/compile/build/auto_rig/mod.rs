//! Rigs a bare mesh. The result is an ordinary model and skeleton, with weights, which are built as any others are.

mod joints;
mod refine;
mod rest_model;

use std::path::Path;
use std::sync::Arc;

use by_address::ByAddress;
use glam::{DAffine3, DMat3, DVec3};

use self::joints::WrittenJoints;
pub use self::rest_model::transform;
use super::mesh::triangulate;
use super::skeleton::Rig;
use crate::anim::Influences;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::ids::BoneId;
use crate::document::{AutoSkeleton, Mesh, Model, Skeleton, Weights};
use crate::json::Place;
use crate::rigging::{BoneNames, NotFound, bind_figure, fit_humanoid, fitted_bone_names};

/// All that decides how a model is rigged.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AutoRigRequest {
    model: ByAddress<Arc<Model>>,
    /// The skeleton that came with the model.
    own_rig: Option<ByAddress<Arc<Rig>>>,
    /// The indices of the meshes that are left out, in rising order.
    hidden_meshes: Vec<usize>,
    joints: WrittenJoints,
}

#[derive(Clone)]
pub struct RiggedModel {
    /// It faces +Z, and has the original's meshes in their order. Any new vertices come after the original's.
    pub model: Arc<Model>,
    pub skeleton: Arc<Skeleton>,
    /// The way that the original faced.
    pub facing: DVec3,
}

pub type AutoRigResult = Result<RiggedModel, NotFound>;

impl AutoRigRequest {
    pub fn new(
        auto: &AutoSkeleton,
        model: &Arc<Model>,
        own_rig: Option<&Arc<Rig>>,
        hidden_meshes: Vec<usize>,
        report: &mut Report,
    ) -> Self {
        Self {
            model: ByAddress(Arc::clone(model)),
            own_rig: own_rig.cloned().map(ByAddress),
            hidden_meshes,
            joints: WrittenJoints::new(&auto.joints, report),
        }
    }

    pub fn run(&self, report: &mut Report) -> AutoRigResult {
        let mut model = rest_model::new(&self.model, self.own_rig.as_ref().map(|rig| &***rig), report);
        let mut meshes = self.shown_meshes();
        let fitted =
            fit_humanoid(&model.vertices, &triangles(&model, &meshes, report), &self.joints.points())?;

        meshes.retain(|&mesh| !is_rigid(&model.meshes[mesh]));
        let unsplit = triangles(&model, &meshes, report);
        refine::run(&mut model, &meshes, &unsplit, report);
        let skin = triangles(&model, &meshes, report);

        let facing = fitted.facing;
        let to_front = DMat3::from_cols(DVec3::Y.cross(facing), DVec3::Y, facing).transpose();
        transform(&mut model, DAffine3::from_mat3(to_front));
        let place = model.place.clone().unwrap_or_else(|| Place::File(Path::new("").into()));
        let skeleton = || Skeleton { bones: joints::bones(&fitted, to_front, &place), ..Skeleton::default() };

        let rig = Rig::new(skeleton().into(), report);
        let influences = bind_figure(&model.vertices, &skin, &rig.skeleton);
        let weights = Some(place.of(weights(&influences, &rig, &place)));
        Ok(RiggedModel { model: model.into(), skeleton: Skeleton { weights, ..skeleton() }.into(), facing })
    }

    /// Lines and points are no surface to rig.
    fn shown_meshes(&self) -> Vec<usize> {
        let count = if self.model.lines.is_some() { 0 } else { self.model.meshes.len() };
        (0..count).filter(|mesh| self.hidden_meshes.binary_search(mesh).is_err()).collect()
    }
}

/// Whether it names the one bone that is to carry it.
fn is_rigid(mesh: &Mesh) -> bool {
    mesh.bone
        .as_ref()
        .is_some_and(|name| BoneNames::new(fitted_bone_names()).find(&name.value).only().is_some())
}

fn triangles(model: &Model, meshes: &[usize], report: &mut Report) -> Vec<[u32; 3]> {
    meshes.iter().flat_map(|&mesh| triangulate(model, &model.meshes[mesh], false, report).triangles).collect()
}

fn weights(influences: &[Influences<BoneId>], rig: &Rig, place: &Place) -> Weights {
    let names = rig.bone_names().map(|name| place.of(name.to_owned())).collect();
    let mut weights = Weights { names, ..Weights::default() };
    for vertex in influences {
        weights.pairs.extend(vertex.pairs().map(|(BoneId(bone), weight)| (bone, weight)));
        weights.ends.push(weights.pairs.len());
    }
    weights
}

/// Says what came of rigging, where `auto` asked for it. `subject` names the model, as in "the model of `hero`".
pub fn report_result(result: &AutoRigResult, auto: &AutoSkeleton, subject: &str, report: &mut Report) {
    let finding = match result {
        Ok(rigged) if auto.is_implied => {
            let turned = if rigged.facing == DVec3::Z { "" } else { ", and turned to face +Z" };
            let message = format!("{subject} has no bones, so it was rigged automatically{turned}");
            Finding::note(Code::AutoRig, message)
        }
        Ok(rigged) if rigged.facing == DVec3::Z => return,
        Ok(rigged) => {
            let message = format!("{subject} faced {}, and was turned to face +Z", axis_name(rigged.facing));
            Finding::note(Code::AutoRig, message)
        }
        Err(cause) => {
            let message = format!("{subject} cannot be rigged: {cause}");
            let new = if auto.is_implied { Finding::note } else { Finding::error };
            new(Code::CannotRig, message).help(
                "a model must be a humanoid that stands with Y up; `hide` any meshes that are not its body, \
                 give `head`, `hand_l` and `foot_l` in `joints`, or write a `skeleton` with `bones`",
            )
        }
    };
    report.add(finding, &auto.place);
}

fn axis_name(axis: DVec3) -> String {
    let sign = if axis.element_sum() < 0.0 { '-' } else { '+' };
    format!("{sign}{}", if axis.x == 0.0 { 'Z' } else { 'X' })
}
