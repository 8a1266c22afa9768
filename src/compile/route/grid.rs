//! The floors for one size of body, in tiles that are built when they are first asked for.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::limits::Limits;
use super::terrain::Terrain;
use super::tile::{Floor, SIDE, Tile};
use crate::base::ids::ObjectId;

/// Past this size, tiles are dropped and built again as they are needed.
pub const MAX_CACHE_BYTES: usize = 48 << 20;
/// The tiles of a square with this side, in tiles, can all be found again without hashing.
const RECENT_SIDE: i32 = 8;

/// A point of a floor, and what is near it.
#[derive(Clone, Copy)]
pub struct Footing {
    pub at: DVec3,
    /// The distance to the nearest wall or ledge.
    pub clearance: f64,
    /// `None` if that is a ledge.
    pub obstacle: Option<ObjectId>,
    /// From 0 on even ground to 1 at the highest step.
    pub roughness: f64,
}

/// A tile, with its place among the tiles.
type Slot = Option<(IVec2, Rc<Tile>)>;

#[derive(Default)]
struct Tiles {
    all: HashMap<IVec2, Rc<Tile>>,
    recent: [[Slot; RECENT_SIDE as usize]; RECENT_SIDE as usize],
}

pub struct Grid<'a> {
    pub terrain: Rc<Terrain<'a>>,
    pub limits: Limits,
    /// The height of an endless floor, besides the terrain's.
    pub level: Option<f64>,
    tiles: RefCell<Tiles>,
    bytes: Cell<usize>,
}

impl<'a> Grid<'a> {
    pub fn new(terrain: Rc<Terrain<'a>>, limits: Limits, level: Option<f64>) -> Self {
        Self { terrain, limits, level, tiles: RefCell::default(), bytes: Cell::new(0) }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    pub fn cell_at(&self, point: DVec3) -> IVec2 {
        (point.xz() / self.limits.cell).round().as_ivec2()
    }

    pub fn centre(&self, cell: IVec2, height: f64) -> DVec3 {
        DVec3::new(f64::from(cell.x) * self.limits.cell, height, f64::from(cell.y) * self.limits.cell)
    }

    /// The cells whose centres are within a distance of a point, across the floor.
    pub fn cells_near(&self, point: DVec3, distance: f64) -> Vec<IVec2> {
        let (first, last) = (self.cell_at(point - distance), self.cell_at(point + distance));
        let square = (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        square.filter(|&cell| self.centre(cell, point.y).distance(point) <= distance).collect()
    }

    /// The centre of each storey of a cell.
    pub fn storeys(&self, cell: IVec2) -> Vec<Footing> {
        self.with_floors(cell, |floors| floors.iter().map(|floor| self.footing_of(cell, floor)).collect())
    }

    /// The centre of a cell, on the floor that a walker at `height` steps to.
    pub fn step_to(&self, cell: IVec2, height: f64) -> Option<Footing> {
        Some(self.footing_of(cell, &self.floor(cell, height)?))
    }

    /// The floor that is within a step of any point.
    pub fn footing_at(&self, point: DVec3) -> Option<Footing> {
        let centre = self.step_to(self.cell_at(point), point.y)?;
        let mut footing = Footing { at: point.with_y(centre.at.y), ..centre };
        if centre.clearance > 0.0 && centre.clearance < self.limits.wanted_clearance + self.limits.cell {
            let first = (point.xz() / self.limits.cell).floor().as_ivec2();
            let distance_by = |cell: IVec2| {
                let edge = self.centre(cell, 0.0).xz() + self.floor(cell, centre.at.y)?.to_edge.as_dvec2();
                Some(DVec2::distance(edge, point.xz()))
            };
            let corners = [first, first + IVec2::X, first + IVec2::Y, first + IVec2::ONE];
            footing.clearance = corners.into_iter().filter_map(distance_by).fold(f64::INFINITY, f64::min);
        }
        Some(footing)
    }

    /// The floor at even steps along a straight line, after `from` and up to `to`. It is `None` where there is no floor.
    pub fn along(&self, from: DVec3, to: DVec3) -> impl ExactSizeIterator<Item = Option<Footing>> {
        /// In cells. No wall fits between two points that both have the squeezed clearance.
        const SPACING: f64 = 0.7;
        let count = (from.xz().distance(to.xz()) / (SPACING * self.limits.cell)).ceil().max(1.0) as usize;
        let mut height = from.y;
        (0..count).map(move |index| {
            let footing = self.footing_at(from.lerp(to, (index + 1) as f64 / count as f64).with_y(height))?;
            height = footing.at.y;
            Some(footing)
        })
    }

    /// The point at the exact height of its floor. A cell has only the height of its centre, and that is rounded.
    pub fn on_floor(&self, point: DVec3) -> DVec3 {
        let floors =
            self.terrain.floor_under(point + DVec3::Y * self.limits.climb).into_iter().chain(self.level);
        let floors = floors.filter(|floor| (floor - point.y).abs() <= self.limits.climb);
        point.with_y(floors.max_by(f64::total_cmp).unwrap_or(point.y))
    }

    fn footing_of(&self, cell: IVec2, floor: &Floor) -> Footing {
        Footing {
            at: self.centre(cell, floor.height.into()),
            clearance: floor.to_edge.as_dvec2().length(),
            obstacle: floor.obstacle(),
            roughness: floor.roughness.into(),
        }
    }

    /// The highest that is within a step, since a lower one lies under the stairs.
    fn floor(&self, cell: IVec2, height: f64) -> Option<Floor> {
        let is_in_reach = |floor: &Floor| (f64::from(floor.height) - height).abs() <= self.limits.climb;
        self.with_floors(cell, |floors| floors.iter().copied().find(is_in_reach))
    }

    fn with_floors<T>(&self, cell: IVec2, read: impl FnOnce(&[Floor]) -> T) -> T {
        let key = IVec2::new(cell.x.div_euclid(SIDE), cell.y.div_euclid(SIDE));
        let mut tiles = self.tiles.borrow_mut();
        let Tiles { all, recent } = &mut *tiles;
        let slot =
            &mut recent[key.y.rem_euclid(RECENT_SIDE) as usize][key.x.rem_euclid(RECENT_SIDE) as usize];
        slot.take_if(|(held, _)| *held != key);
        let (_, tile) = slot.get_or_insert_with(|| {
            if self.bytes.get() > MAX_CACHE_BYTES {
                all.clear();
                self.bytes.set(0);
            }
            let tile = all.entry(key).or_insert_with(|| {
                let tile = Tile::new(&self.terrain, &self.limits, self.level, key * SIDE);
                self.bytes.set(self.bytes.get() + tile.bytes());
                Rc::new(tile)
            });
            (key, Rc::clone(tile))
        });
        read(tile.floors(cell - key * SIDE))
    }
}
