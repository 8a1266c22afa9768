//! The objects of a Tiled map, and their templates. Each that has a name marks a place.

use std::rc::Rc;

use glam::DVec2;

use super::reader::{Reader, class_of, pair};
use super::tile::Gid;
use super::tileset::{Tileset, Tilesets};
use crate::base::diagnostic::quoted;
use crate::import::ImportResult;
use crate::import::level::builder::Budget;
use crate::import::level::dialect::Value;
use crate::import::level::workadventure::local_files::{self, file_name};

/// A named object.
pub struct Area {
    pub name: String,
    pub kind: String,
    /// In the map's pixels.
    pub centre: DVec2,
}

/// All of an object that a template can give.
#[derive(Clone, Default)]
pub struct Object {
    name: Option<Rc<str>>,
    class: Option<Rc<str>>,
    size: DVec2,
    /// In degrees, clockwise about its `x` and `y`.
    rotation: f64,
    shape: Shape,
}

#[derive(Clone, Default)]
enum Shape {
    /// A rectangle, an ellipse, a capsule or text, whose `x` and `y` are at its top left.
    #[default]
    Box,
    /// A point, a polygon or a polyline, with the middle of the box around it.
    Points(DVec2),
    /// With the tile's number in that tileset.
    Tile(Rc<Tileset>, u32),
}

impl Object {
    /// From its `x` and `y`, in the map's pixels.
    fn centre(&self) -> DVec2 {
        let unturned = match &self.shape {
            Shape::Box => self.size / 2.0,
            Shape::Points(centre) => *centre,
            Shape::Tile(tileset, number) => {
                let natural = tileset.stated_size(*number);
                let size = DVec2::select(self.size.cmpeq(DVec2::ZERO), natural, self.size);
                size * (0.5 - tileset.alignment) + tileset.offset * tileset.scale(natural, size)
            }
        };
        let (sin, cos) = libm::sincos(self.rotation.to_radians());
        DVec2::new(cos, sin).rotate(unturned)
    }

    /// A tile object without a class has its tile's.
    fn kind(&self) -> &str {
        let of_tile = match &self.shape {
            Shape::Tile(tileset, number) => tileset.tiles.get(number).and_then(|tile| tile.class.as_deref()),
            _ => None,
        };
        self.class.as_deref().or(of_tile).unwrap_or("area")
    }
}

impl Reader<'_, '_> {
    /// `offset` is that of the object's layer, in pixels. `None` if it has no name.
    pub fn area(&mut self, written: Value, offset: DVec2, tilesets: &Tilesets) -> ImportResult<Option<Area>> {
        let template = self.template(written)?;
        let object = self.object(written, template, tilesets)?;
        let centre = offset + pair(written, ["x", "y"])? + object.centre();
        let Some(name) = &object.name else {
            self.leave_out("objects without a name");
            return Ok(None);
        };
        self.builder.spend(Budget::Bytes, size_of::<Area>() + name.len() + object.kind().len())?;
        let kind = object.kind().to_owned();
        Ok(Some(Area { name: name.to_string(), kind, centre }))
    }

    /// The template that an object names, or else the defaults.
    fn template(&mut self, written: Value) -> ImportResult<Object> {
        let Some(url) = written.optional_text("template")? else { return Ok(Object::default()) };
        if let Some(template) = self.templates.get(&url) {
            return Ok(template.clone());
        }
        let template = match local_files::find(&url, written.place().path(), self.builder)? {
            Some(path) => self.read_file(&path, "template", Self::template_file)?,
            None => {
                self.leave_out(&format!("the template {}, which is missing", quoted(file_name(&url))));
                Object::default()
            }
        };
        self.templates.insert(url, template.clone());
        Ok(template)
    }

    /// A template numbers its tile by a tileset entry of its own.
    fn template_file(&mut self, root: Value) -> ImportResult<Object> {
        root.ignore_fields(&["type"]);
        let tilesets = self.tilesets(Vec::from_iter(root.optional("tileset")))?;
        let written = root.required("object")?.object()?;
        written.ignore_fields(&["x", "y"]);
        self.object(written, Object::default(), &tilesets)
    }

    /// The `template`, with the fields that are `written` in place of those that it has.
    fn object(&mut self, written: Value, template: Object, tilesets: &Tilesets) -> ImportResult<Object> {
        written.ignore_fields(&["id", "visible", "opacity", "ellipse", "capsule"]);
        self.properties(written, [])?;
        self.leave_out_field(written, "text", "the words of text objects");
        Ok(Object {
            name: written.optional_text("name")?.map(Rc::from).or(template.name),
            class: class_of(written)?.map(Rc::from).or(template.class),
            size: DVec2::new(
                written.number_or("width", template.size.x)?,
                written.number_or("height", template.size.y)?,
            ),
            rotation: written.number_or("rotation", template.rotation)?,
            shape: self.shape(written, tilesets)?.unwrap_or(template.shape),
        })
    }

    /// `None` if no field says.
    fn shape(&mut self, written: Value, tilesets: &Tilesets) -> ImportResult<Option<Shape>> {
        if let Some(gid) = written.optional("gid").map(Gid::read).transpose()?
            && gid.id() != 0
        {
            self.leave_out("the pictures of tile objects");
            let (tileset, number) = match tilesets.find(gid.id()) {
                Some((tileset, number)) => (Rc::clone(tileset), number),
                None => (Rc::new(Tileset::missing("")), 0),
            };
            return Ok(Some(Shape::Tile(tileset, number)));
        }
        if let Some(outline) = written.optional("polygon").or(written.optional("polyline")) {
            let mut points = Vec::new();
            for point in outline.items()? {
                points.push(DVec2::new(point.required("x")?.number()?, point.required("y")?.number()?));
            }
            let min = points.iter().copied().reduce(DVec2::min).unwrap_or_default();
            let max = points.iter().copied().reduce(DVec2::max).unwrap_or_default();
            return Ok(Some(Shape::Points(min.midpoint(max))));
        }
        Ok(written.flag_or("point", false)?.then_some(Shape::Points(DVec2::ZERO)))
    }
}
