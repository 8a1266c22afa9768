//! Paints the layers of a Tiled map into one picture.

use glam::{DVec2, DVec4, I64Vec2};

use super::ground::Floor;
use super::tiled::{Layer, Tile, TiledMap};
use crate::base::picture::Picture;
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder};

/// A large map gets fewer pixels for each tile, to stay within these.
const LONGEST_SIDE: i64 = 8192;
const MAX_PIXELS: i64 = 12 << 20;
const PLAIN_WALL: [u8; 4] = [122, 124, 136, 255];

pub struct FloorImage {
    pub picture: Picture,
    /// Some tile hangs over where players walk, and was left out so as not to be painted under them.
    pub has_roofs: bool,
}

pub fn paint(map: &TiledMap, floor: &Floor, builder: &LevelBuilder) -> ImportResult<FloorImage> {
    let covered = covered_cells(map);
    builder.check_within(Budget::Pixels, covered)?;
    let cell_side = if map.has_images() { cell_side(floor.size, covered as i64) } else { 1 };
    let size = floor.size * cell_side;
    let pixels = vec![[0; 4]; size.element_product() as usize];
    let mut canvas = Canvas { pixels, size, first_cell: floor.first_cell, cell_side };
    for y in 0..floor.size.y {
        for x in 0..floor.size.x {
            let cell = floor.first_cell + I64Vec2::new(x, y);
            if floor.is_wall(cell) {
                canvas.paint((cell.as_dvec2(), DVec2::ONE), DVec4::ONE, |_| PLAIN_WALL);
            }
        }
    }
    let mut has_roofs = false;
    for layer in map.layers.iter().filter(|layer| layer.is_shown()) {
        let base_colour = base_colour(&layer.name);
        let mut tiles = layer.tiles.clone();
        tiles.sort_by_key(|tile| (tile.cell.y * map.render_order.y, tile.cell.x * map.render_order.x));
        for tile in tiles {
            if layer.is_overhead && !floor.is_wall(tile.cell) {
                has_roofs = true;
            } else {
                paint_tile(map, layer, tile, base_colour, &mut canvas);
            }
        }
    }
    let picture = Picture::from_rgba(size.x as u32, size.y as u32, canvas.pixels.into_flattened());
    Ok(FloorImage { picture, has_roofs })
}

fn paint_tile(map: &TiledMap, layer: &Layer, tile: Tile, base_colour: [u8; 3], canvas: &mut Canvas) {
    let rectangle = map.rectangle(layer, tile);
    if let Some(sprite) = map.sprite(tile) {
        let pixel = |point| (tile.gid.unflip(point) * sprite.size.as_dvec2()).as_i64vec2();
        let texel = |point| sprite.texel(pixel(point).clamp(I64Vec2::ZERO, sprite.size - 1));
        canvas.paint(rectangle, layer.tint, texel);
    } else {
        let colour = placeholder_colour(base_colour, tile);
        canvas.paint(rectangle, layer.tint, |_| colour);
    }
}

/// The cells that each tile covers, added up over all the tiles.
fn covered_cells(map: &TiledMap) -> usize {
    let mut count = 0.0;
    for layer in &map.layers {
        for &tile in &layer.tiles {
            let (_, size) = map.rectangle(layer, tile);
            count += size.ceil().element_product();
        }
    }
    count as usize
}

/// The pixels along one side of a cell, for a map that is `size` cells.
fn cell_side(size: I64Vec2, covered_cells: i64) -> i64 {
    // A map of many layers is painted more coarsely too.
    let cells_to_paint = size.element_product().max(covered_cells / 4);
    let fits =
        |&side: &i64| size.max_element() * side <= LONGEST_SIDE && cells_to_paint * side * side <= MAX_PIXELS;
    [32, 16, 8, 4, 2].into_iter().find(fits).unwrap_or(1)
}

/// For the tiles of a layer whose images are missing.
fn base_colour(layer_name: &str) -> [u8; 3] {
    let name = layer_name.to_lowercase();
    if name.contains("wall") {
        [122, 124, 136]
    } else if name.contains("floor") || name.contains("ground") {
        [186, 178, 160]
    } else {
        [150, 128, 104]
    }
}

/// The layer's colour, varied by the tile's id.
fn placeholder_colour(base: [u8; 3], tile: Tile) -> [u8; 4] {
    let hash = tile.gid.id().wrapping_mul(0x9e37_79b1).to_be_bytes();
    let [r, g, b] = [0, 1, 2].map(|channel| base[channel] + hash[0] / 16 + hash[channel + 1] / 32);
    [r, g, b, 255]
}

struct Canvas {
    /// Row by row, with straight alpha.
    pixels: Vec<[u8; 4]>,
    /// In pixels.
    size: I64Vec2,
    /// The cell of the map at the top left.
    first_cell: I64Vec2,
    /// In pixels.
    cell_side: i64,
}

impl Canvas {
    /// Paints the pixels whose centres are in a rectangle, which is in cells. `colour` is given a point of the
    /// rectangle, from 0 to 1.
    fn paint(&mut self, (top_left, size): (DVec2, DVec2), tint: DVec4, colour: impl Fn(DVec2) -> [u8; 4]) {
        let start = (top_left - self.first_cell.as_dvec2()) * self.cell_side as f64;
        let extent = size * self.cell_side as f64;
        let [first, after] = [start, start + extent]
            .map(|edge| (edge - 0.5).ceil().as_i64vec2().clamp(I64Vec2::ZERO, self.size));
        for y in first.y..after.y {
            for x in first.x..after.x {
                let point = (I64Vec2::new(x, y).as_dvec2() + 0.5 - start) / extent;
                let pixel = &mut self.pixels[(y * self.size.x + x) as usize];
                *pixel = composite(colour(point), tint, *pixel);
            }
        }
    }
}

/// `over` is multiplied by `tint` and laid on `under`. Both have straight alpha.
fn composite(over: [u8; 4], tint: DVec4, under: [u8; 4]) -> [u8; 4] {
    let alpha = f64::from(over[3]) / 255.0 * tint.w;
    if alpha <= 0.0 {
        return under;
    }
    let total = alpha + f64::from(under[3]) / 255.0 * (1.0 - alpha);
    let mixed = |channel: usize| {
        (f64::from(over[channel]) * tint[channel] * alpha + f64::from(under[channel]) * (total - alpha))
            / total
    };
    [mixed(0), mixed(1), mixed(2), 255.0 * total].map(|value| value.round() as u8)
}
