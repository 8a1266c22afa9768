//! Finds and reads files and data URLs, within the limits. Failures are findings without a place; the caller
//! knows which field named the file.

mod data_url;
mod disk;
mod images;
mod ktx2;
mod missing;
mod overlay;
mod resolve;
mod root;
mod store;
mod stream;

pub use data_url::{decode_base64, decode_data_url, encode_data_url, is_data_url};
pub use disk::read;
pub use images::{decode_image, is_image, media_type};
pub use root::Root;
#[cfg(any(feature = "preview", test))]
pub use store::FileIds;
pub use store::{Dependency, Store};
pub use stream::StreamedFile;
