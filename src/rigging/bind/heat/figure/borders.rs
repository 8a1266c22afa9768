//! Widens the blend between two bones where their skins meet far from the joints between them.
//!
//! Bones part by their angle times the distance from the joint. At an elbow that distance is the arm's radius, but at the
//! hem of a skirt it is the length of the legs, and a blend as narrow as an elbow's would tear there.

use std::collections::{BinaryHeap, VecDeque};

use glam::DVec3;

use super::super::sources::HeatSource;
use super::super::surface::Surface;
use super::Figure;
use crate::base::ids::BoneId;

/// The length over which heat falls by a factor of e at a border, as a share of the distance to the furthest joint
/// between its bones. An ordinary joint has about this already.
const WIDTH: f64 = 0.3;
/// The same where a forearm or a hand is joined to the body, since those swing much further than a leg does.
const JOINED_ARM_WIDTH: f64 = 1.0;
/// How much of that length is lost for each unit of distance from the border.
const NARROWING: f64 = 0.5;

/// Lowers the rates of the sources near each border.
pub fn soften(surface: &Surface, figure: &Figure, sources: &mut [HeatSource]) {
    let owners = owners(surface, sources);
    // The queue holds the bits of each width, since those of positive floats sort as the floats do.
    let mut queue = BinaryHeap::new();
    for (point, edges) in surface.edges.iter().enumerate() {
        for edge in edges {
            if let Some((own, other)) = owners[point].zip(owners[edge.to])
                && let Some(share) = width_share(figure, own, other)
            {
                let width = share * lever(figure, [own, other].map(BoneId), surface.positions[point]);
                queue.push((width.to_bits(), point));
            }
        }
    }
    let arm_at = |point: usize| figure.arm_of(owners[point]?);
    let mut is_done = vec![false; sources.len()];
    while let Some((bits, point)) = queue.pop() {
        if std::mem::replace(&mut is_done[point], true) {
            continue;
        }
        let width = f64::from_bits(bits);
        if !owners[point].is_some_and(|owner| figure.is_skull(owner, surface.positions[point])) {
            sources[point].rate = sources[point].rate.min(1.0 / (width * width));
        }
        for edge in
            surface.edges[point].iter().filter(|edge| !is_done[edge.to] && arm_at(edge.to) == arm_at(point))
        {
            let next = width - NARROWING * surface.positions[point].distance(surface.positions[edge.to]);
            if next > 0.0 {
                queue.push((next.to_bits(), edge.to));
            }
        }
    }
}

/// The width on the side of the shape `own`, where it borders `other`. Between an arm and the body, only the arm gives.
fn width_share(figure: &Figure, own: usize, other: usize) -> Option<f64> {
    match (figure.arm_of(own), figure.arm_of(other)) {
        _ if own == other => None,
        (None, Some(_)) => None,
        (Some(arm), None) if figure.arms[arm] != BoneId(own) => Some(JOINED_ARM_WIDTH),
        _ => Some(WIDTH),
    }
}

/// For each point, the shape that warms it, or else the one that warms the point that is fewest edges away.
fn owners(surface: &Surface, sources: &[HeatSource]) -> Vec<Option<usize>> {
    let mut owners: Vec<_> = sources.iter().map(|source| source.shapes.first().copied()).collect();
    let mut pending: VecDeque<_> = (0..owners.len()).filter(|&point| owners[point].is_some()).collect();
    while let Some(point) = pending.pop_front() {
        for edge in &surface.edges[point] {
            if owners[edge.to].is_none() {
                owners[edge.to] = owners[point];
                pending.push_back(edge.to);
            }
        }
    }
    owners
}

/// The distance from `position` to the furthest of the joints that turn one of the bones and not the other.
fn lever(figure: &Figure, [a, b]: [BoneId; 2], position: DVec3) -> f64 {
    let skeleton = figure.skeleton;
    let only_above =
        |own, other| skeleton.ancestors(own).filter(move |&bone| !skeleton.is_under(other, bone));
    only_above(a, b)
        .chain(only_above(b, a))
        .map(|bone| skeleton.head(bone).distance(position))
        .fold(0.0, f64::max)
}
