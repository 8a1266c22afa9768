//! `rigreel contact` and `rigreel sprites`.

use std::path::PathBuf;
use std::slice;

use clap::{Args, ValueEnum};
use rigreel::{ContactSheet, Picture, Scene, Severity, SpriteFormat, SpriteSheet};

use super::console::{self, dimensions, escaped_path};
use super::default_output::OutputKind;
use super::inputs::{Inputs, clip_names, print_diagnostics};
use super::options::SizeOptions;
use super::{Failure, signals, values};

#[derive(Args)]
pub struct ContactCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// The picture to write [default: out/NAME.contact.png, or out/NAME.plan.png with --plan]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    /// How many moments to spread over the film, in addition to one for each cut [default: 12 and those that show a
    /// script's beats, or 6 with --views]
    #[arg(long, value_name = "N")]
    count: Option<u32>,
    /// Show just these moments, in seconds
    #[arg(long, value_name = "T,...", value_delimiter = ',', value_parser = values::seconds, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["count", "from", "to", "plan"])]
    at: Vec<f64>,
    /// Start at this time, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds)]
    from: Option<f64>,
    /// Stop before this time, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds)]
    to: Option<f64>,
    /// How many moments are in a row
    #[arg(long, value_name = "N")]
    columns: Option<u32>,
    /// The width of each small picture, or of the map of --plan [default: about 320, or less if the sheet would be too large]
    #[arg(long, value_name = "PIXELS")]
    width: Option<u32>,
    /// Draw the actors' bones: red on the left, blue on the right
    #[arg(long)]
    bones: bool,
    /// Show one actor from its front, its side and above, in place of the film
    #[arg(long)]
    views: bool,
    /// The actor whose views to show; implies --views [default: the first actor]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// Show the set from above, with a metre grid, the actors' routes and the cameras, in place of the film
    #[arg(long, conflicts_with_all = ["views", "actor", "bones", "count", "columns"])]
    plan: bool,
    #[command(flatten)]
    size: SizeOptions,
}

impl ContactCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let extension = if self.plan { "plan.png" } else { "contact.png" };
        let output = self.inputs.output_or_default(self.output.as_deref(), OutputKind::Png, extension)?;
        let loader = self.size.apply(self.inputs.loader()?);
        let scene = print_diagnostics(loader.load(&self.inputs.paths), Severity::Note)?;
        signals::protect(&output);
        let picture = self.sheet(&scene).write(&output)?;
        print_written(&escaped_path(&output), &picture);
        Ok(())
    }

    fn sheet<'a>(&self, scene: &'a Scene) -> ContactSheet<'a> {
        let seconds = self.from.unwrap_or(0.0)..self.to.unwrap_or(f64::INFINITY);
        let mut sheet =
            ContactSheet::new(scene).bones(self.bones).seconds(seconds).at(self.at.iter().copied());
        if let Some(count) = self.count {
            sheet = sheet.count(count);
        }
        if let Some(columns) = self.columns {
            sheet = sheet.columns(columns);
        }
        if let Some(width) = self.width {
            sheet = sheet.width(width);
        }
        if self.views || self.actor.is_some() {
            sheet = sheet.views(self.actor.as_deref());
        }
        if self.plan {
            sheet = sheet.plan();
        }
        sheet
    }
}

#[derive(Args)]
pub struct SpritesCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// The sheet to write; OUT.json or OUT.tres goes beside it [default: out/NAME.sprites.png]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    /// The actor whose clips to draw [default: the first actor]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// The clips to draw, or `all`; a * stands for any text [default: the one that the actor plays]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', conflicts_with = "clip")]
    clips: Vec<String>,
    /// How many directions the actor is drawn facing
    #[arg(long, value_name = "N", default_value_t = 8)]
    directions: u32,
    /// How many frames each clip gets
    #[arg(long, value_name = "N", default_value_t = 8)]
    frames: u32,
    /// Give each clip about this many frames for each of its seconds, in place of --frames
    #[arg(long, value_name = "N", value_parser = values::fps, conflicts_with = "frames")]
    fps: Option<f64>,
    /// Mark these clips as played once, and end each on its last pose [default: those that end in another pose]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    once: Vec<String>,
    /// Mark these clips as loops, even if --once names them
    #[arg(long = "loop", value_name = "A,B,...", value_delimiter = ',')]
    looping: Vec<String>,
    /// The size of each sprite [default: 64x64, or more if --pixels-per-unit needs it]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    cell: Option<(u32, u32)>,
    /// Fix the scale, so that several sheets match [default: the largest that fits]
    #[arg(long, value_name = "N")]
    pixels_per_unit: Option<f64>,
    /// Fix the point that the actor stands on, in pixels from each cell's top left
    #[arg(long, value_name = "X,Y", value_parser = values::pixel)]
    pivot: Option<(u32, u32)>,
    /// Cut off each sprite's transparent edges, and pack the sprites tightly
    #[arg(long)]
    trim: bool,
    /// Also write a normal map, as OUT.normal.png
    #[arg(long)]
    normal_map: bool,
    /// Move these meshes or attached props to a sheet of their own, OUT.NAME.png; may be repeated
    #[arg(long, value_name = "[NAME=]MESH,...", value_parser = values::layer)]
    layer: Vec<(String, Vec<String>)>,
    /// What reads the file that describes the cells
    #[arg(long, value_enum, ignore_case = true, default_value = "aseprite")]
    format: FormatName,
    /// How far the view looks down: 0 is level, and 90 is from above
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, default_value_t = 30.0)]
    elevation: f64,
    /// Draw a line around each sprite, in this CSS colour or in black
    #[arg(long, value_name = "COLOUR", value_parser = values::colour, num_args = 0..=1, default_missing_value = "black")]
    outline: Option<[u8; 3]>,
    /// Use only the colours of this image
    #[arg(long, value_name = "IMAGE")]
    palette: Option<PathBuf>,
    /// How many transparent pixels to leave between the cells
    #[arg(long, value_name = "PIXELS", default_value_t = 0)]
    padding: u32,
    /// List these bones' positions in each cell, in the JSON
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    bones: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatName {
    Aseprite,
    Phaser,
    Godot,
}

