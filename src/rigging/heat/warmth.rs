//! Which bones warm each point of a surface.
//!
//! Models are often many loose pieces, so each piece is judged by itself. Only its own faces hide a bone from it, so
//! armour sees the limb that it covers. It is cool toward bones that lie inside other pieces, so a box of a head is
//! not pulled by the arms beneath it. And a piece around no bone, such as an eye, goes with the piece that it is nearest.

use rayon::prelude::*;

use super::surface::Surface;
use crate::base::triangle_tree::TriangleTree;
use crate::rigging::BoneShape;

/// Bones this much farther than the nearest share a point with it.
pub const TIE: f64 = 1.0001;
/// How strongly a bone holds the surface, against the spreading. The paper's 1 is softer than artists paint.
const GRIP: f64 = 10.0;
/// A speck is held at least this firmly in all. It stays nearly rigid, and solving it takes far fewer steps.
const LEAST_GRIP: f64 = 0.1;
/// A bone that lies in another piece counts as this many times as far.
const STRANGER: f64 = 4.0;
/// Only this many of the nearest bones are tried for a line of sight.
const CANDIDATES: usize = 8;

#[derive(Clone, Default)]
pub struct Warmth {
    /// Indices into the shapes, which share it evenly. Empty if it sees none.
    pub bones: Vec<usize>,
    /// The grip over the square of their distance.
    pub rate: f64,
}

/// One entry for each of the surface's points. Some point of each piece is warmed.
pub fn of(surface: &Surface, shapes: &[BoneShape]) -> Vec<Warmth> {
    let pieces = surface.pieces();
    let trees: Vec<_> =
        pieces.iter().map(|piece| TriangleTree::new(&surface.points, piece.triangles.clone())).collect();
    let inside = |tree: &TriangleTree| -> Vec<usize> {
        let samples = |shape: &BoneShape| {
            shape
                .ways
                .iter()
                .any(|&way| [0.3, 0.5, 0.7].iter().any(|&share| tree.surrounds(shape.head + way * share)))
        };
        (0..shapes.len()).filter(|&bone| samples(&shapes[bone])).collect()
    };
    let inside: Vec<_> = trees.par_iter().map(inside).collect();
    let mut is_housed = vec![false; shapes.len()];
    inside.iter().flatten().for_each(|&bone| is_housed[bone] = true);

    let mut all = vec![Warmth::default(); surface.points.len()];
    for ((piece, tree), own) in pieces.iter().zip(&trees).zip(&inside) {
        let outward = if piece.is_inside_out(&surface.points) { -1.0 } else { 1.0 };
        let warm = |point: usize, tree: Option<&TriangleTree>| {
            let start = surface.points[point];
            let remoteness = |(bone, shape): (usize, &BoneShape)| {
                let (way, is_stranger) =
                    (shape.way_from(start), is_housed[bone] && !own.is_empty() && !own.contains(&bone));
                // From 1 for a bone straight under the surface, to 3 for one out in front of it.
                let facing = 2.0 + outward * way.normalize_or_zero().dot(surface.normals[point]);
                (way.length() * facing * if is_stranger { STRANGER } else { 1.0 }, bone, way)
            };
            let mut bones: Vec<_> = shapes.iter().enumerate().map(remoteness).collect();
            bones.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut seen = bones
                .iter()
                .take(CANDIDATES)
                .filter(|(.., way)| !tree.is_some_and(|tree| tree.blocks(start, *way)));
            let Some(&(least, nearest, _)) = seen.next() else { return Warmth::default() };
            let tied = seen.take_while(|other| other.0 <= TIE * least).map(|other| other.1);
            let distance = least.max(1e-4 * surface.size);
            Warmth { bones: [nearest].into_iter().chain(tied).collect(), rate: GRIP / (distance * distance) }
        };
        let past = |tree| {
            Vec::from_par_iter(piece.points.par_iter().with_min_len(256).map(|&point| warm(point, tree)))
        };
        let seen = Some(past(Some(tree))).filter(|seen| seen.iter().any(|warmth| !warmth.bones.is_empty()));
        piece
            .points
            .iter()
            .zip(seen.unwrap_or_else(|| past(None)))
            .for_each(|(&point, warmth)| all[point] = warmth);
    }

    let with_bones = |has: bool| {
        pieces.iter().zip(&inside).filter(move |(_, own)| own.is_empty() != has).map(|(piece, _)| piece)
    };
    let hosts = with_bones(true)
        .flat_map(|piece| &piece.triangles)
        .filter(|corners| !all[corners[0]].bones.is_empty());
    let hosts = TriangleTree::new(&surface.points, hosts.copied().collect());
    for &point in with_bones(false).flat_map(|piece| &piece.points) {
        let host = hosts
            .nearest_corner(surface.points[point])
            .filter(|_| all[point].bones.iter().all(|&bone| is_housed[bone]));
        if let Some(warmth) = host.map(|host| all[host].clone()).filter(|warmth| !warmth.bones.is_empty()) {
            all[point] = warmth;
        }
    }
    for piece in &pieces {
        let grip: f64 = piece.points.iter().map(|&point| all[point].rate * surface.areas[point]).sum();
        piece.points.iter().for_each(|&point| all[point].rate *= (LEAST_GRIP / grip).max(1.0));
    }
    all
}
