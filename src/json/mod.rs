//! JSON as people write it: bytes to text, text to a tree that knows each value's place, and back to text.

mod converted;
pub mod decimal;
pub mod encoding;
mod fences;
mod keys;
mod parser;
#[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "only the window makes most kinds of change"))]
pub mod patch;
mod source;
pub mod strict;
mod tree;
pub mod writer;

pub use converted::TreeBuilder;
pub use keys::{is_user_field, same_word};
pub use source::Source;
pub use tree::{Json, JsonFile, Located, Place, Type};
