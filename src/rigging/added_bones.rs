//! The bones that an importer adds to say what a scene has no field for. They are no part of a body, so recognition,
//! binding and retargeting pass over them. They are known by their names, which `rigreel import` keeps.

/// Ends the name of a bone that keys scale to nothing, to hide the meshes that it carries.
pub const VISIBILITY_ENDING: &str = "_visibility";
/// Ends the name of a bone that holds the vertices that a skin gives no weights.
pub const UNWEIGHTED_ENDING: &str = "_unweighted";

pub fn is_added_bone(name: &str) -> bool {
    name.ends_with(VISIBILITY_ENDING) || name.ends_with(UNWEIGHTED_ENDING)
}
