//! How fields are declared, and what is made from the declarations.
//!
//! [`record!`] declares the fields of one kind of JSON object. Each field has a [`Value`], which holds its rule.

mod detect;
mod hints;
mod reader;
mod record;
mod schema;
mod value;
mod visit;

pub use detect::{Kind, Readable};
pub use reader::{Members, Reader};
pub use record::*;
pub use schema::{Shape, schema};
pub use value::*;
pub use visit::{Origin, Visit};
