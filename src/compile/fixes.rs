//! Applies the fixes that diagnostics carry to the text of their files, and leaves every other byte as it is.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Loader;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Fix};
use crate::base::error::{Error, ErrorKind, Result};
use crate::json::encoding::TextEncoding;
use crate::json::patch::{self, ParseCache, Patch};
use crate::json::writer;

/// A fix may bring to light a slip that it hid, so the files are loaded up to this many times.
const MAX_ROUNDS: usize = 12;

/// The corrected text of a scene's files, from [`Loader::fix`].
#[derive(Clone, Debug, Default)]
pub struct Fixes {
    fixed: Diagnostics,
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
}

impl Fixes {
    /// Returns the problems that were put right, in the order in which their patches apply.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.fixed
    }

    /// Returns the new contents of one of the files that were given, if anything in it changed.
    pub fn contents(&self, path: impl AsRef<Path>) -> Option<&[u8]> {
        self.files.iter().find(|(file, _)| file == path.as_ref()).map(|(_, bytes)| &bytes[..])
    }
}

impl Loader {
    /// Corrects the misspelt fields and names that leave no doubt, in the files that are given and not in those that they name.
    /// Comments, layout and encoding stay as they are. Nothing is written until [`Fixes::save`].
    pub fn fix(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Fixes> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut loader = self.clone();
        let mut fixes = Fixes::default();
        for _ in 0..MAX_ROUNDS {
            let found = match loader.load(&paths) {
                Ok(scene) => scene.diagnostics().clone(),
                Err(error) if error.kind() == ErrorKind::Input => error.diagnostics().clone(),
                Err(error) => return Err(error),
            };
            let count = fixes.fixed.iter().len();
            for path in &paths {
                let chosen = fixable_in(&found, path);
                if !chosen.is_empty()
                    && let Some(bytes) = loader.fixed_file(path, &chosen)?
                {
                    loader = loader.file(path, bytes.clone());
                    fixes.files.retain(|(file, _)| file != path);
                    fixes.files.push((path.clone(), bytes));
                    fixes.fixed.extend(chosen.into_iter().map(|(diagnostic, _)| diagnostic.clone()));
                }
            }
            if fixes.fixed.iter().len() == count {
                break;
            }
        }
        Ok(fixes)
    }

    /// `None` if its syntax has a mistake too, which must be put right first.
    fn fixed_file(&self, path: &Path, fixes: &[(&Diagnostic, &Fix)]) -> Result<Option<Vec<u8>>> {
        let bytes =
            self.empty_cache()?.store.read(path).map_err(|finding| Error::failed(finding.message()))?;
        let (text, encoding) = TextEncoding::decode(bytes.clone());
        // Bytes that are no text would be lost.
        if encoding.encode(&text) != bytes {
            return Ok(None);
        }
        let changed = patch::apply(path, &text, &text, &mut ParseCache::default(), |patch| {
            fixes
                .iter()
                .try_for_each(|(_, fix)| apply(patch, fix))
                .ok_or_else(|| Error::failed("the file has changed"))
        });
        Ok(changed.ok().and_then(|(text, ())| Some(encoding.encode(&text?))))
    }
}

/// The deepest come first, since renaming a key changes the pointers of all that it holds.
fn fixable_in<'a>(found: &'a Diagnostics, path: &Path) -> Vec<(&'a Diagnostic, &'a Fix)> {
    let in_file = found.iter().filter(|diagnostic| diagnostic.file() == Some(path));
    let mut chosen: Vec<_> = in_file.filter_map(|diagnostic| Some((diagnostic, diagnostic.fix()?))).collect();
    // Of two slips for one key, only the first can have it.
    let (mut sources, mut targets) = (HashSet::new(), HashSet::new());
    chosen.retain(|(_, fix)| {
        sources.insert((fix.is_key, &fix.pointer)) && targets.insert((fix.is_key, fix.new_pointer()))
    });
    chosen.sort_by_key(|(_, fix)| (Reverse(fix.pointer.matches('/').count()), fix.is_key));
    chosen
}

fn apply(patch: &mut Patch, fix: &Fix) -> Option<()> {
    let node = if fix.is_key {
        patch.root.at(fix.pointer.rsplit_once('/')?.0)?.key(&fix.old)?
    } else {
        patch.root.at(&fix.pointer).filter(|node| node.json.text() == fix.old)?
    };
    patch.replace(node, writer::text(&fix.new));
    Some(())
}
