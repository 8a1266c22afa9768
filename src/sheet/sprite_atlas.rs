//! The JSON that goes with a sprite sheet, in Aseprite's array layout or, for Phaser, in its hash layout.

use glam::DVec2;
use serde_json::{Map, Value, json};

use super::sprite_framing::SpriteFraming;
use super::sprite_page::{SpritePage, SpriteRect};
use crate::base::picture::Size;

/// The ways that an actor faces as it turns, for a viewer who is to the south.
const COMPASS_POINTS: [&str; 8] = ["s", "se", "e", "ne", "n", "nw", "w", "sw"];

pub struct SpriteAtlas<'a> {
    /// The file name of the sheet's picture.
    pub image_name: &'a str,
    pub normal_map_name: Option<&'a str>,
    pub page: &'a SpritePage,
    pub framing: SpriteFraming,
    pub direction_count: u32,
    /// In the order of the page's rectangles.
    pub strips: &'a [SpriteStrip<'a>],
}

/// One clip from one direction.
pub struct SpriteStrip<'a> {
    pub clip_name: &'a str,
    /// Counted from 0, in which the actor faces the viewer.
    pub direction: u32,
    /// The seconds that each sprite shows for.
    pub interval: f64,
    pub loops: bool,
    /// At least one.
    pub sprites: Vec<Sprite<'a>>,
}

pub struct Sprite<'a> {
    pub clip_time: f64,
    /// The names of the foot bones that are on the ground.
    pub feet_down: Vec<&'a str>,
    /// Each tracked bone's name, and its head in pixels from the cell's top left.
    pub bones: Vec<(&'a str, DVec2)>,
}

impl SpriteAtlas<'_> {
    /// The whole file, with one line for each frame.
    pub fn to_json(&self) -> String {
        let frames = Vec::from_iter(self.frames().map(|frame| frame.to_string()));
        format!("{{\"frames\": [\n  {}\n],\n\"meta\": {:#}}}\n", frames.join(",\n  "), self.meta())
    }

    /// Phaser's `createFromAseprite` looks each frame up by its number, and takes a frame's `pivot` as shares of its cell.
    pub fn to_phaser_json(&self) -> String {
        let SpriteFraming { cell, pivot: [x, y], .. } = self.framing;
        let pivot =
            json!({"x": f64::from(x) / f64::from(cell.width), "y": f64::from(y) / f64::from(cell.height)});
        let member = |(number, mut frame): (usize, Value)| {
            frame["pivot"] = pivot.clone();
            format!("\"{number}\": {frame}")
        };
        let frames = Vec::from_iter(self.frames().enumerate().map(member));
        format!("{{\"frames\": {{\n  {}\n}},\n\"meta\": {:#}}}\n", frames.join(",\n  "), self.meta())
    }

    pub fn tag_name(&self, strip: &SpriteStrip) -> String {
        tag_name(strip.clip_name, strip.direction, self.direction_count)
    }

    fn frames(&self) -> impl Iterator<Item = Value> {
        let sprites =
            self.strips.iter().flat_map(|strip| (0..).zip(&strip.sprites).map(move |sprite| (strip, sprite)));
        sprites.zip(&self.page.rects).map(|((strip, (frame, sprite)), rect)| {
            let name = format!("{}_{frame}", self.tag_name(strip));
            self.frame(sprite, &name, rect, duration_in_ms(strip.interval, frame))
        })
    }

    /// `first_frame` is the index of the strip's first sprite among all the sheet's.
    fn tag(&self, strip: &SpriteStrip, first_frame: usize) -> Value {
        let mut tag = json!({
            "name": self.tag_name(strip),
            "from": first_frame,
            "to": first_frame + strip.sprites.len() - 1,
            "direction": "forward",
            "color": "#000000ff",
            "clip": strip.clip_name,
            "angle": rounded(f64::from(strip.direction * 360) / f64::from(self.direction_count)),
            "loop": strip.loops,
        });
        if !strip.loops {
            // As Aseprite writes it.
            tag["repeat"] = "1".into();
        }
        tag
    }

    fn frame(&self, sprite: &Sprite, name: &str, rect: &SpriteRect, duration_in_ms: u64) -> Value {
        let bone = |&(name, head): &(&str, DVec2)| {
            (name.to_owned(), json!({"x": rounded(head.x), "y": rounded(head.y)}))
        };
        let bones: Map<_, _> = sprite.bones.iter().map(bone).collect();
        let Size { width, height } = self.framing.cell;
        json!({
            "filename": name,
            "frame": rectangle(rect.in_sheet, rect.size),
            "rotated": false,
            "trimmed": rect.size != self.framing.cell,
            "spriteSourceSize": rectangle(rect.in_cell, rect.size),
            "sourceSize": {"w": width, "h": height},
            "duration": duration_in_ms,
            "time": rounded(sprite.clip_time),
            "contacts": sprite.feet_down,
            "bones": bones,
        })
    }

    fn meta(&self) -> Value {
        let mut tags = Vec::new();
        let mut first_frame = 0;
        for strip in self.strips {
            tags.push(self.tag(strip, first_frame));
            first_frame += strip.sprites.len();
        }
        let Size { width, height } = self.page.colours.size();
        let [pivot_x, pivot_y] = self.framing.pivot;
        let pivot = json!({"x": pivot_x, "y": pivot_y});
        let pivot_key = json!({"frame": 0, "bounds": rectangle([0, 0], self.framing.cell), "pivot": pivot});
        let mut meta = json!({
            "app": "rigreel",
            "version": env!("CARGO_PKG_VERSION"),
            "image": self.image_name,
            "format": "RGBA8888",
            "size": {"w": width, "h": height},
            "scale": "1",
            "frameTags": tags,
            "layers": [],
            "slices": [{"name": "pivot", "color": "#0000ffff", "keys": [pivot_key]}],
            "pivot": pivot,
            "pixelsPerUnit": self.framing.pixels_per_unit,
        });
        if let Some(name) = self.normal_map_name {
            meta["normalMap"] = name.into();
        }
        meta
    }
}

fn rectangle([x, y]: [u32; 2], Size { width, height }: Size) -> Value {
    json!({"x": x, "y": y, "w": width, "h": height})
}

/// The clip's name, with a point of the compass where there is one for each direction, or else with degrees.
fn tag_name(clip_name: &str, direction: u32, direction_count: u32) -> String {
    match direction_count {
        1 => clip_name.to_owned(),
        2 | 4 | 8 => format!("{clip_name}_{}", COMPASS_POINTS[(direction * 8 / direction_count) as usize]),
        _ => format!("{clip_name}_{:03}", (direction * 360 + direction_count / 2) / direction_count),
    }
}

/// How long a strip's frame shows for. The running total is what is rounded, so that a cycle keeps its length.
fn duration_in_ms(interval: f64, frame: u32) -> u64 {
    let start_of = |frame: u32| (1000.0 * interval * f64::from(frame)).round() as u64;
    (start_of(frame + 1) - start_of(frame)).max(1)
}

/// To three decimal places. Adding zero turns -0 into 0.
fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_names_its_direction_by_compass_point_or_by_degrees() {
        assert_eq!(tag_name("walk", 0, 1), "walk");
        assert_eq!(tag_name("walk", 1, 4), "walk_e");
        assert_eq!(tag_name("walk", 7, 8), "walk_sw");
        assert_eq!(tag_name("walk", 1, 7), "walk_051");
    }

    #[test]
    fn rounded_durations_add_up_to_the_length_of_the_cycle() {
        assert_eq!([0, 1, 2].map(|frame| duration_in_ms(1.0 / 3.0, frame)), [333, 334, 333]);
    }
}
