//! Turns the name in a scene into a local file, and reads it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::Root;
use crate::base::diagnostic::{Code, Finding, listed, nearest, quoted};
use crate::base::limits;

/// Where one scene's files may be, and which have been looked for.
#[derive(Clone, Default)]
pub struct Store {
    root: Option<Root>,
    /// Found or not, so that the preview can watch for them.
    pub sought: Vec<PathBuf>,
}

impl Store {
    pub fn within(root: Option<Root>) -> Self {
        Self { root, sought: Vec::new() }
    }

    /// The same bounds, and an empty list.
    pub fn fork(&self) -> Self {
        Self::within(self.root.clone())
    }

    /// The user may give a file from anywhere; but one that lies in the root may be a stranger's link.
    pub fn admit(&self, input: &Path) -> Result<(), Finding> {
        match &self.root {
            Some(root) if is_linked(input, root) => Err(Root::refusal(&input.to_string_lossy())),
            _ => Ok(()),
        }
    }

    /// The file that `name` means when it is written in the file `referrer`.
    pub fn find(&self, name: &str, referrer: &Path) -> Result<PathBuf, Finding> {
        refuse_url(name)?;
        let folder = referrer.parent().unwrap_or(Path::new(""));
        let exact = folder.join(name);
        if self.root.is_none() && exact.exists() {
            return Ok(exact);
        }
        let confine = |is_inside: fn(&Root, &Path) -> bool, path: &Path| match &self.root {
            Some(root) if !is_inside(root, path) => Err(Root::refusal(name)),
            _ => Ok(()),
        };
        // Scenes made on Windows or macOS get away with backslashes and the wrong letter case.
        let name = name.replace('\\', "/");
        let mut path = folder.to_owned();
        for step in Path::new(&name).components() {
            confine(Root::may_pass, &path.join(step))?;
            match step {
                Component::Normal(wanted) if !path.join(step).exists() => {
                    path.push(in_any_case(&path, &wanted.to_string_lossy(), &name, folder)?);
                    confine(Root::may_pass, &path)?;
                }
                _ => path.push(step),
            }
        }
        confine(Root::holds, &path).map(|()| path)
    }

    /// The first of `names` that can be found; or else what is wrong with the first. Either is noted as sought.
    pub fn find_any(&mut self, names: &[String], referrer: &Path) -> Result<PathBuf, Finding> {
        let Some((name, others)) = names.split_first() else { return Err(missing(referrer, referrer)) };
        let found = self.find(name, referrer).or_else(|finding| {
            others.iter().find_map(|other| self.find(other, referrer).ok()).ok_or(finding)
        });
        match &found {
            Ok(path) => self.sought.push(path.clone()),
            Err(finding) if finding.is_refusal() => {}
            Err(_) => self.sought.push(referrer.with_file_name("").join(name.replace('\\', "/"))),
        }
        found
    }
}

/// Whether some step of `path` is a link from inside the root to outside.
fn is_linked(path: &Path, root: &Root) -> bool {
    path.ancestors().any(|step| {
        step.is_symlink() && step.parent().is_some_and(|folder| root.holds(folder)) && !root.holds(step)
    })
}

/// The one entry of `folder` that is `wanted` but for its letter case. That is a step of `name`, written in `from`.
fn in_any_case(folder: &Path, wanted: &str, name: &str, from: &Path) -> Result<String, Finding> {
    let (mut fits, lower) = (entries(folder), wanted.to_lowercase());
    fits.retain(|entry| entry.to_lowercase() == lower);
    match &fits[..] {
        [] => Err(missing(&from.join(name), &folder.join(wanted))),
        [only] => Ok(only.clone()),
        _ => {
            let message =
                format!("{} could be any of {}", quoted(name), listed(fits.iter().map(String::as_str)));
            Err(Finding::error(Code::MissingFile, message).help("use the exact letter case"))
        }
    }
}

/// Only regular files are opened: a pipe or a device could block, or never end.
pub fn read(path: &Path) -> Result<Vec<u8>, Finding> {
    let name = quoted(&path.to_string_lossy());
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => {
            refuse_url(&path.to_string_lossy()).err().unwrap_or_else(|| missing(path, path))
        }
        _ => Finding::error(Code::UnreadableFile, format!("cannot read {name}: {cause}")),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Finding::error(Code::UnreadableFile, format!("{name} is {what}, not a regular file")));
    }
    let mut bytes = Vec::new();
    if metadata.len() <= limits::FILE_BYTES {
        bytes.reserve_exact(metadata.len() as usize + 1);
        let mut file = File::open(path).map_err(unreadable)?.take(limits::FILE_BYTES + 1);
        file.read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if metadata.len().max(bytes.len() as u64) > limits::FILE_BYTES {
        let message = format!("{name} is over the limit of {} MiB for one file", limits::FILE_BYTES >> 20);
        return Err(Finding::error(Code::Limit, message));
    }
    Ok(bytes)
}

fn refuse_url(name: &str) -> Result<(), Finding> {
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.bytes().all(|b| b.is_ascii_alphanumeric());
    if name.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) {
        let message = format!("{} is a URL, and only local files are read", quoted(name));
        return Err(
            Finding::error(Code::Url, message).help("save it beside the scene and give its file name")
        );
    }
    Ok(())
}

/// `lost` is the first step of `path` that does not exist.
fn missing(path: &Path, lost: &Path) -> Finding {
    let beside = entries(lost.parent().unwrap_or(Path::new("")));
    let wanted = lost.file_name().unwrap_or_default().to_string_lossy();
    let split = |name: &'_ str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
    // Endings are left out of the comparison, since every `.json` would otherwise look like every other.
    let stems: Vec<_> = beside.iter().map(|name| split(name)).collect();
    let close = nearest(&split(&wanted), stems.iter().map(String::as_str));
    let close =
        close.and_then(|close| stems.iter().position(|stem| stem == close)).map(|i| beside[i].as_str());
    Finding::error(Code::MissingFile, format!("there is no file {}", quoted(&path.to_string_lossy())))
        .suggest(close)
}

fn entries(folder: &Path) -> Vec<String> {
    let listing = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = listing.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}
