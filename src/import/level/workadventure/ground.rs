//! A Tiled map as a painted floor, with a wall on each tile that collides.

use glam::{DVec2, DVec3, I64Vec2};

use super::tiled::{FLIPPED_ACROSS, FLIPPED_DOWN, Layer, NUMBER, TRANSPOSED, Tiled, Tileset};
use super::{MissingFiles, TILE};
use crate::base::diagnostic::{Code, Finding};
use crate::base::math::Bounds;
use crate::base::picture::Picture;
use crate::document::{Mesh, Object};
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::import::level::grid::{Extrusion, Grid};
use crate::import::level::mesh_builder::{MeshBuilder, cuts, from_top, solid};
use crate::scene::{Marker, Solidity};

/// Too high to climb, and low enough to see over.
pub const WALL_HEIGHT: f64 = 1.5;
/// A large map gets fewer pixels for each tile, to stay within these.
const LONGEST_SIDE: i64 = 8192;
const MOST_PIXELS: i64 = 12 << 20;
const PLAIN_WALL: [u8; 4] = [122, 124, 136, 255];

/// The floor's picture.
struct Canvas {
    pixels: Vec<[u8; 4]>,
    /// In tiles.
    origin: I64Vec2,
    size: I64Vec2,
    /// Pixels along a tile's side.
    side: i64,
}

impl Canvas {
    /// `colour` is given a place in the tile, from 0 to 1.
    fn paint(&mut self, tile: I64Vec2, opacity: f64, colour: impl Fn(DVec2) -> [u8; 4]) {
        let (corner, side) = ((tile - self.origin) * self.side, self.side);
        for at in (0..side).flat_map(|y| (0..side).map(move |x| I64Vec2::new(x, y))) {
            let under = &mut self.pixels[((corner.y + at.y) * self.size.x * side + corner.x + at.x) as usize];
            let over = colour((at.as_dvec2() + 0.5) / side as f64);
            let (alpha, below) = (f64::from(over[3]) / 255.0 * opacity, f64::from(under[3]) / 255.0);
            let total = alpha + below * (1.0 - alpha);
            let mixed = |channel: usize| {
                (f64::from(over[channel]) * alpha + f64::from(under[channel]) * (total - alpha)) / total
            };
            if alpha > 0.0 {
                *under = [mixed(0), mixed(1), mixed(2), 255.0 * total].map(|value| value.round() as u8);
            }
        }
    }
}

impl Tileset {
    fn texel(&self, image: &Picture, tile: u32, mut at: DVec2) -> [u8; 4] {
        at.x = if tile & FLIPPED_ACROSS == 0 { at.x } else { 1.0 - at.x };
        at.y = if tile & FLIPPED_DOWN == 0 { at.y } else { 1.0 - at.y };
        let at = if tile & TRANSPOSED == 0 { at } else { DVec2::new(at.y, at.x) };
        let (width, step, index) =
            (i64::from(image.width()), self.tile + self.spacing, i64::from((tile & NUMBER) - self.first));
        let columns = ((width - 2 * self.margin + self.spacing) / step.x).max(1);
        let pixel = I64Vec2::new(index % columns, index / columns) * step
            + self.margin
            + (at * self.tile.as_dvec2()).as_i64vec2();
        let is_inside = pixel.x < width && pixel.y < i64::from(image.height());
        if is_inside { image.pixels()[(pixel.y * width + pixel.x) as usize] } else { [0; 4] }
    }
}

/// For a tile whose image is missing: a colour by its layer's name, varied by its number.
fn stand_in(layer: &Layer, tile: u32) -> [u8; 4] {
    let name = layer.name.to_lowercase();
    let base: [u8; 3] = match () {
        () if name.contains("wall") => [122, 124, 136],
        () if name.contains("floor") || name.contains("ground") => [186, 178, 160],
        () => [150, 128, 104],
    };
    let varied = (tile & NUMBER).wrapping_mul(0x9e37_79b1).to_be_bytes();
    let [r, g, b] = [0, 1, 2].map(|channel| base[channel] + varied[0] / 16 + varied[channel + 1] / 32);
    [r, g, b, 255]
}

