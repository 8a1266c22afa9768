//! Ties the islands that have no bone inside them, such as eyes, hair and swords, to the skin that they touch.
//!
//! Only the points that touch count, so the tip of a sword does not follow the leg that it is nearest to.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::super::sources::HeatSource;
use super::super::surface::{Island, Surface};
use super::{Figure, point_tree};
use crate::base::ids::BoneId;
use crate::base::math::Bounds;

/// A point touches the skin if it is no further from it than the piece's nearest point is, plus this share of the
/// mesh's radius.
const TOUCH: f64 = 0.04;
/// A piece whose radius is under this share of the mesh's does not bend.
const SMALL: f64 = 0.1;
/// A piece that touches an arm with under this share of its area is held, and does not bend either.
const HELD: f64 = 0.5;
/// A held thing may be a chain of this many more pieces, such as a guard and a blade.
const MAX_LINKS: usize = 3;

pub struct LoosePiece<'a> {
    island: &'a Island,
    /// There is at least one.
    contacts: Vec<Contact>,
    /// How far it is from the skin, or from the piece that carries it.
    gap: f64,
    is_rigid: bool,
}

#[derive(Clone, Copy)]
struct Contact {
    point: usize,
    /// The nearest point of an island that has bones.
    host: usize,
    distance: f64,
    /// The index of the arm that the host is on.
    arm: Option<usize>,
}

impl<'a> LoosePiece<'a> {
    /// `has_bones` has an entry for each island.
    pub fn all(
        surface: &Surface,
        islands: &'a [Island],
        has_bones: &[bool],
        sources: &[HeatSource],
        figure: &Figure,
    ) -> Vec<Self> {
        let with_bones = |wanted| (0..islands.len()).filter(move |&island| has_bones[island] == wanted);
        let points = with_bones(true).flat_map(|island| &islands[island].points);
        let warm_points = points.filter(|&&point| !sources[point].shapes.is_empty());
        let hosts = point_tree(surface, warm_points.copied());
        let contact = |&point: &usize| {
            let host = hosts.nearest_corner(surface.positions[point])?;
            let distance = surface.positions[point].distance(surface.positions[host]);
            Some(Contact { point, host, distance, arm: figure.arm_of(sources[host].shapes[0]) })
        };
        let piece = |island: usize| {
            let island = &islands[island];
            Self::new(surface, island, island.points.iter().filter_map(contact).collect())
        };
        let mut pieces: Vec<_> =
            Vec::from_iter(with_bones(false)).into_par_iter().filter_map(piece).collect();
        for _ in 0..MAX_LINKS {
            join_to_held_pieces(surface, &mut pieces);
        }
        pieces
    }

    fn is_held(&self) -> bool {
        self.is_rigid && self.contacts[0].arm.is_some()
    }

    /// `contacts` has the host of each point, however far off.
    fn new(surface: &Surface, island: &'a Island, mut contacts: Vec<Contact>) -> Option<Self> {
        let least = contacts.iter().map(|contact| contact.distance).reduce(f64::min)?;
        let margin = TOUCH * surface.radius;
        contacts.retain(|contact| contact.distance < least + margin);

        // A piece goes with an arm or with the rest of the body, since the two may touch only in this pose.
        let area_on = |arm| -> f64 {
            contacts
                .iter()
                .filter(|contact| contact.arm == arm)
                .map(|contact| surface.areas[contact.point])
                .sum()
        };
        let areas = [Some(0), Some(1), None].map(|arm| (arm, area_on(arm)));
        let (arm, touching_area) = areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        contacts.retain(|contact| contact.arm == arm);

        let area: f64 = island.points.iter().map(|&point| surface.areas[point]).sum();
        let radius = Bounds::around(island.points.iter().map(|&point| surface.positions[point]))?.radius();
        let is_rigid = radius < SMALL * surface.radius || arm.is_some() && touching_area < HELD * area;
        Some(Self { island, contacts, gap: least, is_rigid })
    }

    /// A piece that bends is warmed as the skin under it is, and the heat spreads from there over the rest of it.
    pub fn copy_sources(&self, sources: &mut [HeatSource]) {
        if !self.is_rigid {
            for contact in &self.contacts {
                sources[contact.point] = sources[contact.host].clone();
            }
        }
    }

    /// Gives all of a piece that does not bend the mean weights of the skin that it touches.
    pub fn copy_weights_if_rigid(&self, by_point: &mut [Vec<(BoneId, f64)>]) {
        if !self.is_rigid {
            return;
        }
        let mut sums = BTreeMap::new();
        for &(bone, weight) in self.contacts.iter().flat_map(|contact| &by_point[contact.host]) {
            *sums.entry(bone).or_insert(0.0) += weight;
        }
        for &point in &self.island.points {
            by_point[point] = sums.clone().into_iter().collect();
        }
    }
}

/// A piece that is nearer to a held one than to the skin is held with it.
fn join_to_held_pieces(surface: &Surface, pieces: &mut [LoosePiece]) {
    let held = || pieces.iter().enumerate().filter(|(_, piece)| piece.is_held());
    let points =
        || held().flat_map(|(index, piece)| piece.island.points.iter().map(move |&point| (point, index)));
    let holders: HashMap<_, _> = points().collect();
    let tree = point_tree(surface, points().map(|(point, _)| point));
    let link = |&point: &usize| {
        let nearest = tree.nearest_corner(surface.positions[point])?;
        Some((surface.positions[nearest].distance(surface.positions[point]), holders[&nearest]))
    };
    for index in 0..pieces.len() {
        let piece = &pieces[index];
        if !piece.is_held()
            && let Some((gap, holder)) =
                piece.island.points.iter().filter_map(link).min_by(|a, b| a.0.total_cmp(&b.0))
            && gap < piece.gap
            && piece.gap > TOUCH * surface.radius
        {
            let contacts = pieces[holder].contacts.clone();
            pieces[index] = LoosePiece { island: piece.island, contacts, gap, is_rigid: true };
        }
    }
}
