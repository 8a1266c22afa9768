//! The layers of a Tiled map, with what their groups pass down to them.

use glam::{DVec2, DVec4};

use super::TiledMap;
use super::reader::{Reader, pair};
use super::tile::{self, Tile};
use crate::import::ImportResult;
use crate::import::level::builder::Budget;
use crate::import::level::dialect::Value;

/// These serve the editor, or say how things are drawn that are left out.
const HARMLESS_FIELDS: [&str; 9] =
    ["id", "class", "locked", "color", "draworder", "x", "y", "width", "height"];
const IMAGE_LAYER_FIELDS: [&str; 6] =
    ["image", "imagewidth", "imageheight", "transparentcolor", "repeatx", "repeaty"];

pub struct Layer {
    pub name: String,
    /// Only those that are not empty. Each is in the cell that is nearest to where the layer's offset puts it.
    pub tiles: Vec<Tile>,
    /// The rest of that offset, in cells.
    pub shift: DVec2,
    /// Multiplies red, green, blue and alpha. Its alpha is 0 if the layer is hidden.
    pub tint: DVec4,
    /// It is drawn over the players.
    pub is_overhead: bool,
    pub is_start: bool,
    pub collides: bool,
}

impl Layer {
    /// The layers that mark starts and collisions hold tiles that are meant for the editor.
    pub fn is_shown(&self) -> bool {
        self.tint.w > 0.0 && !self.is_start && !self.name.eq_ignore_ascii_case("collisions")
    }
}

/// What a group passes down to its layers.
#[derive(Clone, Copy)]
pub struct Inherited {
    /// In pixels.
    offset: DVec2,
    tint: DVec4,
}

impl Inherited {
    pub const NOTHING: Self = Self { offset: DVec2::ZERO, tint: DVec4::ONE };
}

impl Reader<'_, '_> {
    /// Adds the layers of a map or a group to `map`.
    pub fn add_layers(&mut self, group: Value, outer: Inherited, map: &mut TiledMap) -> ImportResult<()> {
        for layer in group.objects("layers")? {
            self.builder.spend(Budget::Props, 1)?;
            layer.ignore_fields(&HARMLESS_FIELDS);
            let name = layer.optional_text("name")?.unwrap_or_default();
            let inherited = self.inherit(layer, outer)?;
            match layer.keyword("type")?.as_deref() {
                Some("group") => self.add_layers(layer, inherited, map)?,
                Some("objectgroup") => {
                    map.is_past_players |= name.eq_ignore_ascii_case("floorLayer");
                    for object in layer.objects("objects")? {
                        if let Some(area) = self.area(object, inherited.offset, &map.tilesets)? {
                            map.areas.push(area);
                        }
                    }
                }
                Some("imagelayer") => {
                    layer.ignore_fields(&IMAGE_LAYER_FIELDS);
                    self.leave_out("image layers");
                }
                _ => {
                    let layer = self.tile_layer(layer, name, inherited, map)?;
                    map.layers.push(layer);
                    continue;
                }
            }
            self.properties(layer, [])?;
        }
        Ok(())
    }

    fn inherit(&mut self, layer: Value, outer: Inherited) -> ImportResult<Inherited> {
        if [layer.number_or("parallaxx", 1.0)?, layer.number_or("parallaxy", 1.0)?] != [1.0; 2] {
            self.leave_out("parallax");
        }
        self.choice(layer, "mode", &[("normal", ())])?;
        let colour = self.colour(layer, "tintcolor")?.unwrap_or([255; 4]);
        let mut tint = outer.tint * (DVec4::from_array(colour.map(f64::from)) / 255.0);
        tint.w *=
            layer.number_or("opacity", 1.0)?.clamp(0.0, 1.0) * f64::from(layer.flag_or("visible", true)?);
        Ok(Inherited { offset: outer.offset + pair(layer, ["offsetx", "offsety"])?, tint })
    }

    fn tile_layer(
        &mut self,
        layer: Value,
        name: String,
        inherited: Inherited,
        map: &TiledMap,
    ) -> ImportResult<Layer> {
        let [is_start, collides] = self.properties(layer, ["startLayer", "collides"])?;
        let offset = inherited.offset / map.cell_size;
        Ok(Layer {
            tiles: tile::read_all(layer, offset.round().as_i64vec2(), self.builder)?,
            shift: offset - offset.round(),
            tint: inherited.tint,
            is_start: is_start || name.eq_ignore_ascii_case("start"),
            collides: collides || name.eq_ignore_ascii_case("collisions"),
            is_overhead: map.is_past_players,
            name,
        })
    }
}