/// Gives the floor's extent.
pub fn build(map: Value, missing: &mut MissingFiles, builder: &mut LevelBuilder) -> ImportResult<Bounds> {
    let mut tiled = Tiled::read(map, missing, builder)?;
    let all = || tiled.layers.iter().flat_map(|layer| &layer.tiles).map(|&(at, _)| at);
    let origin = all().reduce(I64Vec2::min).unwrap_or_default();
    let size = all().reduce(I64Vec2::max).unwrap_or_default() + 1 - origin;
    builder.spend(Budget::Pixels, (size.x as usize).saturating_mul(size.y as usize))?;
    let cell = |at: I64Vec2| ((at.y - origin.y) * size.x + at.x - origin.x) as usize;
    let mut walls = Grid { width: size.x as usize, cells: vec![false; size.element_product() as usize] };
    for layer in &tiled.layers {
        let blocks =
            |(_, tile): &&(I64Vec2, u32)| layer.collides || tiled.colliding.contains(&(tile & NUMBER));
        layer.tiles.iter().filter(blocks).for_each(|&(at, _)| walls.cells[cell(at)] = true);
    }

    // A map of many layers is painted more coarsely too.
    let work = size.element_product().max(all().count() as i64 / 4);
    let sides =
        [32, 16, 8, 4, 2].into_iter().filter(|_| tiled.tilesets.iter().any(|own| own.image.is_some()));
    let side = sides
        .into_iter()
        .find(|side| size.max_element() * side <= LONGEST_SIDE && work * side * side <= MOST_PIXELS)
        .unwrap_or(1);
    let mut canvas =
        Canvas { pixels: vec![[0; 4]; (size.element_product() * side * side) as usize], origin, size, side };
    let all_cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| origin + I64Vec2::new(x, y)));
    all_cells.filter(|&at| walls.cells[cell(at)]).for_each(|at| canvas.paint(at, 1.0, |_| PLAIN_WALL));
    let mut has_roofs = false;
    for layer in tiled.layers.iter().filter(|layer| {
        layer.opacity > 0.0 && !layer.is_start && !layer.name.eq_ignore_ascii_case("collisions")
    }) {
        for &(at, tile) in &layer.tiles {
            let set =
                tiled.tilesets[..tiled.tilesets.partition_point(|set| set.first <= tile & NUMBER)].last();
            match set.and_then(|set| Some((set, set.image.as_ref()?))) {
                _ if layer.is_overhead && !walls.cells[cell(at)] => has_roofs = true,
                Some((set, image)) => canvas.paint(at, layer.opacity, |at| set.texel(image, tile, at)),
                None => canvas.paint(at, layer.opacity, |_| stand_in(layer, tile)),
            }
        }
    }
    tiled.unused.extend(has_roofs.then_some("tiles that hang over the players"));
    let picture =
        Picture::from_rgba((size.x * side) as u32, (size.y * side) as u32, canvas.pixels.into_flattened());
    let look = |solidity| Mesh { finish: solid(solidity), ..Mesh::default() };
    let texture = Some(builder.embedded("floor", picture.to_png()));

    let (least, most) = (origin.as_dvec2(), (origin + size).as_dvec2());
    let mut sketch = MeshBuilder::new(Mesh { texture: texture.clone(), ..look(Solidity::Floor) });
    sketch.floor(&cuts(least.x, most.x), &cuts(least.y, most.y), &[]);
    builder.add_prop("floor", sketch.model, Object::default())?;
    let mut sketch = MeshBuilder::new(Mesh { texture, ..look(Solidity::Full) });
    let point = |cell: DVec2, is_top| {
        super::point((least + cell) * TILE).with_y(if is_top { WALL_HEIGHT } else { 0.0 })
    };
    walls.extrude(
        &Extrusion { point: &point, uv: &|cell| from_top(cell / (most - least)), is_closed: true },
        &mut sketch,
        builder,
    )?;
    builder.add_prop("walls", sketch.model, Object::default())?;

    add_markers(&tiled, map.number_or("tilewidth", TILE)?.max(1.0), builder)?;
    if !tiled.unused.is_empty() {
        let message =
            format!("of the Tiled map, these are left out: {}", Vec::from_iter(tiled.unused).join("; "));
        builder.report.add(Finding::note(Code::LeftOut, message), &map.place().path());
    }
    Ok(Bounds { min: DVec3::new(least.x, 0.0, least.y), max: DVec3::new(most.x, 0.0, most.y) })
}

/// The places to start come first, in the order in which the game tries them.
fn add_markers(tiled: &Tiled, tile_width: f64, builder: &mut LevelBuilder) -> ImportResult<()> {
    let (starts, others): (Vec<_>, Vec<_>) = tiled.areas.iter().partition(|area| area.name == "start");
    let place = |pixel: DVec2| super::point(pixel / tile_width * TILE);
    starts
        .into_iter()
        .try_for_each(|area| builder.add_marker(&area.name, Marker::SPAWN, place(area.centre), 0.0))?;
    let marked = tiled
        .layers
        .iter()
        .flat_map(|layer| &layer.tiles)
        .filter(|(_, tile)| tiled.starting.contains(&(tile & NUMBER)));
    let mut layers: Vec<_> = tiled.layers.iter().filter(|layer| layer.is_start).collect();
    layers.sort_by_key(|layer| layer.name != "start");
    let groups = layers.into_iter().map(|layer| (layer.name.as_str(), layer.tiles.iter().collect()));
    for (name, tiles) in [("start", Vec::from_iter(marked))].into_iter().chain(groups) {
        // The middle of a scattered group may be in a wall, so it is the tile that is nearest to that.
        let middle = tiles.iter().map(|(at, _)| at.as_dvec2()).sum::<DVec2>() / tiles.len() as f64;
        let nearest = tiles
            .iter()
            .map(|(at, _)| at.as_dvec2())
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        nearest
            .map(|at| builder.add_marker(name, Marker::SPAWN, super::point((at + 0.5) * TILE), 0.0))
            .transpose()?;
    }
    others
        .into_iter()
        .try_for_each(|area| builder.add_marker(&area.name, &area.kind, place(area.centre), 0.0))
}
