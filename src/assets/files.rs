//! Turns the name in a scene into a local file, and reads it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Finding, listed, nearest, quoted};
use crate::limits;

/// The file that `name` means when it is written in the file `referrer`.
pub fn find(name: &str, referrer: &Path) -> Result<PathBuf, Finding> {
    refuse_url(name)?;
    let folder = referrer.parent().unwrap_or(Path::new(""));
    let exact = folder.join(name);
    if exact.exists() {
        return Ok(exact);
    }
    // Scenes made on Windows or macOS get away with backslashes and the wrong letter case.
    let name = name.replace('\\', "/");
    let mut path = folder.to_owned();
    for step in Path::new(&name).components() {
        match step {
            Component::Normal(wanted) if !path.join(step).exists() => {
                let wanted = wanted.to_string_lossy().to_lowercase();
                let mut fits = entries(&path);
                fits.retain(|entry| entry.to_lowercase() == wanted);
                match &fits[..] {
                    [] => return Err(missing(&folder.join(&name), &path.join(step))),
                    [only] => path.push(only),
                    _ => {
                        let fits = listed(fits.iter().map(String::as_str));
                        let message = format!("{} could be any of {fits}", quoted(&name));
                        return Err(Finding::error("missing-file", message).help("use the exact letter case"));
                    }
                }
            }
            _ => path.push(step),
        }
    }
    Ok(path)
}

/// The first of `names` that can be found; or else what is wrong with the first, whose path is added to `sought`.
pub fn find_any(names: &[String], referrer: &Path, sought: &mut Vec<PathBuf>) -> Result<PathBuf, Finding> {
    let Some((name, others)) = names.split_first() else { return Err(missing(referrer, referrer)) };
    find(name, referrer).or_else(|finding| {
        others.iter().find_map(|other| find(other, referrer).ok()).ok_or_else(|| {
            sought.push(referrer.with_file_name("").join(name.replace('\\', "/")));
            finding
        })
    })
}

/// Only regular files are opened: a pipe or a device could block, or never end.
pub fn read(path: &Path) -> Result<Vec<u8>, Finding> {
    let name = quoted(&path.to_string_lossy());
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => {
            refuse_url(&path.to_string_lossy()).err().unwrap_or_else(|| missing(path, path))
        }
        _ => Finding::error("unreadable-file", format!("cannot read {name}: {cause}")),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Finding::error("unreadable-file", format!("{name} is {what}, not a regular file")));
    }
    let mut bytes = Vec::new();
    if metadata.len() <= limits::FILE_BYTES {
        bytes.reserve_exact(metadata.len() as usize + 1);
        let mut file = File::open(path).map_err(unreadable)?.take(limits::FILE_BYTES + 1);
        file.read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if metadata.len().max(bytes.len() as u64) > limits::FILE_BYTES {
        let message = format!("{name} is over the limit of {} MiB for one file", limits::FILE_BYTES >> 20);
        return Err(Finding::error("limit", message));
    }
    Ok(bytes)
}

fn refuse_url(name: &str) -> Result<(), Finding> {
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.bytes().all(|b| b.is_ascii_alphanumeric());
    if name.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) {
        let message = format!("{} is a URL, and only local files are read", quoted(name));
        return Err(Finding::error("url", message).help("save it beside the scene and give its file name"));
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
    Finding::error("missing-file", format!("there is no file {}", quoted(&path.to_string_lossy())))
        .suggest(close)
}

fn entries(folder: &Path) -> Vec<String> {
    let listing = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = listing.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}
