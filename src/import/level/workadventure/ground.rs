//! A Tiled map as a painted floor, with a wall on each tile that collides, and its markers.

use glam::{DVec2, DVec3, I64Vec2};

use super::floor_image::{self, FloorImage};
use super::local_files::MissingFiles;
use super::tiled::{Area, Tile, TiledMap};
use super::{TILE, WALL_HEIGHT, to_level};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::math::Bounds;
use crate::document::{Mesh, Texture};
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::import::level::grid::{Extrusion, Grid};
use crate::import::level::mesh_builder::{MeshBuilder, floor_cuts, solid, uv_from_top};
use crate::import::{ImportError, ImportResult};
use crate::scene::{Marker, Solidity};

/// Gives the floor's extent.
pub fn build(written: Value, missing: &mut MissingFiles, builder: &mut LevelBuilder) -> ImportResult<Bounds> {
    let mut map = TiledMap::read(written, missing, builder)?;
    let floor = Floor::new(&map, builder)?;
    let FloorImage { picture, has_roofs } = floor_image::paint(&map, &floor, builder)?;
    if has_roofs {
        map.left_out.insert("tiles that hang over the players".to_owned());
    }
    floor.add_props(builder.texture("floor", picture.to_png()), builder)?;
    add_markers(&map, builder)?;
    if !map.left_out.is_empty() {
        let message =
            format!("of the Tiled map, these are left out: {}", Vec::from_iter(map.left_out).join("; "));
        builder.report.add(Finding::note(Code::LeftOut, message), &written.place().path());
    }
    let [min, max] = floor.corners().map(|corner| DVec3::new(corner.x, 0.0, corner.y));
    Ok(Bounds { min, max })
}

/// The rectangle of cells that holds every tile of a map.
pub struct Floor {
    /// The cell of the map at the top left.
    pub first_cell: I64Vec2,
    /// In cells, and at least 1 each way.
    pub size: I64Vec2,
    walls: Grid,
}

impl Floor {
    fn new(map: &TiledMap, builder: &mut LevelBuilder) -> ImportResult<Self> {
        let first_cell = occupied_cells(map).reduce(I64Vec2::min).unwrap_or_default();
        let size = occupied_cells(map).reduce(I64Vec2::max).unwrap_or_default() + 1 - first_cell;
        builder.spend(Budget::Pixels, (size.x as usize).saturating_mul(size.y as usize))?;
        if size.max_element() > limits::TEXTURE_SIDE.into() {
            let message = format!(
                "the Tiled map is {} by {} tiles, over the limit of {} a side",
                size.x,
                size.y,
                limits::TEXTURE_SIDE
            );
            return Err(ImportError::over_limit(message, &builder.place));
        }
        let mut walls = Grid { width: size.x as usize, cells: vec![false; size.element_product() as usize] };
        for layer in &map.layers {
            for tile in layer.tiles.iter().filter(|&&tile| layer.collides || map.collides(tile)) {
                let cell = tile.cell - first_cell;
                walls.cells[(cell.y * size.x + cell.x) as usize] = true;
            }
        }
        Ok(Self { first_cell, size, walls })
    }

    pub fn is_wall(&self, cell: I64Vec2) -> bool {
        self.walls.is_solid(cell - self.first_cell)
    }

    /// Its top left and its bottom right, in tiles.
    fn corners(&self) -> [DVec2; 2] {
        [self.first_cell.as_dvec2(), (self.first_cell + self.size).as_dvec2()]
    }

    /// Adds the floor and the walls, which both wear `texture`.
    fn add_props(&self, texture: Texture, builder: &mut LevelBuilder) -> ImportResult<()> {
        let [min, max] = self.corners();
        let mesh =
            |solidity| Mesh { texture: Some(texture.clone()), material: solid(solidity), ..Mesh::default() };
        let mut floor = MeshBuilder::new(mesh(Solidity::Floor));
        floor.add_floor(&floor_cuts(min.x, max.x), &floor_cuts(min.y, max.y), &[]);
        builder.add_fixed_prop("floor", floor.model)?;

        let mut walls = MeshBuilder::new(mesh(Solidity::Full));
        let position = |cell: DVec2, is_top| {
            to_level((min + cell) * TILE).with_y(if is_top { WALL_HEIGHT } else { 0.0 })
        };
        let uv = |cell: DVec2| uv_from_top(cell / (max - min));
        self.walls.extrude(
            &Extrusion { position: &position, uv: &uv, has_caps: true },
            &mut walls,
            builder,
        )?;
        builder.add_fixed_prop("walls", walls.model)
    }
}

/// The cell of each tile, and the first and the last cell that each tile which is shown reaches.
fn occupied_cells(map: &TiledMap) -> impl Iterator<Item = I64Vec2> {
    /// In cells. Rounding must not add a row.
    const TOLERANCE: f64 = 1e-6;
    let reached = map.layers.iter().filter(|layer| layer.is_shown()).flat_map(move |layer| {
        layer.tiles.iter().flat_map(move |&tile| {
            let (top_left, size) = map.rectangle(layer, tile);
            [top_left + TOLERANCE, top_left + size - TOLERANCE]
                .map(|corner| corner.floor().clamp_length_max(limits::NUMBER * 1e3).as_i64vec2())
        })
    });
    map.tiles().map(|tile| tile.cell).chain(reached)
}

/// The spawn points come first, in the order in which the game tries them.
fn add_markers(map: &TiledMap, builder: &mut LevelBuilder) -> ImportResult<()> {
    let add_area = |area: &Area, kind: &str, builder: &mut LevelBuilder| {
        builder.add_marker(&area.name, kind, to_level(area.centre / map.cell_size * TILE), 0.0)
    };
    let (mut start_areas, other_areas): (Vec<_>, Vec<_>) =
        map.areas.iter().partition(|area| area.name.eq_ignore_ascii_case("start"));
    start_areas.sort_by_key(|area| area.name != "start");
    for area in start_areas {
        add_area(area, Marker::SPAWN, builder)?;
    }
    let start_tiles: Vec<_> = map.tiles().filter(|&tile| map.is_start(tile)).collect();
    add_spawn_among("start", &start_tiles, builder)?;
    let mut start_layers: Vec<_> = map.layers.iter().filter(|layer| layer.is_start).collect();
    start_layers.sort_by_key(|layer| layer.name != "start");
    for layer in start_layers {
        add_spawn_among(&layer.name, &layer.tiles, builder)?;
    }
    for area in other_areas {
        add_area(area, &area.kind, builder)?;
    }
    Ok(())
}

/// The middle of scattered tiles may be in a wall, so the spawn point is on the tile that is nearest to that.
fn add_spawn_among(name: &str, tiles: &[Tile], builder: &mut LevelBuilder) -> ImportResult<()> {
    let cells = || tiles.iter().map(|tile| tile.cell.as_dvec2());
    let middle = cells().sum::<DVec2>() / tiles.len() as f64;
    match cells().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))) {
        Some(cell) => builder.add_marker(name, Marker::SPAWN, to_level((cell + 0.5) * TILE), 0.0),
        None => Ok(()),
    }
}
