//! Finds and reads files and data URLs, within the limits. Failures are findings without a place; the caller
//! knows which field named the file.

mod data_url;
mod images;
mod resolve;
mod root;

pub use data_url::{decode_base64, decode_data_url, encode_data_url, is_data_url};
pub use images::{decode_image, is_image, media_type};
pub use resolve::{Store, read};
pub use root::Root;
