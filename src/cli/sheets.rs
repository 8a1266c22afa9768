//! `rigreel contact` and `rigreel sprites`.

use std::path::{Path, PathBuf};

use clap::Args;
use rigreel::{ContactSheet, Picture, Severity, SpriteSheet};

use super::console::{self, plain};
use super::convert::default_output;
use super::{Failure, Inputs, values};

#[derive(Args)]
pub struct Contact {
    #[command(flatten)]
    inputs: Inputs,
    /// The picture to write [default: out/NAME.contact.png]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    /// How many moments to spread over the film, beside one for each cut [default: 12, or 6 with --views]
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
    /// Of each small picture [default: about 320]
    #[arg(long, value_name = "PIXELS")]
    width: Option<u32>,
    /// Draw the actors' bones: red on the left, blue on the right
    #[arg(long)]
    bones: bool,
    /// Show one actor from its front, its side and above, in place of the film
    #[arg(long)]
    views: bool,
    /// Whose views to show; implies --views [default: the first actor]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
}

impl Contact {
    pub fn run(&self) -> Result<(), Failure> {
        let output =
            self.output.clone().unwrap_or_else(|| default_output(&self.inputs.paths[0], "contact.png"));
        let scene = console::load(&self.inputs.loading.loader(), &self.inputs.paths, Severity::Note)?;
        let sheet = ContactSheet::new(&scene)
            .bones(self.bones)
            .seconds(self.from.unwrap_or(0.0)..self.to.unwrap_or(f64::INFINITY));
        let sheet = self.count.into_iter().fold(sheet, ContactSheet::count);
        let sheet = self.columns.into_iter().fold(sheet, ContactSheet::columns);
        let sheet = self.width.into_iter().fold(sheet, ContactSheet::width);
        let sheet =
            if self.views || self.actor.is_some() { sheet.views(self.actor.as_deref()) } else { sheet };
        say_written(&output, &sheet.write(&output)?, "");
        Ok(())
    }
}

#[derive(Args)]
pub struct Sprites {
    #[command(flatten)]
    inputs: Inputs,
    /// The sheet to write; OUT.json goes beside it [default: out/NAME.sprites.png]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    /// Whose clips to draw [default: the first actor]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// Several clips, or `all` [default: the one that it plays]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', conflicts_with = "clip")]
    clips: Vec<String>,
    /// How many ways it faces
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
    /// Clear pixels between the cells
    #[arg(long, value_name = "PIXELS", default_value_t = 0)]
    padding: u32,
    /// Give these bones' places in each cell, in the JSON
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    bones: Vec<String>,
}

impl Sprites {
    pub fn run(&self) -> Result<(), Failure> {
        let output =
            self.output.clone().unwrap_or_else(|| default_output(&self.inputs.paths[0], "sprites.png"));
        // `--clip` alone cannot tell which of a scene's actors is meant.
        let loading = &self.inputs.loading;
        let wanted = loading.clip.as_ref().map_or(self.clips.clone(), |clip| vec![clip.clone()]);
        let is_chosen = !self.clips.is_empty()
            || loading.clip.as_ref().is_some_and(|clip| self.actor.is_some() || clip == "all");
        let loader = if is_chosen { loading.loader_without_clip().all_clips(true) } else { loading.loader() };
        let scene = console::load(
            &loader,
            &self.inputs.paths,
            if is_chosen { Severity::Warning } else { Severity::Note },
        )?;

        let sheet = SpriteSheet::new(&scene)
            .directions(self.directions)
            .frames(self.frames)
            .cell(self.cell.0, self.cell.1);
        let sheet =
            self.actor.iter().fold(sheet.elevation(self.elevation).padding(self.padding), SpriteSheet::actor);
        let sheet = self.outline.into_iter().fold(sheet, SpriteSheet::outline);
        let sheet = self.palette.iter().fold(sheet, SpriteSheet::palette);
        let sheet = self.bones.iter().fold(sheet, SpriteSheet::bone);
        let sheet = if is_chosen { sheet.clips(wanted.iter().filter(|_| wanted != ["all"])) } else { sheet };
        say_written(&output, &sheet.write(&output)?, " and its JSON");
        Ok(())
    }
}

fn say_written(output: &Path, picture: &Picture, more: &str) {
    console::say(&format!(
        "Wrote {}{more}: {}x{}\n",
        plain(&output.to_string_lossy()),
        picture.width(),
        picture.height()
    ));
}
