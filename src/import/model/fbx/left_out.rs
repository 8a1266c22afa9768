//! Notes what an FBX file has that is not used, apart from what is in its materials and takes.

use ufbx::{ElementType, SkinningMethod, SubdivisionDisplayMode, WarningType};

use crate::import::model::Importer;

pub fn note_all(scene: &ufbx::Scene, importer: &mut Importer) {
    for node in scene.nodes.iter() {
        let name = &node.element.name;
        for sentence in node.all_attribs.iter().filter_map(|attribute| about_attribute(attribute.type_)) {
            importer.leave_out(sentence, name);
        }
        if node.all_attribs.iter().filter(|attribute| attribute.type_ == ElementType::Mesh).count() > 1 {
            importer.leave_out("these nodes have several meshes, of which only the first is drawn", name);
        }
        if let Some(mesh) = &node.mesh {
            note_mesh(mesh, name, importer);
        }
    }
    for constraint in scene.constraints.iter().filter(|constraint| constraint.active) {
        importer.leave_out(
            "these constraints are not followed, unless they were baked into keys",
            &constraint.element.name,
        );
    }
    for clip in scene.audio_clips.iter() {
        importer.leave_out("the file's sounds are not played", &clip.element.name);
    }
    for warning in scene.metadata.warnings.iter() {
        if !matches!(warning.type_, WarningType::DuplicateConnection | WarningType::BadVertexWAttribute) {
            importer.leave_out("the file is irregular, so some of it may be missing", &warning.description);
        }
    }
}

fn about_attribute(kind: ElementType) -> Option<&'static str> {
    match kind {
        ElementType::Camera | ElementType::StereoCamera => Some("the file's cameras are not used"),
        ElementType::Light => Some("the file's lights are not used"),
        ElementType::LineCurve
        | ElementType::NurbsCurve
        | ElementType::NurbsSurface
        | ElementType::NurbsTrimSurface
        | ElementType::ProceduralGeometry => {
            Some("these curves and surfaces are not polygons, and are not drawn")
        }
        _ => None,
    }
}

fn note_mesh(mesh: &ufbx::Mesh, name: &str, importer: &mut Importer) {
    if mesh.skin_deformers.len() > 1 {
        importer.leave_out("these meshes have several skins, of which only the first is used", name);
    }
    if let Some(skin) = mesh.skin_deformers.first()
        && matches!(skin.skinning_method, SkinningMethod::DualQuaternion | SkinningMethod::BlendedDqLinear)
    {
        importer.leave_out("these meshes are skinned linearly, and not by dual quaternions", name);
    }
    if !mesh.cache_deformers.is_empty() {
        importer.leave_out("the vertex caches of these meshes are not played", name);
    }
    if matches!(
        mesh.subdivision_display_mode,
        SubdivisionDisplayMode::Smooth | SubdivisionDisplayMode::HullAndSmooth
    ) {
        importer.leave_out("these meshes are drawn without their subdivision", name);
    }
}
