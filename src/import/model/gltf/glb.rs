//! The GLB container: a header, and chunks that each have a length and a type.

use super::extensions::wrong_version;
use crate::import::{ImportError, ImportResult};
use crate::json::Place;

const FILE_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// The first chunk of each type.
pub struct Chunks<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

pub fn is_glb(bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF")
}

pub fn split<'a>(bytes: &'a [u8], place: &Place) -> ImportResult<Chunks<'a>> {
    let damaged = |message: &str| ImportError::bad_model(message, place);
    let u32_at = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (true, Some(version), Some(length)) = (is_glb(bytes), u32_at(4), u32_at(8)) else {
        return Err(damaged("this does not start as a GLB file does"));
    };
    if version != 2 {
        return Err(wrong_version(&version.to_string(), place));
    }
    if length > bytes.len() {
        return Err(damaged(&format!("this GLB file should have {length} bytes, but has {}", bytes.len())));
    }
    let mut json = None;
    let mut binary = None;
    let mut at = FILE_HEADER_BYTES;
    while at + CHUNK_HEADER_BYTES <= length {
        let start = at + CHUNK_HEADER_BYTES;
        let Some(chunk) = u32_at(at).and_then(|size| bytes[start..length].get(..size)) else {
            return Err(damaged(&format!("the chunk at byte {at} runs past the end of the file")));
        };
        match &bytes[at + 4..start] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at = start + chunk.len();
    }
    Ok(Chunks { json: json.ok_or_else(|| damaged("this GLB file has no JSON chunk"))?, binary })
}
