//! `rigreel pose`.

use clap::Args;
use rigreel::{Film, Severity};

use super::inputs::{Inputs, print_diagnostics};
use super::options::{SizeOptions, SpanOptions};
use super::{Failure, console, values};

#[derive(Args)]
pub struct PoseCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// The time of the pose in seconds, or several with commas between them [default: 0, or each frame of a range]
    #[arg(long, value_name = "T", value_delimiter = ',', value_parser = values::seconds, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["from", "to", "frames"])]
    at: Vec<f64>,
    #[command(flatten)]
    span: SpanOptions,
    /// Override the scene's frame rate
    #[arg(long, value_name = "N", value_parser = values::fps)]
    fps: Option<f64>,
    #[command(flatten)]
    size: SizeOptions,
    /// Also print each actor's skinned vertices, in the model's order
    #[arg(long)]
    vertices: bool,
}

impl PoseCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let mut loader = self.size.apply(self.inputs.loader()?);
        if let Some(fps) = self.fps {
            loader = loader.fps(fps);
        }
        let scene = print_diagnostics(loader.load(&self.inputs.paths), Severity::Note)?;
        let times = match &self.at[..] {
            [] if self.span.is_given() => self.span.apply(Film::new(&scene)).times()?,
            [] => vec![0.0],
            times => times.to_vec(),
        };
        times.into_iter().try_for_each(|t| console::print_result(scene.pose_json(t, self.vertices)))
    }
}
