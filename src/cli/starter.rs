//! `rigreel new`.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::Failure;
use super::console::{self, plain};

const SCENE: &str = include_str!("../builtin/starter.json");

#[derive(Args)]
pub struct New {
    /// The file to write, with or without .json. One that exists is left alone
    #[arg(default_value = "scene")]
    name: PathBuf,
}

impl New {
    pub fn run(&self) -> Result<(), Failure> {
        let is_json = self.name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        let is_folder =
            self.name.file_name().is_none() || self.name.to_string_lossy().ends_with(std::path::is_separator);
        let path = match (is_folder, is_json) {
            (true, _) => self.name.join("scene.json"),
            (_, true) => self.name.clone(),
            _ => self.name.with_added_extension("json"),
        };
        let name = plain(&path.to_string_lossy());
        create(&path).map_err(|cause| {
            Failure::Failed(match cause.kind() {
                ErrorKind::AlreadyExists if path.exists() => {
                    format!("`{name}` exists already; give another name, as in `rigreel new second`")
                }
                _ => format!("cannot write `{name}`: {cause}"),
            })
        })?;
        let word = for_a_shell(&name);
        console::say(&format!(
            "Wrote {name}. Try:\n  rigreel render {word}\n  rigreel check {word}\n  rigreel contact {word}\n"
        ));
        Ok(())
    }
}

fn create(path: &Path) -> std::io::Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    std::fs::File::create_new(path)?
        .write_all(SCENE.as_bytes())
        .inspect_err(|_| _ = std::fs::remove_file(path))
}

fn for_a_shell(name: &str) -> String {
    let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
    if name.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c)) {
        name
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}
