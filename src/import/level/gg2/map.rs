//! What a Gang Garrison 2 map holds, in either of its forms. Positions and sizes are in world pixels.

use std::collections::BTreeMap;

use glam::{DVec2, I64Vec2};

use crate::base::diagnostic::quoted;
use crate::base::limits;
use crate::base::names::NameIndex;
use crate::import::level::grid::Grid;

/// The side of a walkmask's cell.
pub const CELL_SIDE: f64 = 6.0;

#[derive(Default)]
pub struct Map {
    pub masks: Vec<Mask>,
    pub entities: Vec<Entity>,
    /// Holds the map's settings and images in its fields.
    pub meta: Entity,
}

impl Map {
    /// The Y of the top of the first solid cell at or below the point.
    pub fn floor_below(&self, point: DVec2) -> Option<f64> {
        self.masks.iter().filter_map(|mask| mask.floor_below(point)).reduce(f64::min)
    }
}

/// Solid cells.
pub struct Mask {
    pub top_left: DVec2,
    pub cell_size: DVec2,
    pub grid: Grid,
}

impl Mask {
    pub fn walkmask(top_left: DVec2, grid: Grid) -> Self {
        Self { top_left, cell_size: DVec2::splat(CELL_SIDE), grid }
    }

    pub fn bottom_right(&self) -> DVec2 {
        self.top_left + self.cell_size * DVec2::new(self.grid.width as f64, self.grid.height() as f64)
    }

    fn floor_below(&self, point: DVec2) -> Option<f64> {
        let cell = ((point - self.top_left) / self.cell_size).floor().as_i64vec2();
        let mut rows = cell.y.max(0)..self.grid.height() as i64;
        let row = rows.find(|&row| self.grid.is_solid(I64Vec2::new(cell.x, row)))?;
        Some(self.top_left.y + self.cell_size.y * row as f64)
    }
}

#[derive(Default)]
pub struct Entity {
    /// The game's `type`.
    pub kind: String,
    pub position: DVec2,
    pub scale: DVec2,
    /// In place of its kind's size times `scale`.
    pub size: Option<DVec2>,
    /// The fields that are not yet used.
    pub fields: BTreeMap<String, Vec<u8>>,
}

impl Entity {
    /// Its kind in lower case, to compare with those that the game has.
    pub fn keyword(&self) -> String {
        self.kind.to_ascii_lowercase()
    }

    pub fn is_spawn(&self) -> bool {
        let keyword = self.keyword();
        keyword.starts_with("redspawn") || keyword.starts_with("bluespawn")
    }

    /// Its top left and its bottom right.
    pub fn corners(&self) -> [DVec2; 2] {
        let (size, origin) = sprite_box(&self.keyword());
        let start = self.position - origin * self.scale;
        let end = start + self.size.unwrap_or(size * self.scale);
        [start.min(end), start.max(end)]
    }

    /// Uses up the field of this name, or else the only one that is spelled nearly so.
    pub fn take_bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        if let Some(bytes) = self.fields.remove(name) {
            return Some(bytes);
        }
        let names: NameIndex = NameIndex::new(self.fields.keys().map(String::as_str));
        self.fields.remove(names.name(names.find(name).only()?))
    }

    /// Uses up a field.
    pub fn take_text(&mut self, name: &str) -> Option<String> {
        self.take_bytes(name).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Uses up a field. The error is a message.
    pub fn take_number(&mut self, name: &str) -> Result<Option<f64>, String> {
        let Some(text) = self.take_text(name) else { return Ok(None) };
        match text.trim().parse::<f64>() {
            Ok(number) if number.abs() <= limits::NUMBER => Ok(Some(number)),
            _ => Err(format!(
                "the `{name}` of a {} is {}, and not a number",
                quoted(&self.kind),
                quoted(&text)
            )),
        }
    }
}

/// The size of an entity of this kind before it is scaled, and how far into that box its `x` and `y` are. `kind` is in
/// lower case.
fn sprite_box(kind: &str) -> (DVec2, DVec2) {
    let is_gate = kind.contains("teamgate") || kind.contains("intelgate");
    let (size, origin) = match kind {
        "spawnroom" | "killbox" | "pitfall" | "fragbox" | "capturepoint" => ([42.0, 42.0], [0.0; 2]),
        _ if kind.starts_with("movebox") || kind.starts_with("foreground") => ([42.0, 42.0], [0.0; 2]),
        _ if is_gate && kind.ends_with('2') || kind.ends_with("horizontal") || kind == "dropdownplatform" => {
            ([60.0, 6.0], [0.0; 2])
        }
        _ if is_gate || matches!(kind, "playerwall" | "bulletwall" | "leftdoor" | "rightdoor") => {
            ([6.0, 60.0], [0.0; 2])
        }
        "medcabinet" => ([32.0, 48.0], [0.0; 2]),
        "setupgate" => ([32.0, 32.0], [0.0; 2]),
        "redintel" | "blueintel" => ([20.0, 22.0], [9.0, 12.0]),
        _ if kind.starts_with("controlpoint") || kind.ends_with("controlpoint") => {
            ([24.0, 24.0], [12.0, 12.0])
        }
        "generatorred" | "generatorblue" => ([46.0, 42.0], [23.0, 21.0]),
        "nextareao" => ([64.0, 32.0], [32.0, 16.0]),
        _ => ([0.0; 2], [0.0; 2]),
    };
    (size.into(), origin.into())
}
