//! Finds the meshes that an object's `hide` and `only` leave out.

use std::collections::HashSet;

use super::mesh_names;
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::names::{NameIndex, fits_wildcard};
use crate::document::Model;
use crate::json::Located;

/// The indices of the meshes that `hide` names, and of those that `only` does not if it names any, in rising order.
pub fn hidden_meshes(
    model: &Model,
    hide: &[Located<String>],
    only: &[Located<String>],
    report: &mut Report,
) -> Vec<usize> {
    let hidden = named_meshes(model, hide, "hide", report);
    let kept = named_meshes(model, only, "keep", report);
    let is_hidden = |mesh: &usize| hidden.contains(mesh) || !only.is_empty() && !kept.contains(mesh);
    (0..model.meshes.len()).filter(is_hidden).collect()
}

/// Their indices. `verb` says what is to be done with them.
fn named_meshes(
    model: &Model,
    wanted: &[Located<String>],
    verb: &str,
    report: &mut Report,
) -> HashSet<usize> {
    if wanted.is_empty() {
        return HashSet::new();
    }
    let names = mesh_names(model);
    let known = || names.iter().map(String::as_str);
    let index: NameIndex = NameIndex::new(known());
    let mut found_names = HashSet::new();
    for name in wanted {
        if let Some(found) = index.find(&name.value).only() {
            found_names.insert(&names[found]);
            continue;
        }
        let mut matching = names.iter().filter(|known| fits_wildcard(&name.value, known)).peekable();
        if matching.peek().is_some() {
            found_names.extend(matching);
            continue;
        }
        let help = if names.is_empty() {
            "it has no named meshes".to_owned()
        } else {
            format!("its meshes are {}", listed(known()))
        };
        let message = format!("the model has no mesh {} to {verb}", quoted(&name.value));
        let unknown = Finding::warning(Code::UnknownMesh, message).help(help).correct(&name.value, known);
        report.add(index.explain(&name.value, "meshes", unknown), &name.place);
    }
    let is_named =
        |&mesh: &usize| model.meshes[mesh].name.as_ref().is_some_and(|name| found_names.contains(name));
    (0..model.meshes.len()).filter(is_named).collect()
}