impl SpritesCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let output = self.inputs.output_or_default(self.output.as_deref(), OutputKind::Png, "sprites.png")?;
        let scene = self.load()?;
        signals::protect(&output);
        let sheet = self.sheet(&scene);
        let picture = sheet.write(&output)?;
        console::print_left_out("a sprite sheet", &sheet.left_out());
        let mut files = escaped_path(&output);
        if !self.layer.is_empty() {
            files += &format!(", {}", console::counted(self.layer.len(), "layer"));
        }
        if self.normal_map {
            files += ", its normal map";
        }
        let atlas = if self.format == FormatName::Godot { "resource" } else { "JSON" };
        print_written(&format!("{files} and its {atlas}"), &picture);
        Ok(())
    }

    /// The clips that were asked for, or an empty list for all. `None` leaves the actor the clip that it plays.
    fn chosen_clips(&self) -> Option<&[String]> {
        let names = match &self.inputs.options.clip {
            Some(clip) if self.actor.is_some() || clip == "all" => slice::from_ref(clip),
            // `--clip` alone cannot tell which of a scene's actors is meant, so the loader takes it as it always does.
            Some(_) => return None,
            None if self.clips.is_empty() => return None,
            None => &self.clips,
        };
        Some(clip_names(names))
    }

    fn load(&self) -> Result<Scene, Failure> {
        if self.chosen_clips().is_some() {
            return self.inputs.load_all_clips();
        }
        let names_clips = !self.once.is_empty() || !self.looping.is_empty();
        print_diagnostics(
            self.inputs.loader()?.all_clips(names_clips).load(&self.inputs.paths),
            Severity::Note,
        )
    }

    fn sheet<'a>(&self, scene: &'a Scene) -> SpriteSheet<'a> {
        let mut sheet = SpriteSheet::new(scene)
            .directions(self.directions)
            .frames(self.frames)
            .elevation(self.elevation)
            .padding(self.padding)
            .trim(self.trim)
            .normal_map(self.normal_map)
            .format(match self.format {
                FormatName::Aseprite => SpriteFormat::Aseprite,
                FormatName::Phaser => SpriteFormat::Phaser,
                FormatName::Godot => SpriteFormat::Godot,
            });
        if let Some(fps) = self.fps {
            sheet = sheet.fps(fps);
        }
        for (names, loops) in [(&self.once, false), (&self.looping, true)] {
            if !names.is_empty() {
                sheet = sheet.looping(clip_names(names), loops);
            }
        }
        if let Some((width, height)) = self.cell {
            sheet = sheet.cell(width, height);
        }
        if let Some(scale) = self.pixels_per_unit {
            sheet = sheet.pixels_per_unit(scale);
        }
        if let Some((x, y)) = self.pivot {
            sheet = sheet.pivot(x, y);
        }
        for (name, meshes) in &self.layer {
            sheet = sheet.layer(name, meshes);
        }
        if let Some(actor) = &self.actor {
            sheet = sheet.actor(actor);
        }
        if let Some(colour) = self.outline {
            sheet = sheet.outline(colour);
        }
        if let Some(image) = &self.palette {
            sheet = sheet.palette(image);
        }
        for bone in &self.bones {
            sheet = sheet.bone(bone);
        }
        if let Some(clips) = self.chosen_clips() {
            sheet = sheet.clips(clips);
        }
        sheet
    }
}

fn print_written(files: &str, picture: &Picture) {
    console::print_status(&format!("Wrote {files}: {}", dimensions((picture.width(), picture.height()))));
}
