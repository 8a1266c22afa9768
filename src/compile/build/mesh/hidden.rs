//! Finds the meshes that an object's `hide` names.

use std::collections::HashSet;

use super::mesh_names;
use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::base::names::NameIndex;
use crate::document::Model;
use crate::json::Located;

/// The indices of the meshes with these names, in rising order.
pub fn hidden_meshes(model: &Model, hide: &[Located<String>], report: &mut Report) -> Vec<usize> {
    if hide.is_empty() {
        return Vec::new();
    }
    let names = mesh_names(model);
    let known = || names.iter().map(String::as_str);
    let index: NameIndex = NameIndex::new(known());
    let mut hidden = HashSet::new();
    for name in hide {
        if let Some(found) = index.find(&name.value).only() {
            hidden.insert(&names[found]);
            continue;
        }
        let help = if names.is_empty() {
            "it has no named meshes".to_owned()
        } else {
            format!("its meshes are {}", listed(known()))
        };
        let message = format!("the model has no mesh {} to hide", quoted(&name.value));
        let unknown =
            Finding::warning(Code::UnknownMesh, message).help(help).suggest(nearest(&name.value, known()));
        report.add(index.explain(&name.value, "meshes", unknown), &name.place);
    }
    let is_hidden =
        |&mesh: &usize| model.meshes[mesh].name.as_ref().is_some_and(|name| hidden.contains(name));
    (0..model.meshes.len()).filter(is_hidden).collect()
}
