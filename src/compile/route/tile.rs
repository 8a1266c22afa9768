//! Finds the floors in a square of cells, and how near each is to a wall, a ledge or a step.
//!
//! Distances spread from each floor to those that can be stepped to, so the stairs ahead are no wall, and nor is a wall on
//! another storey. Floors under furniture and inside walls are kept, with no clearance, to explain why a way is blocked.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2, Vec3Swizzles};

use super::limits::Limits;
use super::raster::{Piece, Pieces, rasterise};
use super::terrain::Terrain;
use crate::base::ids::ObjectId;

/// The side of a tile, in cells.
pub const SIDE: i32 = 32;
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::NEG_Y, IVec2::X, IVec2::Y];
/// An edge that is lower than this share of the highest step, such as a rug's, is not noticed.
const LEAST_STEP: f64 = 0.12;

/// One storey of one cell.
#[derive(Clone, Copy)]
pub struct Floor {
    pub height: f32,
    /// From the cell's centre to the nearest wall or ledge, along X and Z. It is infinite if none is near.
    pub to_edge: Vec2,
    /// From 0 on even ground to 1 at the highest step.
    pub roughness: f32,
    /// The number of the nearest wall's object, or `u32::MAX`. An `Option<ObjectId>` would double the size of a tile.
    obstacle: u32,
}

impl Floor {
    /// `None` if the nearest edge is a ledge.
    pub fn obstacle(&self) -> Option<ObjectId> {
        (self.obstacle != u32::MAX).then_some(ObjectId(self.obstacle as usize))
    }
}

pub struct Tile {
    /// Each cell's, from the highest down.
    floors: Vec<Floor>,
    /// Where each cell's floors start, and where the last cell's end.
    starts: Vec<u32>,
}

impl Tile {
    /// `level` is the height of an endless floor.
    pub fn new(terrain: &Terrain, limits: &Limits, level: Option<f64>, first_cell: IVec2) -> Self {
        let border = (limits.wanted_clearance / limits.cell).ceil() as i32 + 1;
        let side = SIDE + 2 * border;
        let origin = (first_cell - border).as_dvec2() * limits.cell;
        let triangles = terrain.triangles_in(origin - limits.cell, origin + f64::from(side) * limits.cell);
        let pieces = rasterise(&triangles, origin, limits.cell, side as usize);
        let field = Heightfield::new(limits, side, pieces, level);

        let mut edges: Vec<_> = field.spots.iter().map(|spot| field.edge_beside(spot)).collect();
        let mut steps: Vec<_> = (field.spots.iter().zip(&edges))
            .map(|(spot, edge)| if edge.is_none() { field.step_beside(spot) } else { None })
            .collect();
        let roughness = |step: &Step, centre: DVec2| {
            let nearness = 1.0 - step.area.offset_from(centre).length() / limits.wanted_clearance;
            step.share * step.share * nearness
        };
        field.spread(&mut edges, |edge, centre| -edge.area.offset_from(centre).length_squared());
        field.spread(&mut steps, roughness);

        let mut tile = Self { floors: Vec::new(), starts: vec![0] };
        for cell in cells_of(SIDE) {
            let centre = field.centre(cell + border);
            tile.floors.extend(field.spots_in(cell + border).map(|spot| Floor {
                height: field.spots[spot].height as f32,
                to_edge: edges[spot].map_or(Vec2::INFINITY, |edge| edge.area.offset_from(centre).as_vec2()),
                roughness: steps[spot].map_or(0.0, |step| roughness(&step, centre).max(0.0) as f32),
                obstacle: edges[spot].and_then(|edge| edge.object).map_or(u32::MAX, |object| object.0 as u32),
            }));
            tile.starts.push(tile.floors.len() as u32);
        }
        tile.floors.shrink_to_fit();
        tile
    }

    /// From the highest down. `cell` is counted from the tile's first.
    pub fn floors(&self, cell: IVec2) -> &[Floor] {
        let index = (cell.y * SIDE + cell.x) as usize;
        &self.floors[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.floors[..]) + size_of_val(&self.starts[..])
    }
}

fn cells_of(side: i32) -> impl Iterator<Item = IVec2> {
    (0..side).flat_map(move |z| (0..side).map(move |x| IVec2::new(x, z)))
}

/// Along X and Z.
#[derive(Clone, Copy)]
struct Rectangle {
    min: DVec2,
    max: DVec2,
}

impl Rectangle {
    fn of(piece: &Piece) -> Self {
        Self { min: piece.bounds.min.xz(), max: piece.bounds.max.xz() }
    }

    fn offset_from(self, point: DVec2) -> DVec2 {
        point.max(self.min).min(self.max) - point
    }
}

/// A piece of a wall, or a ledge.
#[derive(Clone, Copy)]
struct Edge {
    area: Rectangle,
    object: Option<ObjectId>,
}

/// A piece of a face that is low enough to step over.
#[derive(Clone, Copy)]
struct Step {
    area: Rectangle,
    /// Its height, as a share of the highest easy step's, and at most 1.
    share: f64,
}

/// A floor, while its tile is built.
struct Spot {
    cell: IVec2,
    height: f64,
    /// The spot that a step to each of `SIDES` comes to.
    neighbours: [Option<u32>; 4],
}

