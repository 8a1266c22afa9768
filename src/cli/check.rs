//! `rigreel check`.

use clap::Args;
use rigreel::{Diagnostic, Error, ErrorKind, Fixes, Loader, Review, Scene, Severity};

use super::console::{self, counted, escaped, escaped_path};
use super::inputs::{Inputs, STDIN, read_stdin};
use super::options::SizeOptions;
use super::{Failure, json_report, scene_summary, signals};

#[derive(Args)]
pub struct CheckCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// Print the result as JSON, whether or not the scene passes
    #[arg(long)]
    json: bool,
    /// First correct the misspelt fields and names that leave no doubt, in place; with -, print the corrected scene
    #[arg(long)]
    fix: bool,
    /// Fail on faults in the film with this code, such as foot-slide, or on `all`, unless the scene allows them
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Only load the files, without looking for faults in the film
    #[arg(long, conflicts_with = "deny")]
    no_watch: bool,
    #[command(flatten)]
    size: SizeOptions,
}

/// What `--fix` has found, and not yet saved.
struct Fixed {
    fixes: Fixes,
    /// As it was read, if it is the input.
    stdin: Option<Vec<u8>>,
}

impl CheckCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let (loader, fixed) = if self.fix { self.find_fixes()? } else { (self.inputs.loader()?, None) };
        let loader = self.size.apply(loader).decode_sounds(true).measure_clips(true);
        let loaded = match loader.load(&self.inputs.paths) {
            Err(error) if error.kind() == ErrorKind::Usage => return Err(error.into()),
            loaded => loaded,
        };
        let review =
            loaded.as_ref().ok().filter(|_| !self.no_watch).map(|scene| self.review(scene)).transpose()?;
        // Only now is the command line known to be right.
        let fixes = fixed.map(|fixed| self.save(fixed)).transpose()?;
        let scene = match loaded {
            Ok(scene) => scene,
            Err(error) => return self.fail_to_load(error, fixes.as_ref()),
        };
        let diagnostics = review.as_ref().map_or(scene.diagnostics(), Review::diagnostics);
        // The scene has loaded, so any error is a fault that was denied.
        let denied = diagnostics.count(Severity::Error);
        if self.json {
            print_json(scene.check_json(review.as_ref()), fixes.as_ref())?;
            return if denied == 0 { Ok(()) } else { Err(Failure::Silent) };
        }
        console::print_diagnostics(diagnostics, Severity::Note);
        if denied > 0 {
            return Err(Failure::Failed(format!(
                "stopped by {}, because of --deny",
                counted(denied, "fault")
            )));
        }
        if self.fix && self.reads_stdin() {
            return Ok(());
        }
        console::print_result(scene_summary::to_text(&scene, review.as_ref()))
    }

    fn reads_stdin(&self) -> bool {
        self.inputs.paths.iter().any(|path| path == STDIN)
    }

    /// Also gives a loader that reads the corrected files.
    fn find_fixes(&self) -> Result<(Loader, Option<Fixed>), Failure> {
        let mut loader = self.inputs.options.loader();
        if self.reads_stdin() && self.inputs.paths.len() > 1 {
            return Err(Failure::Usage("`--fix` takes `-` only as the one input".into()));
        }
        let stdin = self.reads_stdin().then(read_stdin).transpose()?;
        if let Some(text) = &stdin {
            loader = loader.file(STDIN, &text[..]);
        }
        let fixes = loader.fix(&self.inputs.paths)?;
        for path in &self.inputs.paths {
            if let Some(contents) = fixes.contents(path) {
                loader = loader.file(path, contents);
            }
        }
        Ok((loader, Some(Fixed { fixes, stdin })))
    }

    /// Saves or prints the corrected files, and says what changed.
    fn save(&self, Fixed { fixes, stdin }: Fixed) -> Result<Fixes, Failure> {
        match &stdin {
            Some(_) if self.json => {}
            Some(text) => console::print_bytes(fixes.contents(STDIN).unwrap_or(text))?,
            None => {
                signals::protect(&self.inputs.paths[0]);
                fixes.save()?;
            }
        }
        if !self.json {
            let mut fixed = Vec::from_iter(fixes.diagnostics().iter());
            fixed.sort_by_key(|fixed| (fixed.file(), fixed.line(), fixed.column()));
            for diagnostic in fixed {
                console::print_status(&fixed_line(diagnostic));
            }
        }
        Ok(fixes)
    }

    fn fail_to_load(&self, error: Error, fixes: Option<&Fixes>) -> Result<(), Failure> {
        if self.json && error.kind() == ErrorKind::Input {
            print_json(error.check_json(), fixes)?;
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

fn fixed_line(fixed: &Diagnostic) -> String {
    let file = fixed.file().map(escaped_path).unwrap_or_default();
    let meant = escaped(fixed.suggestion().unwrap_or_default());
    format!("Fixed {file}:{}, with `{meant}`: {}", fixed.line().unwrap_or(1), fixed.message())
}

fn print_json(report: String, fixes: Option<&Fixes>) -> Result<(), Failure> {
    let Some(fixes) = fixes else { return console::print_result(report) };
    let mut report = json_report::parsed(&report);
    report["fixed"] = json_report::diagnostics_json(fixes.diagnostics());
    json_report::print(&report)
}
