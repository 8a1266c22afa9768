//! The panels around the picture.

mod bone_tree;
pub mod key_marks;
pub mod sidebar;
pub mod timeline;
pub mod toolbars;
