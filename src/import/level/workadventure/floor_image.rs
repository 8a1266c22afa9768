//! Paints the layers of a Tiled map into one picture.

use glam::{DVec2, I64Vec2};

use super::ground::Floor;
use super::tiled::{Layer, Tile, TiledMap, Tileset};
use crate::base::picture::Picture;

/// A large map gets fewer pixels for each tile, to stay within these.
const LONGEST_SIDE: i64 = 8192;
const MAX_PIXELS: i64 = 12 << 20;
const PLAIN_WALL: [u8; 4] = [122, 124, 136, 255];

pub struct FloorImage {
    pub picture: Picture,
    /// Some tile hangs over where players walk, and was left out so as not to be painted under them.
    pub has_roofs: bool,
}

pub fn paint(map: &TiledMap, floor: &Floor) -> FloorImage {
    let tile_side = tile_side(map, floor.size);
    let size = floor.size * tile_side;
    let pixels = vec![[0; 4]; size.element_product() as usize];
    let mut canvas = Canvas { pixels, width: size.x, first_cell: floor.first_cell, tile_side };
    for y in 0..floor.size.y {
        for x in 0..floor.size.x {
            let cell = floor.first_cell + I64Vec2::new(x, y);
            if floor.is_wall(cell) {
                canvas.paint(cell, 1.0, |_| PLAIN_WALL);
            }
        }
    }
    let mut has_roofs = false;
    for layer in map.layers.iter().filter(|layer| is_shown(layer)) {
        for &tile in &layer.tiles {
            if layer.is_overhead && !floor.is_wall(tile.cell) {
                has_roofs = true;
            } else if let Some(tileset @ Tileset { image: Some(image), .. }) = map.tileset_of(tile) {
                canvas.paint(tile.cell, layer.opacity, |point| texel(tileset, image, tile, point));
            } else {
                let colour = placeholder_colour(layer, tile);
                canvas.paint(tile.cell, layer.opacity, |_| colour);
            }
        }
    }
    FloorImage {
        picture: Picture::from_rgba(size.x as u32, size.y as u32, canvas.pixels.into_flattened()),
        has_roofs,
    }
}

/// The pixels along one side of a tile, for a map that is `size` tiles.
fn tile_side(map: &TiledMap, size: I64Vec2) -> i64 {
    if !map.has_images() {
        return 1;
    }
    // A map of many layers is painted more coarsely too.
    let tiles_to_paint = size.element_product().max(map.tiles().count() as i64 / 4);
    let fits =
        |&side: &i64| size.max_element() * side <= LONGEST_SIDE && tiles_to_paint * side * side <= MAX_PIXELS;
    [32, 16, 8, 4, 2].into_iter().find(fits).unwrap_or(1)
}

/// The layers that mark starts and collisions hold tiles that are meant for the editor.
fn is_shown(layer: &Layer) -> bool {
    layer.opacity > 0.0 && !layer.is_start && !layer.name.eq_ignore_ascii_case("collisions")
}

/// The colour of a tile at `point`, which is from 0 to 1. It is clear outside the tileset's image.
fn texel(tileset: &Tileset, image: &Picture, tile: Tile, point: DVec2) -> [u8; 4] {
    let width = i64::from(image.width());
    let stride = tileset.tile_size + tileset.spacing;
    let columns = ((width - 2 * tileset.margin + tileset.spacing) / stride.x).max(1);
    let index = i64::from(tile.id() - tileset.first_id);
    let top_left = I64Vec2::new(index % columns, index / columns) * stride + tileset.margin;
    let pixel = top_left + (tile.unflip(point) * tileset.tile_size.as_dvec2()).as_i64vec2();
    let is_inside = pixel.x < width && pixel.y < i64::from(image.height());
    if is_inside { image.pixels()[(pixel.y * width + pixel.x) as usize] } else { [0; 4] }
}

/// For a tile whose image is missing: a colour by its layer's name, varied by its id.
fn placeholder_colour(layer: &Layer, tile: Tile) -> [u8; 4] {
    let name = layer.name.to_lowercase();
    let base: [u8; 3] = if name.contains("wall") {
        [122, 124, 136]
    } else if name.contains("floor") || name.contains("ground") {
        [186, 178, 160]
    } else {
        [150, 128, 104]
    };
    let hash = tile.id().wrapping_mul(0x9e37_79b1).to_be_bytes();
    let [r, g, b] = [0, 1, 2].map(|channel| base[channel] + hash[0] / 16 + hash[channel + 1] / 32);
    [r, g, b, 255]
}

struct Canvas {
    /// Row by row, with straight alpha.
    pixels: Vec<[u8; 4]>,
    /// In pixels.
    width: i64,
    /// The cell of the map at the top left.
    first_cell: I64Vec2,
    /// In pixels.
    tile_side: i64,
}

impl Canvas {
    /// Paints over one cell. `colour` is given a point of the cell, from 0 to 1.
    fn paint(&mut self, cell: I64Vec2, opacity: f64, colour: impl Fn(DVec2) -> [u8; 4]) {
        let top_left = (cell - self.first_cell) * self.tile_side;
        for y in 0..self.tile_side {
            for x in 0..self.tile_side {
                let point = (I64Vec2::new(x, y).as_dvec2() + 0.5) / self.tile_side as f64;
                let pixel = &mut self.pixels[((top_left.y + y) * self.width + top_left.x + x) as usize];
                *pixel = composite(colour(point), opacity, *pixel);
            }
        }
    }
}

/// `over` laid on `under`, both with straight alpha.
fn composite(over: [u8; 4], opacity: f64, under: [u8; 4]) -> [u8; 4] {
    let alpha = f64::from(over[3]) / 255.0 * opacity;
    if alpha <= 0.0 {
        return under;
    }
    let total = alpha + f64::from(under[3]) / 255.0 * (1.0 - alpha);
    let mixed = |channel: usize| {
        (f64::from(over[channel]) * alpha + f64::from(under[channel]) * (total - alpha)) / total
    };
    [mixed(0), mixed(1), mixed(2), 255.0 * total].map(|value| value.round() as u8)
}
