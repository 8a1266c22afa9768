//! Where each sprite is on its sheet, and the JSON that says so, in Aseprite's array layout.

use glam::DVec2;
use serde_json::{Map, Value, json};

use crate::base::limits;
use crate::base::picture::Size;

/// One clip from one direction is a strip. Strips go down the sheet, in as many columns as it takes.
pub struct Grid {
    pub cell: Size,
    pub padding: u32,
    /// The cells in the longest strip.
    pub frames: u32,
    pub strips: u32,
}

impl Grid {
    fn rows(&self) -> u32 {
        let most = ((limits::PICTURE_SIDE + self.padding) / (self.cell.height + self.padding)).max(1);
        self.strips.div_ceil(self.strips.div_ceil(most))
    }

    pub fn size(&self) -> [u64; 2] {
        let extent = |cells: u64, side: u32| cells * u64::from(side + self.padding) - u64::from(self.padding);
        let across = u64::from(self.strips.div_ceil(self.rows())) * u64::from(self.frames);
        [extent(across, self.cell.width), extent(self.rows().into(), self.cell.height)]
    }

    /// Of its top left.
    pub fn place(&self, strip: u32, frame: u32) -> [u32; 2] {
        let column = strip / self.rows() * self.frames + frame;
        [column * (self.cell.width + self.padding), strip % self.rows() * (self.cell.height + self.padding)]
    }
}

pub struct Sprite<'a> {
    pub time: f64,
    pub contacts: Vec<&'a str>,
    /// In pixels from the cell's top left.
    pub bones: Vec<(&'a str, DVec2)>,
}

pub struct Strip<'a> {
    pub clip: &'a str,
    /// Of how many directions.
    pub direction: (u32, u32),
    /// The seconds that each sprite shows for.
    pub interval: f64,
    pub sprites: Vec<Sprite<'a>>,
}

/// The viewer is to the south.
fn tag(Strip { clip, direction: (direction, of), .. }: &Strip) -> String {
    const COMPASS: [&str; 8] = ["s", "se", "e", "ne", "n", "nw", "w", "sw"];
    match of {
        1 => clip.to_string(),
        2 | 4 | 8 => format!("{clip}_{}", COMPASS[(direction * 8 / of) as usize]),
        _ => format!("{clip}_{:03}", (direction * 360 + of / 2) / of),
    }
}

/// `scale` is the pixels in one unit.
pub fn describe(grid: &Grid, strips: &[Strip], pivot: [u32; 2], scale: f64, image: &str) -> String {
    let (Size { width, height }, tidy) = (grid.cell, |number: f64| (number * 1e3).round() / 1e3 + 0.0);
    let (whole, pivot) =
        (json!({"x": 0, "y": 0, "w": width, "h": height}), json!({"x": pivot[0], "y": pivot[1]}));
    let (mut frames, mut tags) = (Vec::new(), Vec::new());
    for (number, strip) in (0..).zip(strips) {
        let (name, (direction, of)) = (tag(strip), strip.direction);
        tags.push(json!({
            "name": name, "from": frames.len(), "to": frames.len() + strip.sprites.len() - 1, "direction": "forward",
            "color": "#000000ff", "clip": strip.clip, "angle": tidy(f64::from(direction * 360) / f64::from(of)),
        }));
        // Rounded as they add up, so that the cycle keeps its length.
        let elapsed = |frames: u32| (1000.0 * strip.interval * f64::from(frames)).round() as u64;
        for (frame, Sprite { time, contacts, bones }) in (0..).zip(&strip.sprites) {
            let [x, y] = grid.place(number, frame);
            let bones =
                bones.iter().map(|&(name, at)| (name.to_owned(), json!({"x": tidy(at.x), "y": tidy(at.y)})));
            frames.push(json!({
                "filename": format!("{name}_{frame}"),
                "frame": {"x": x, "y": y, "w": width, "h": height},
                "rotated": false, "trimmed": false, "spriteSourceSize": whole, "sourceSize": {"w": width, "h": height},
                "duration": (elapsed(frame + 1) - elapsed(frame)).max(1),
                "time": tidy(*time), "contacts": contacts, "bones": Map::from_iter(bones),
            }));
        }
    }
    let [across, down] = grid.size();
    let meta = json!({
        "app": "rigreel", "version": env!("CARGO_PKG_VERSION"), "image": image, "format": "RGBA8888",
        "size": {"w": across, "h": down}, "scale": "1", "frameTags": tags, "layers": [],
        "slices": [{"name": "pivot", "color": "#0000ffff", "keys": [{"frame": 0, "bounds": whole, "pivot": pivot}]}],
        "pivot": pivot, "pixelsPerUnit": scale,
    });
    let lines: Vec<_> = frames.iter().map(Value::to_string).collect();
    format!("{{\"frames\": [\n  {}\n],\n\"meta\": {meta:#}}}\n", lines.join(",\n  "))
}
