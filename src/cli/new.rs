//! `rigreel new`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use clap::Args;

use super::console::{self, escaped_path};
use super::{Failure, signals};

const STARTER_SCENE: &str = include_str!("../builtin/starter.json");

#[derive(Args)]
pub struct NewCommand {
    /// The file to write, with or without .json. An existing file is never replaced
    #[arg(default_value = "scene")]
    name: PathBuf,
}

impl NewCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let path = self.scene_path();
        let name = escaped_path(&path);
        // The file is too short to be worth stopping in the middle of.
        signals::defer();
        if let Err(cause) = write_starter_scene(&path) {
            let message = if cause.kind() == ErrorKind::AlreadyExists && path.exists() {
                format!("`{name}` exists already; give another name, as in `rigreel new second`")
            } else {
                format!("cannot write `{name}`: {cause}")
            };
            return Err(Failure::Failed(message));
        }
        let argument = shell_argument(&name);
        console::print_status(&format!(
            "Wrote {name}. Try:\n  rigreel render {argument}\n  rigreel check {argument}\n  rigreel contact {argument}"
        ));
        Ok(())
    }

    fn scene_path(&self) -> PathBuf {
        let is_folder =
            self.name.file_name().is_none() || self.name.to_string_lossy().ends_with(path::is_separator);
        if is_folder {
            self.name.join("scene.json")
        } else if self.name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            self.name.clone()
        } else {
            self.name.with_added_extension("json")
        }
    }
}

/// Fails if the file exists, and leaves no unfinished one.
fn write_starter_scene(path: &Path) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let written = File::create_new(path)?.write_all(STARTER_SCENE.as_bytes());
    if written.is_err() {
        _ = fs::remove_file(path);
    }
    written
}

/// A file's name as it must be typed in a shell, so that it is one argument and is not taken for an option.
fn shell_argument(name: &str) -> String {
    let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
    if name.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c)) {
        name
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}
