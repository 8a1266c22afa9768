//! The models that a scene names: how their files are named from it, and which of their meshes it hides.

use std::path::{self, Path, PathBuf};

use super::address::Address;
use super::transaction::Transaction;
use super::value::NewValue;
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::base::names::caseless;
use crate::compile::is_builtin;
use crate::json::patch::{Node, Patch};
use crate::json::{Type, same_word, writer};
use crate::scene::Object;

/// The fields whose text is never the name of a file, whatever it looks like.
const WORDY_FIELDS: [&str; 3] = ["name", "text", "say"];
/// The fields that name a folder.
const FOLDER_FIELDS: [&str; 2] = ["meshes", "textures"];

/// How the scene at `scene_path` names a file.
pub fn file_name(file: &Path, scene_path: &Path) -> String {
    if is_builtin(file) {
        return file.to_string_lossy().into_owned();
    }
    let real = |path: &Path| {
        path.canonicalize().or_else(|_| path::absolute(path)).unwrap_or_else(|_| path.to_owned())
    };
    let in_real_folder = real(&folder_of(file)).join(file.file_name().unwrap_or_default());
    let relative =
        pathdiff::diff_paths(&in_real_folder, real(&folder_of(scene_path))).unwrap_or(in_real_folder);
    relative.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

fn folder_of(file: &Path) -> PathBuf {
    Path::new(".").join(file.parent().unwrap_or(Path::new("")))
}

/// Rewrites each relative name of one of `named_files`, for a scene that moves from `old_path` to `new_path`.
pub(super) fn rename_from_folder(
    patch: &mut Patch,
    old_path: &Path,
    new_path: &Path,
    named_files: &[PathBuf],
) -> Result<()> {
    let old_folder = folder_of(old_path);
    if old_folder.canonicalize().ok() == folder_of(new_path).canonicalize().ok() {
        return Ok(());
    }
    // A name may be in the wrong letter case, or have backslashes.
    let form = |file: &Path| caseless(&file_name(file, old_path));
    let known: Vec<_> = named_files.iter().map(|file| (form(file), file)).collect();
    let renamed = |field: &str, text: &str| {
        if FOLDER_FIELDS.iter().any(|name| same_word(field, name)) && old_folder.join(text).is_dir() {
            return Some(file_name(&old_folder.join(text), new_path));
        }
        // A clip's name may follow the file's.
        let mut ends = text.match_indices('#').map(|(at, _)| at).chain([text.len()]);
        ends.find_map(|end| {
            let wanted = form(&old_folder.join(text[..end].replace('\\', "/")));
            let (_, file) = known.iter().find(|(name, _)| *name == wanted)?;
            Some(file_name(file, new_path) + &text[end..])
        })
    };
    let mut waiting: Vec<(String, Node)> = vec![(String::new(), patch.root)];
    while let Some((field, node)) = waiting.pop() {
        match node.json.kind() {
            Type::Object => {
                waiting.extend(node.members().map(|(key, value)| (key.text().into_owned(), value)))
            }
            Type::Array => {
                let items = node.items().into_iter().filter(|item| item.json.kind() != Type::Number);
                waiting.extend(items.map(|item| (field.clone(), item)));
            }
            Type::String if !WORDY_FIELDS.iter().any(|name| same_word(&field, name)) => {
                let text = node.json.text();
                if Path::new(&*text).is_relative()
                    && let Some(name) = renamed(&field, &text)
                {
                    patch.replace(node, writer::text(&name));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Adds a mesh's name to the object's `hide`, or takes it out.
pub fn set_hidden(transaction: &mut Transaction, object: &Object, mesh: &str, is_hidden: bool) -> Result<()> {
    transaction.patch(&Address::of_any(object.provenance.place.as_ref())?, |patch, owner| {
        let names_mesh = |name: &Node| caseless(&name.json.text()) == caseless(mesh);
        let hide = owner.field("hide");
        let names =
            hide.map_or(
                Vec::new(),
                |hide| if hide.json.kind() == Type::Array { hide.items() } else { vec![hide] },
            );
        match (hide, names.iter().find(|name| names_mesh(name))) {
            (Some(list), None) if is_hidden && list.json.kind() == Type::Array => {
                patch.add_lines(list, &[writer::text(mesh)])
            }
            (_, None) if is_hidden => {
                let all = names.iter().map(|&name| patch.source(name).to_owned()).chain([writer::text(mesh)]);
                NewValue::Source(writer::row(all)).write(patch, owner, "hide");
            }
            (Some(list), Some(&name)) if !is_hidden && names.len() > 1 => patch.remove(list, name),
            (_, Some(_)) if !is_hidden => NewValue::Absent.write(patch, owner, "hide"),
            (Some(_), None) => {
                return Err(Error::failed(format!(
                    "{} is hidden by a `*` in `hide`; change that in the text",
                    quoted(mesh)
                )));
            }
            _ => {}
        }
        Ok(())
    })
}
