//! Bone heat for a whole humanoid, which may have its arms against its trunk, and wear and hold things.
//!
//! The heat spreads as it does for any mesh, but its sources are chosen with more care. `warming` finds the bone that
//! warms each point of an island with bones in it, and `strays` undoes its small mistakes. `loose_pieces` ties the other
//! islands to those, and `borders` widens the blend wherever two bones would pull neighbouring points far apart.

mod borders;
mod loose_pieces;
mod strays;
mod warming;

use glam::DVec3;

use self::loose_pieces::LoosePiece;
use super::diffusion::MIN_WEIGHT;
use super::surface::Surface;
use super::{sources, weights_by_point};
use crate::anim::{Influences, MAX_INFLUENCES, Skeleton};
use crate::base::ids::BoneId;
use crate::base::triangle_tree::TriangleTree;
use crate::rigging::BoneShape;

/// The solver's tolerance. Wide blends converge more slowly than narrow ones.
const TOLERANCE: f64 = 1e-4;

/// A skeleton in which every bone has a shape, so that a shape's index is its bone's.
struct Figure<'a> {
    skeleton: &'a Skeleton,
    shapes: Vec<BoneShape>,
    head: BoneId,
    /// The first bone of each arm, and of each leg.
    arms: [BoneId; 2],
    legs: [BoneId; 2],
}

impl<'a> Figure<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let named = |name: &str| {
            skeleton.bones().position(|bone| bone.name == name).expect("it has the built-in figure's bones")
        };
        Self {
            skeleton,
            shapes: BoneShape::all(skeleton, |_| true),
            head: named("head"),
            arms: ["arm_l", "arm_r"].map(named),
            legs: ["thigh_l", "thigh_r"].map(named),
        }
    }

    /// Whether a point that this shape warms is on the skull, which does not bend.
    fn is_skull(&self, shape: usize, position: DVec3) -> bool {
        BoneId(shape) == self.head && position.y > self.skeleton.head(self.head).y
    }

    /// The index of the arm that the shape is part of.
    fn arm_of(&self, shape: usize) -> Option<usize> {
        self.arms.iter().position(|&arm| self.skeleton.is_under(BoneId(shape), arm))
    }

    fn share_a_joint(&self, a: usize, b: usize) -> bool {
        let is_parent = |parent, child| self.skeleton.parent(BoneId(child)) == Some(BoneId(parent));
        is_parent(a, b) || is_parent(b, a)
    }
}

/// One entry for each of `vertices`. `skeleton` has the built-in figure's bones, and its leaves have tails.
pub fn bind_figure(
    vertices: &[DVec3],
    triangles: &[[u32; 3]],
    skeleton: &Skeleton,
) -> Vec<Influences<BoneId>> {
    let figure = Figure::new(skeleton);
    let surface = Surface::new(vertices, triangles);
    let mut islands = surface.islands();
    islands.retain(|island| !island.triangles.is_empty());
    let (mut sources, has_bones) = warming::find(&surface, &islands, &figure);
    strays::clear(&surface, &islands, &figure, &mut sources);
    let pieces = LoosePiece::all(&surface, &islands, &has_bones, &sources, &figure);
    for piece in &pieces {
        piece.copy_sources(&mut sources);
    }
    borders::soften(&surface, &figure, &mut sources);
    sources::warm_specks(&surface, &islands, &mut sources);

    let mut by_point = weights_by_point(&surface, &sources, &figure.shapes, TOLERANCE);
    for piece in &pieces {
        piece.copy_weights_if_rigid(&mut by_point);
    }
    let influences: Vec<_> = by_point.iter_mut().map(heaviest).collect();
    or_nearest_point(&surface, &influences)
}

/// The weights of each vertex. Heat misses a point whose faces have no area, which goes with the nearest other point.
fn or_nearest_point(surface: &Surface, by_point: &[Option<Influences<BoneId>>]) -> Vec<Influences<BoneId>> {
    let weighted = (0..by_point.len()).filter(|&point| by_point[point].is_some());
    let tree = point_tree(surface, weighted);
    let of_point = |&point: &usize| {
        by_point[point].or_else(|| by_point[tree.nearest_corner(surface.positions[point])?])
    };
    surface.vertex_points.iter().map(|point| of_point(point).unwrap_or(Influences::RIGID)).collect()
}

/// A tree in which to find the nearest of these points.
fn point_tree(surface: &Surface, points: impl Iterator<Item = usize>) -> TriangleTree<'_> {
    TriangleTree::new(&surface.positions, points.map(|point| [point; 3]).collect())
}

/// The greatest weight that was dropped is taken off the others, so that none jumps where a bone comes or goes.
fn heaviest(pairs: &mut Vec<(BoneId, f64)>) -> Option<Influences<BoneId>> {
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let dropped = pairs.get(MAX_INFLUENCES).map_or(MIN_WEIGHT, |&(_, weight)| weight);
    pairs.retain_mut(|(_, weight)| {
        *weight -= dropped;
        *weight > 0.0
    });
    Influences::new(pairs)
}
