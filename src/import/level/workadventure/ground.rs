//! A Tiled map as a painted floor, with a wall on each tile that collides, and its markers.

use glam::{DVec2, DVec3, I64Vec2};

use super::floor_image::{self, FloorImage};
use super::local_files::MissingFiles;
use super::tiled::{Tile, TiledMap};
use super::{TILE, WALL_HEIGHT, to_level};
use crate::base::diagnostic::{Code, Finding};
use crate::base::math::Bounds;
use crate::document::{Mesh, Texture};
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::import::level::grid::{Extrusion, Grid};
use crate::import::level::mesh_builder::{MeshBuilder, floor_cuts, solid, uv_from_top};
use crate::scene::{Marker, Solidity};

/// Gives the floor's extent.
pub fn build(written: Value, missing: &mut MissingFiles, builder: &mut LevelBuilder) -> ImportResult<Bounds> {
    let mut map = TiledMap::read(written, missing, builder)?;
    let floor = Floor::new(&map, builder)?;
    let FloorImage { picture, has_roofs } = floor_image::paint(&map, &floor);
    if has_roofs {
        map.unused.insert("tiles that hang over the players");
    }
    floor.add_props(builder.texture("floor", picture.to_png()), builder)?;
    add_markers(&map, written.number_or("tilewidth", TILE)?.max(1.0), builder)?;
    if !map.unused.is_empty() {
        let message =
            format!("of the Tiled map, these are left out: {}", Vec::from_iter(map.unused).join("; "));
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
        let cells = || map.tiles().map(|tile| tile.cell);
        let first_cell = cells().reduce(I64Vec2::min).unwrap_or_default();
        let size = cells().reduce(I64Vec2::max).unwrap_or_default() + 1 - first_cell;
        builder.spend(Budget::Pixels, (size.x as usize).saturating_mul(size.y as usize))?;
        let mut walls = Grid { width: size.x as usize, cells: vec![false; size.element_product() as usize] };
        for layer in &map.layers {
            for tile in
                layer.tiles.iter().filter(|tile| layer.collides || map.colliding_ids.contains(&tile.id()))
            {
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

/// The spawn points come first, in the order in which the game tries them. `tile_width` is in the map's pixels.
fn add_markers(map: &TiledMap, tile_width: f64, builder: &mut LevelBuilder) -> ImportResult<()> {
    let position = |pixel: DVec2| to_level(pixel / tile_width * TILE);
    let (start_areas, other_areas): (Vec<_>, Vec<_>) =
        map.areas.iter().partition(|area| area.name == "start");
    for area in start_areas {
        builder.add_marker(&area.name, Marker::SPAWN, position(area.centre), 0.0)?;
    }
    let start_tiles: Vec<_> = map.tiles().filter(|tile| map.start_ids.contains(&tile.id())).collect();
    add_spawn_among("start", &start_tiles, builder)?;
    let mut start_layers: Vec<_> = map.layers.iter().filter(|layer| layer.is_start).collect();
    start_layers.sort_by_key(|layer| layer.name != "start");
    for layer in start_layers {
        add_spawn_among(&layer.name, &layer.tiles, builder)?;
    }
    for area in other_areas {
        builder.add_marker(&area.name, &area.kind, position(area.centre), 0.0)?;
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
