//! Gang Garrison 2 maps: a side view in world pixels, with Y running down.

mod ggon;
mod proposal;
mod shipped;
mod stage;

use std::collections::BTreeMap;
use std::path::Path;

use glam::DVec2;

use super::fields::{Ledger, Value};
use super::grid::Grid;
use super::site::Site;
use super::{Level, damaged};
use crate::base::diagnostic::{Report, quoted};
use crate::base::limits;
use crate::import::{Fault, Outcome};
use crate::json::JsonFile;

/// World pixels in a cell of the walkmask.
const CELL: f64 = 6.0;

#[derive(Default)]
struct Map {
    masks: Vec<Mask>,
    entities: Vec<Entity>,
    meta: Entity,
}

struct Mask {
    /// Of its top left.
    origin: DVec2,
    cell: DVec2,
    grid: Grid,
}

#[derive(Default)]
struct Entity {
    kind: String,
    at: DVec2,
    scale: DVec2,
    /// In place of its kind's own size and its scale.
    size: Option<DVec2>,
    /// Those that are not yet used.
    fields: BTreeMap<String, Vec<u8>>,
}

impl Entity {
    fn take_number(&mut self, name: &str) -> Result<Option<f64>, String> {
        let parse = |bytes: Vec<u8>| {
            let text = String::from_utf8_lossy(&bytes);
            let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= limits::NUMBER);
            number.ok_or_else(|| {
                format!("the `{name}` of a {} is {}, and not a number", quoted(&self.kind), quoted(&text))
            })
        };
        self.fields.remove(name).map(parse).transpose()
    }
}

pub fn is_map(bytes: &[u8]) -> bool {
    bare_data(bytes).starts_with(shipped::ENTITIES) || shipped::chunk(bytes).is_some()
}

/// Without what a text editor may have put in front.
fn bare_data(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

/// Whether it looks like the proposed form, and is not JSON.
pub fn is_written_loosely(path: &Path, bytes: &[u8]) -> bool {
    let start = crate::json::encoding::decode(bytes[..bytes.len().min(16384)].to_vec());
    let is_json = || {
        let report = &mut Report::default();
        JsonFile::parse(path, bytes.to_vec(), report).is_some() && !report.has_errors()
    };
    (start.contains("mapInfo") || start.contains("collisionMasks")) && !is_json()
}

pub fn read(bytes: &[u8], site: &mut Site) -> Outcome<()> {
    let (data, art) = match shipped::chunk(bytes) {
        Some((true, packed)) => {
            (site.unpack(flate2::read::ZlibDecoder::new(packed), "the map's level data")?, Some(bytes))
        }
        Some((false, data)) => (data.to_vec(), Some(bytes)),
        None => (bytes.to_vec(), None),
    };
    let map = if bare_data(&data).starts_with(shipped::ENTITIES) {
        shipped::read(bare_data(&data), site)?
    } else if bare_data(&data).starts_with(b"{") || bare_data(&data).starts_with(b"/") {
        let (file, ledger) = (
            Level::parse_json(site.place.path(), data, site.report).ok_or(Fault::Reported)?,
            Ledger::default(),
        );
        let map = proposal::read(ledger.open(&file), site)?;
        site.say_unused(ledger.unread(&file));
        map
    } else {
        return Err(damaged("the map's level data does not start with `{ENTITIES}`", &site.place));
    };
    stage::build(map, art, site)
}

pub fn read_proposal(level: Value, site: &mut Site) -> Outcome<()> {
    stage::build(proposal::read(level, site)?, None, site)
}
