//! `rigreel pose`.

use clap::Args;

use super::inputs::Inputs;
use super::{Failure, console, values};

#[derive(Args)]
pub struct PoseCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// The time of the pose, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds, allow_negative_numbers = true, default_value = "0")]
    at: f64,
    /// Also print each actor's skinned vertices, in the model's order
    #[arg(long)]
    vertices: bool,
}

impl PoseCommand {
    pub fn run(&self) -> Result<(), Failure> {
        console::print_result(self.inputs.load()?.pose_json(self.at, self.vertices))
    }
}