/// A tile with a border, which is wide enough to hold all that the tile's floors are near.
struct Heightfield<'a> {
    limits: &'a Limits,
    side: i32,
    pieces: Vec<Pieces>,
    spots: Vec<Spot>,
    starts: Vec<usize>,
}

impl<'a> Heightfield<'a> {
    fn new(limits: &'a Limits, side: i32, pieces: Vec<Pieces>, level: Option<f64>) -> Self {
        let (mut spots, mut starts, mut heights) = (Vec::new(), vec![0], Vec::new());
        for (cell, pieces) in cells_of(side).zip(&pieces) {
            heights.extend(pieces.iter().filter_map(|piece| piece.floor).chain(level));
            heights.sort_by(|a: &f64, b: &f64| b.total_cmp(a));
            heights.dedup_by(|lower, higher| *higher - *lower <= limits.climb);
            spots.extend(heights.drain(..).map(|height| Spot { cell, height, neighbours: [None; 4] }));
            starts.push(spots.len());
        }
        let mut field = Self { limits, side, pieces, spots, starts };
        for index in 0..field.spots.len() {
            let Spot { cell, height, .. } = field.spots[index];
            let is_in_reach = |other: &usize| (field.spots[*other].height - height).abs() <= limits.climb;
            let neighbours =
                SIDES.map(|way| field.spots_in(cell + way).find(is_in_reach).map(|other| other as u32));
            field.spots[index].neighbours = neighbours;
        }
        field
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.min_element() >= 0 && cell.max_element() < self.side)
            .then(|| (cell.y * self.side + cell.x) as usize)
    }

    fn centre(&self, cell: IVec2) -> DVec2 {
        cell.as_dvec2() * self.limits.cell
    }

    fn spots_in(&self, cell: IVec2) -> Range<usize> {
        self.index(cell).map_or(0..0, |index| self.starts[index]..self.starts[index + 1])
    }

    fn pieces_in(&self, cell: IVec2) -> &[Piece] {
        self.index(cell).map_or(&[][..], |index| &self.pieces[index][..])
    }

    /// The nearest wall or ledge in a spot's cell and those beside it.
    fn edge_beside(&self, spot: &Spot) -> Option<Edge> {
        let centre = self.centre(spot.cell);
        let (knee, head) = (spot.height + self.limits.climb, spot.height + self.limits.headroom);
        let nearer = |a: Option<Edge>, b: Edge| {
            let distance = |edge: &Edge| edge.area.offset_from(centre).length_squared();
            a.filter(|a| distance(a) <= distance(&b)).or(Some(b))
        };
        let wall_in = |cell: IVec2| {
            let is_wall =
                |piece: &&Piece| piece.is_obstacle && piece.bounds.max.y > knee && piece.bounds.min.y < head;
            let walls = self.pieces_in(cell).iter().filter(is_wall);
            walls
                .map(|piece| Edge { area: Rectangle::of(piece), object: Some(piece.object) })
                .fold(None, nearer)
        };
        let own = wall_in(spot.cell);
        let mut nearest = own;
        for (way, neighbour) in SIDES.into_iter().zip(spot.neighbours) {
            if let Some(wall) = wall_in(spot.cell + way) {
                nearest = nearer(nearest, wall);
            } else if neighbour.is_none() && own.is_none() && self.index(spot.cell + way).is_some() {
                // The floor ends somewhere in this cell.
                nearest =
                    nearer(nearest, Edge { area: Rectangle { min: centre, max: centre }, object: None });
            }
        }
        nearest
    }

    /// The highest step up in a spot's cell and those beside it.
    fn step_beside(&self, spot: &Spot) -> Option<Step> {
        let mut highest: Option<Step> = None;
        for way in [IVec2::ZERO, IVec2::NEG_X, IVec2::NEG_Y, IVec2::X, IVec2::Y] {
            for piece in self.pieces_in(spot.cell + way).iter().filter(|piece| piece.floor.is_none()) {
                let rise = piece.bounds.max.y - spot.height;
                let share = (rise / self.limits.easy_climb).min(1.0);
                if rise <= self.limits.climb && share > highest.map_or(LEAST_STEP, |step| step.share) {
                    highest = Some(Step { area: Rectangle::of(piece), share });
                }
            }
        }
        highest
    }

    /// Gives each spot the source that scores most at its centre, in sweeps to and fro (Danielsson, "Euclidean Distance
    /// Mapping", 1980).
    fn spread<T: Copy>(&self, sources: &mut [Option<T>], score: impl Fn(&T, DVec2) -> f64) {
        if sources.iter().all(Option::is_none) {
            return;
        }
        let sweep = (0..self.spots.len()).chain((0..self.spots.len()).rev());
        for index in sweep.clone().chain(sweep) {
            let centre = self.centre(self.spots[index].cell);
            let mut best = sources[index].map_or(f64::NEG_INFINITY, |own| score(&own, centre));
            for neighbour in self.spots[index].neighbours.into_iter().flatten() {
                let Some(source) = sources[neighbour as usize] else { continue };
                let scored = score(&source, centre);
                if scored > best {
                    best = scored;
                    sources[index] = Some(source);
                }
            }
        }
    }
}
