//! Reads the `flipbook` of an object and those of its model. Cuts their textures into cells.

use std::collections::{HashMap, HashSet};
use std::ptr;
use std::sync::Arc;

use crate::anim::{Curve, Ease};
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::ids::TextureId;
use crate::base::names::NameIndex;
use crate::compile::load::textures::Textures;
use crate::document::{self, Model};
use crate::json::Located;
use crate::scene::{Body, Flipbook, Submesh};

/// The flipbook of each of the body's submeshes, or nothing if none has one. `texture` is the object's.
pub fn flipbooks(
    written: &[document::Flipbook],
    model: Option<&Model>,
    body: &Body,
    texture: Option<TextureId>,
    textures: &mut Textures,
    report: &mut Report,
) -> Vec<Option<Arc<Flipbook>>> {
    let Some(model) = model else { return Vec::new() };
    let in_model = |submesh: &Submesh| model.meshes[submesh.model_mesh].flipbook.as_deref();
    if written.is_empty() && body.submeshes.iter().all(|submesh| in_model(submesh).is_none()) {
        return Vec::new();
    }
    // Of two for one mesh, the later counts.
    let for_all = written.iter().rfind(|flipbook| flipbook.mesh.is_none());
    let named = written.iter().filter_map(|flipbook| Some((flipbook.mesh.as_ref()?, flipbook)));
    let by_mesh: HashMap<_, _> =
        named.filter_map(|(name, flipbook)| Some((find_mesh(name, body, report)?, flipbook))).collect();
    let chosen = |submesh: &Submesh| {
        let for_mesh = submesh.name.as_deref().and_then(|name| by_mesh.get(name).copied());
        for_mesh.or(for_all).or(in_model(submesh))
    };

    let mut built = HashMap::new();
    let mut with_texture = HashSet::new();
    let mut all = Vec::new();
    for submesh in &body.submeshes {
        let pair = chosen(submesh).zip(texture.or(submesh.texture));
        all.push(pair.and_then(|(flipbook, texture)| {
            let key = ptr::from_ref(flipbook);
            with_texture.insert(key);
            built
                .entry((key, texture))
                .or_insert_with(|| self::flipbook(flipbook, texture, textures, report))
                .clone()
        }));
    }
    for flipbook in body.submeshes.iter().filter_map(chosen) {
        // A texture that could not be read has been reported.
        if !with_texture.contains(&ptr::from_ref(flipbook)) && !report.has_errors() {
            let finding =
                Finding::warning(Code::UnknownField, "is ignored, because it has no texture to cut");
            report.add_for_field(finding.help("give the actor, prop or mesh a `texture`"), &flipbook.place);
        }
    }
    all
}

/// The name as the body spells it. `None` if the report says why.
pub fn find_mesh<'a>(name: &Located<String>, body: &'a Body, report: &mut Report) -> Option<&'a str> {
    let known = || body.mesh_names.iter().map(String::as_str);
    let index: NameIndex = NameIndex::new(known());
    if let Some(found) = index.find(&name.value).only() {
        return Some(&body.mesh_names[found]);
    }
    let help = if body.mesh_names.is_empty() {
        "it has no named meshes".to_owned()
    } else {
        format!("its meshes are {}", listed(known()))
    };
    let unknown = Finding::error(Code::UnknownMesh, format!("the model has no mesh {}", quoted(&name.value)));
    let unknown = unknown.help(help).correct(&name.value, known);
    report.add(index.explain(&name.value, "meshes", unknown), &name.place);
    None
}

/// `None` if the report says why.
pub fn flipbook(
    written: &document::Flipbook,
    texture: TextureId,
    textures: &mut Textures,
    report: &mut Report,
) -> Option<Arc<Flipbook>> {
    let cells = textures.cells(texture, written.grid);
    let cells = cells.map_err(|finding| report.add(finding, &written.place)).ok()?;
    let keys = Curve::new(written.keys.iter().map(|key| (key.t, key.cell.value as usize)), Ease::Step);
    Some(Arc::new(Flipbook { grid: written.grid, cells, keys, fps: written.fps.unwrap_or(0.0) }))
}
