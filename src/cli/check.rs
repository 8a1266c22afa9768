//! `rigreel check`.

use clap::Args;
use rigreel::{Error, ErrorKind, Review, Scene, Severity};

use super::console::{self, counted};
use super::inputs::Inputs;
use super::options::SizeOptions;
use super::{Failure, scene_summary};

#[derive(Args)]
pub struct CheckCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// Print the result as JSON, whether or not the scene passes
    #[arg(long)]
    json: bool,
    /// Fail on faults in the film with this code, such as foot-slide, or on `all`, unless the scene allows them
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Only load the files, without looking for faults in the film
    #[arg(long, conflicts_with = "deny")]
    no_watch: bool,
    #[command(flatten)]
    size: SizeOptions,
}

impl CheckCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let loader = self.size.apply(self.inputs.options.loader()).decode_sounds(true).measure_clips(true);
        let scene = match loader.load(&self.inputs.paths) {
            Ok(scene) => scene,
            Err(error) => return self.fail_to_load(error),
        };
        let review = if self.no_watch { None } else { Some(self.review(&scene)?) };
        let diagnostics = review.as_ref().map_or(scene.diagnostics(), Review::diagnostics);
        // The scene has loaded, so any error is a fault that was denied.
        let denied = diagnostics.count(Severity::Error);
        if self.json {
            console::print_result(scene.check_json(review.as_ref()))?;
            return if denied == 0 { Ok(()) } else { Err(Failure::Silent) };
        }
        console::print_diagnostics(diagnostics, Severity::Note);
        if denied > 0 {
            return Err(Failure::Failed(format!(
                "stopped by {}, because of --deny",
                counted(denied, "fault")
            )));
        }
        console::print_result(scene_summary::to_text(&scene, review.as_ref()))
    }

    fn fail_to_load(&self, error: Error) -> Result<(), Failure> {
        if self.json && error.kind() == ErrorKind::Input {
            console::print_result(error.check_json())?;
            return Err(Failure::Silent);
        }
        console::print_diagnostics(error.diagnostics(), Severity::Note);
        Err(error.into())
    }

    fn review(&self, scene: &Scene) -> Result<Review, Error> {
        let mut review = scene.review();
        for code in &self.deny {
            review = review.deny(code)?;
        }
        Ok(review)
    }
}
