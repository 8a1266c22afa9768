//! Turns a name that is written in one file into the path of another.

use std::path::{Component, Path, PathBuf};

use super::missing::{missing_file, refuse_url};
use super::overlay::Overlay;
use super::root::{Root, outside_root};
use crate::base::diagnostic::{Code, Finding, listed, quoted};
use crate::base::names::caseless;

/// The file or folder that `name` means when it is written in a file in `folder`.
pub fn resolve(name: &str, folder: &Path, root: Option<&Root>, files: &Overlay) -> Result<PathBuf, Finding> {
    refuse_url(name)?;
    let exact = folder.join(name);
    if root.is_none() && files.exists(&exact) {
        return Ok(exact);
    }
    let check_step = |path: &Path| match root {
        Some(root) if !root.may_pass(path, files) => Err(outside_root(name)),
        _ => Ok(()),
    };
    // Scenes made on Windows or macOS get away with backslashes and the wrong letter case.
    let portable_name = name.replace('\\', "/");
    let mut path = folder.to_owned();
    for step in Path::new(&portable_name).components() {
        let next = path.join(step);
        check_step(&next)?;
        if let Component::Normal(wanted) = step
            && !files.exists(&next)
        {
            path.push(entry_in_any_case(&path, &wanted.to_string_lossy(), &portable_name, folder, files)?);
            check_step(&path)?;
        } else {
            path = next;
        }
    }
    if root.is_some_and(|root| !root.holds(&path, files)) {
        return Err(outside_root(name));
    }
    Ok(path)
}

/// The one entry of `folder` that is `wanted` but for its letter case. `wanted` is a step of `name`, which starts from
/// the folder `start`.
fn entry_in_any_case(
    folder: &Path,
    wanted: &str,
    name: &str,
    start: &Path,
    files: &Overlay,
) -> Result<String, Finding> {
    let wanted_form = caseless(wanted);
    let mut matches = files.entries(folder);
    matches.retain(|entry| caseless(entry) == wanted_form);
    match &matches[..] {
        [] => Err(missing_file(&start.join(name), &folder.join(wanted), |folder| files.entries(folder))),
        [only] => Ok(only.clone()),
        _ => {
            let message =
                format!("{} could be any of {}", quoted(name), listed(matches.iter().map(String::as_str)));
            Err(Finding::error(Code::MissingFile, message).help("use the exact letter case"))
        }
    }
}
