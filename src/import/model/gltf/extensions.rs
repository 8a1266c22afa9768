//! Which versions and extensions of glTF are read, and what is said about the rest.

use super::dialect::Value;
use crate::base::diagnostic::{Code, Finding, Locate, listed, quoted};
use crate::import::model::Importer;
use crate::import::{ImportError, ImportResult};

#[derive(Clone, Copy, PartialEq)]
enum Support {
    Followed,
    /// It changes nothing that is drawn.
    Harmless,
    /// The model is whole without it, so it may be required. The sentence is that of its note.
    Reported(&'static str),
    /// It holds data that cannot be read. A file that does not require it has that data in plain form too. The sentence
    /// is the advice for a file that does.
    Unreadable(&'static str),
    Unknown,
}

const IMAGE_FORMAT: Support = Support::Unreadable("export it again with PNG, JPEG or WebP textures");
const SHADING: Support = Support::Reported("these extensions of materials are not drawn");
const LIGHTS: Support = Support::Reported("the file's lights are not used");
const SOUND: Support = Support::Reported("the file's sounds are not played");
const BEHAVIOUR: Support = Support::Reported("the file's physics and behaviour are not followed");

/// The first row that matches decides. A `*` stands for any ending.
const EXTENSIONS: &[(&str, Support)] = &[
    ("EXT_mesh_gpu_instancing", Support::Followed),
    ("EXT_meshopt_compression", Support::Followed),
    ("EXT_texture_webp", Support::Followed),
    ("KHR_animation_pointer", Support::Followed),
    ("KHR_draco_mesh_compression", Support::Followed),
    ("KHR_materials_emissive_strength", Support::Followed),
    ("KHR_materials_pbrSpecularGlossiness", Support::Followed),
    ("KHR_materials_unlit", Support::Followed),
    ("KHR_mesh_quantization", Support::Followed),
    ("KHR_meshopt_compression", Support::Followed),
    ("KHR_node_visibility", Support::Followed),
    ("KHR_texture_basisu", Support::Followed),
    ("KHR_texture_transform", Support::Followed),
    ("AGI_stk_metadata", Support::Harmless),
    ("EXT_instance_features", Support::Harmless),
    ("EXT_mesh_features", Support::Harmless),
    ("EXT_mesh_manifold", Support::Harmless),
    ("EXT_structural_metadata", Support::Harmless),
    ("FB_geometry_metadata", Support::Harmless),
    ("KHR_node_hoverability", Support::Harmless),
    ("KHR_node_selectability", Support::Harmless),
    ("KHR_xmp*", Support::Harmless),
    ("EXT_texture_astc", IMAGE_FORMAT),
    ("EXT_texture_avif", IMAGE_FORMAT),
    ("MSFT_texture_dds", IMAGE_FORMAT),
    ("KHR_gaussian_splatting*", Support::Unreadable("only faces are drawn, so convert the splats to a mesh")),
    ("MSFT_lod", Support::Reported("only the highest level of detail is drawn")),
    ("KHR_materials_variants", Support::Reported("only the default materials are used")),
    ("KHR_materials_transmission", Support::Reported("materials that let light through are drawn opaque")),
    // It holds the colours themselves.
    ("KHR_materials_common", Support::Unknown),
    ("KHR_materials_*", SHADING),
    ("EXT_materials_*", SHADING),
    ("ADOBE_materials_*", SHADING),
    ("MSFT_packing_*", SHADING),
    ("NV_materials_mdl", SHADING),
    ("CESIUM_primitive_outline", SHADING),
    (
        "KHR_lights_punctual",
        Support::Reported("the file's lights are not used unless the `from` of a light names it"),
    ),
    ("KHR_lights_*", LIGHTS),
    ("EXT_lights_*", LIGHTS),
    ("MOZ_lightmap", LIGHTS),
    ("KHR_audio*", SOUND),
    ("MSFT_audio_emitter", SOUND),
    ("OMI_audio_emitter", SOUND),
    ("AGI_articulations", BEHAVIOUR),
    ("KHR_collision_shapes", BEHAVIOUR),
    ("KHR_implicit_shapes", BEHAVIOUR),
    ("KHR_interactivity", BEHAVIOUR),
    ("KHR_physics_*", BEHAVIOUR),
    ("MOZ_hubs_components", BEHAVIOUR),
    ("OMI_collider", BEHAVIOUR),
    ("OMI_physics_*", BEHAVIOUR),
    ("CESIUM_RTC", Support::Reported("the model is not moved to its place on the Earth")),
    ("VRM", Support::Followed),
    ("VRMC_vrm", Support::Followed),
    ("VRMC_vrm_animation", Support::Followed),
    ("VRMC_springBone", Support::Followed),
    ("VRMC_springBone_*", Support::Reported("the springs' limits and extra colliders are not used")),
    ("VRMC_materials_*", Support::Followed),
    (
        "VRMC_node_constraint",
        Support::Reported("bones that should copy or aim at others only follow their parents"),
    ),
    ("VRMC_*", BEHAVIOUR),
];

fn support_of(name: &str) -> Support {
    let matches =
        |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
    EXTENSIONS.iter().find(|(pattern, _)| matches(pattern)).map_or(Support::Unknown, |&(_, support)| support)
}

pub fn is_required(root: Value, name: &str) -> bool {
    root.list("extensionsRequired").unwrap_or_default().iter().any(|required| required.json.text() == name)
}

/// Refuses a file that cannot be read, and notes the extensions that are not followed.
pub fn check(root: Value, importer: &mut Importer) -> ImportResult<()> {
    check_version(root.required("asset")?, importer)?;
    let required = root.list("extensionsRequired")?;
    check_required(&required)?;
    for name in root.list("extensionsUsed").unwrap_or_default().into_iter().chain(required) {
        let name = name.json.text();
        match support_of(&name) {
            Support::Reported(sentence) => importer.leave_out(sentence, &name),
            Support::Unknown => {
                importer.leave_out("these extensions are not supported, and are ignored", &name)
            }
            Support::Followed | Support::Harmless | Support::Unreadable(_) => {}
        }
    }
    Ok(())
}

fn check_version(asset: Value, importer: &mut Importer) -> ImportResult<()> {
    let is_after_2_0 = |version: Value| version.json.text().parse().is_ok_and(|number: f64| number > 2.0);
    let version = asset.required("version")?;
    if version.json.text().split('.').next() != Some("2") {
        return Err(wrong_version(&version.json.text(), &version));
    }
    if let Some(least) = asset.get("minVersion")
        && is_after_2_0(least)
    {
        let message =
            format!("this file needs glTF version {}, and only 2.0 is read", quoted(&least.json.text()));
        return Err(unsupported(message, VERSION_ADVICE, &least));
    }
    if is_after_2_0(version) {
        importer.leave_out("what this version adds to glTF 2.0 is ignored", &version.json.text());
    }
    Ok(())
}

fn check_required(required: &[Value]) -> ImportResult<()> {
    let mut refused = Vec::new();
    let mut all_advice = Vec::new();
    for name in required {
        let advice = match support_of(&name.json.text()) {
            Support::Unreadable(advice) => advice,
            Support::Unknown => "export it again as plain glTF 2.0, without its exporter's extensions",
            Support::Followed | Support::Harmless | Support::Reported(_) => continue,
        };
        refused.push(name);
        if !all_advice.contains(&advice) {
            all_advice.push(advice);
        }
    }
    let Some(&first) = refused.first() else { return Ok(()) };
    let names: Vec<_> = refused.iter().map(|name| name.json.text()).collect();
    let names = listed(names.iter().map(|name| &**name));
    let message = format!("this file requires {names}, which rigreel does not support");
    Err(unsupported(message, &all_advice.join("; and "), first))
}

const VERSION_ADVICE: &str = "export it again as glTF 2.0";

pub fn wrong_version(version: &str, place: &dyn Locate) -> ImportError {
    let message = format!("this is glTF version {}, and only version 2 is read", quoted(version));
    unsupported(message, VERSION_ADVICE, place)
}

fn unsupported(message: String, advice: &str, place: &dyn Locate) -> ImportError {
    ImportError::new(Finding::error(Code::Unsupported, message).help(advice), place)
}
