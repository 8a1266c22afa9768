//! Finds where the built-in figure's bones go in a bare humanoid mesh.
//!
//! The mesh is drawn once along X and once along Z, into small maps of its thickness and depth. They do not show whether
//! it is open, in pieces or overlaps itself, and the work that follows does not depend on its size. Thickness shows the
//! groove where two limbs touch, which an outline hides. A figure is fitted to each view, and the better one is kept.
//!
//! In *view space*, the figure is one unit tall and stands on y = 0, x runs across it and z is depth. Every length in
//! this module is therefore a share of its height. Which way along z it faces is decided last.

mod arm;
mod arm_search;
mod depth_map;
mod extent;
mod figure;
mod fixed;
mod grid;
mod half;
mod legs;
mod neck;
mod verdict;

use glam::{DAffine3, DMat3, DVec3};

use depth_map::DepthMap;
use extent::Extent;
use figure::Figure;
pub use fixed::fitted_bone_names;
use fixed::{FixedJoints, LIMBS, TRUNK};
use grid::{best, ramp};
use half::Half;
use legs::Legs;
pub use verdict::NotFound;

/// What a view scores for the length over which two legs are apart in it. Full symmetry scores 1.
const PARTING_SCORE: [(f64, f64); 2] = [(0.0, 0.0), (0.15, 0.3)];
/// A view that scores this much less than the other is a side, and is not searched for arms, which takes most of the time.
const CLEAR_LEAD: f64 = 0.3;
/// A figure whose midline is this near to an axis was modelled around that axis, and its twins are mirrored across it.
const CENTRED: f64 = 0.02;

/// One bone of the built-in figure, in the mesh's own space.
#[derive(Clone, Debug)]
pub struct FittedJoint {
    pub name: &'static str,
    pub parent: Option<&'static str>,
    pub head: DVec3,
    /// Only the head, the hands and the toes have one.
    pub tail: Option<DVec3>,
}

#[derive(Clone, Debug)]
pub struct FittedHumanoid {
    /// One of ±X and ±Z.
    pub facing: DVec3,
    /// In the order of the built-in figure's bones.
    pub joints: Vec<FittedJoint>,
}

/// Y is up. `fixed` names the joints whose places are known, in the mesh's space. They are returned as they are given,
/// with their twins mirrored unless those are given too, and guide the others.
/// A fixed hand, foot or head also stands in for arms, legs or a head that cannot be found.
pub fn fit_humanoid(
    vertices: &[DVec3],
    triangles: &[[u32; 3]],
    fixed: &[(&str, DVec3)],
) -> Result<FittedHumanoid, NotFound> {
    let corners = triangles.iter().map(|triangle| triangle.map(|corner| vertices[corner as usize]));
    let (extent, body) = Extent::of_body(corners.collect()).ok_or(NotFound::Trunk)?;
    let mut views = [DVec3::Z, DVec3::X].map(|axis| View::new(axis, &extent, &body, fixed));
    views.sort_by(|a, b| b.score.total_cmp(&a.score));
    let contenders = views.iter().filter(|view| view.score >= views[0].score - CLEAR_LEAD);
    let figures = contenders.map(|view| (view, Figure::fit(&view.halves, &view.legs, &view.fixed)));
    let (view, figure) = best(figures, |(view, figure)| view.score + figure.evidence.of_a_front_view())
        .ok_or(NotFound::Trunk)?;
    verdict::check(&figure.evidence, &extent, &view.fixed)?;
    Ok(view.humanoid(&figure))
}

/// The mesh as it is seen along one axis.
struct View {
    axis: DVec3,
    to_mesh: DAffine3,
    halves: [Half; 2],
    legs: Legs,
    /// The fixed joints and their twins, in the mesh's space.
    given: Vec<(&'static str, DVec3)>,
    fixed: FixedJoints,
    /// How much it looks like a front or a back before the arms are searched for.
    score: f64,
}

impl View {
    fn new(axis: DVec3, extent: &Extent, body: &[[DVec3; 3]], fixed: &[(&str, DVec3)]) -> Self {
        let turn = DMat3::from_cols(DVec3::Y.cross(axis), DVec3::Y, axis);
        let to_view = |point: DVec3| turn.transpose() * (point - extent.base) / extent.size.y;
        let map = DepthMap::draw(body.iter().map(|triangle| triangle.map(to_view)));
        let named: Vec<_> = fixed.iter().map(|&(name, point)| (name, to_view(point))).collect();
        let midline = map.midline(fixed::middle_of_twins(&named));
        let to_mesh = DAffine3::from_mat3_translation(turn * extent.size.y, extent.base)
            * DAffine3::from_translation(DVec3::X * midline.x());
        let middle = to_mesh.translation.dot(turn.x_axis);
        let middle = if middle.abs() < CENTRED * extent.size.y { 0.0 } else { middle };
        let given = fixed::with_twins(fixed, turn.x_axis, middle);
        let named: Vec<_> = given.iter().map(|&(name, point)| (name, to_view(point))).collect();
        let (halves, fixed) = (map.halves(&midline), FixedJoints::new(&named, midline.x()));
        let legs = Legs::find(&halves);
        let score = midline.symmetry + ramp(legs.parting, PARTING_SCORE) + fixed.spread();
        Self { axis, to_mesh, halves, legs, given, fixed, score }
    }

    fn humanoid(&self, figure: &Figure) -> FittedHumanoid {
        let Figure { trunk, crown, limbs, forward, .. } = figure;
        let joint = |name: &'static str,
                     parent: Option<&'static str>,
                     head: DVec3,
                     tail: Option<DVec3>,
                     side: f64| {
            let place = |point: DVec3| self.to_mesh.transform_point3(point.with_x(point.x * side));
            let given = self.given.iter().find(|joint| joint.0 == name);
            FittedJoint {
                name,
                parent,
                head: given.map_or(place(head), |joint| joint.1),
                tail: tail.map(place),
            }
        };
        let mut joints: Vec<FittedJoint> = Vec::new();
        for ((name, &head), tail) in TRUNK.into_iter().zip(trunk).zip([None, None, None, None, Some(*crown)])
        {
            joints.push(joint(name, joints.last().map(|below| below.name), head, tail, 1.0));
        }
        for (names, side) in LIMBS.into_iter().zip([*forward, -forward]) {
            let limbs = &limbs[usize::from(side < 0.0)];
            let ([shoulder, elbow, wrist, fingertip], [hip, knee, ankle, ball, toe_tip]) =
                (limbs.arm, limbs.leg);
            let heads = [shoulder, elbow, wrist, hip, knee, ankle, ball];
            let tails = [None, None, Some(fingertip), None, None, None, Some(toe_tip)];
            let [hips, _, chest, ..] = TRUNK;
            let parents = [chest, names[0], names[1], hips, names[3], names[4], names[5]];
            for (((name, parent), head), tail) in names.into_iter().zip(parents).zip(heads).zip(tails) {
                joints.push(joint(name, Some(parent), head, tail, side));
            }
        }
        FittedHumanoid { facing: self.axis * *forward, joints }
    }
}
