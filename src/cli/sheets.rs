//! `rigreel contact` and `rigreel sprites`.

use std::path::PathBuf;
use std::slice;

use clap::Args;
use rigreel::{ContactSheet, Picture, Scene, Severity, SpriteSheet};

use super::console::{self, dimensions, escaped_path};
use super::default_output::OutputKind;
use super::inputs::{Inputs, print_diagnostics};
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
        let loader = self.size.apply(self.inputs.options.loader());
        let scene = print_diagnostics(loader.load(&self.inputs.paths), Severity::Note)?;
        signals::protect(&output);
        let picture = self.sheet(&scene).write(&output)?;
        print_written(&escaped_path(&output), &picture);
        Ok(())
    }

    fn sheet<'a>(&self, scene: &'a Scene) -> ContactSheet<'a> {
        let seconds = self.from.unwrap_or(0.0)..self.to.unwrap_or(f64::INFINITY);
        let mut sheet = ContactSheet::new(scene).bones(self.bones).seconds(seconds);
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
    /// The sheet to write; OUT.json goes beside it [default: out/NAME.sprites.png]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    /// The actor whose clips to draw [default: the first actor]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// The clips to draw, or `all` [default: the one that the actor plays]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', conflicts_with = "clip")]
    clips: Vec<String>,
    /// How many directions the actor is drawn facing
    #[arg(long, value_name = "N", default_value_t = 8)]
    directions: u32,
    /// How many frames each clip gets
    #[arg(long, value_name = "N", default_value_t = 8)]
    frames: u32,
    /// The size of each sprite
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "64x64")]
    cell: (u32, u32),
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

impl SpritesCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let output = self.inputs.output_or_default(self.output.as_deref(), OutputKind::Png, "sprites.png")?;
        let scene = self.load()?;
        signals::protect(&output);
        let sheet = self.sheet(&scene);
        let picture = sheet.write(&output)?;
        console::print_left_out("a sprite sheet", &sheet.left_out());
        print_written(&format!("{} and its JSON", escaped_path(&output)), &picture);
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
        Some(if names == ["all"] { &[] } else { names })
    }

    fn load(&self) -> Result<Scene, Failure> {
        if self.chosen_clips().is_none() {
            return self.inputs.load();
        }
        let loader = self.inputs.options.loader_without_clip().all_clips(true);
        print_diagnostics(loader.load(&self.inputs.paths), Severity::Warning)
    }

    fn sheet<'a>(&self, scene: &'a Scene) -> SpriteSheet<'a> {
        let (cell_width, cell_height) = self.cell;
        let mut sheet = SpriteSheet::new(scene)
            .directions(self.directions)
            .frames(self.frames)
            .cell(cell_width, cell_height)
            .elevation(self.elevation)
            .padding(self.padding);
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
