//! Base64 data URLs (RFC 2397).

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};

pub fn is_data_url(text: &str) -> bool {
    text.trim_start().get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// The URL's bytes, or the cause in words.
pub fn decode_data_url(url: &str) -> Result<Vec<u8>, String> {
    let payload = match url.split_once(',') {
        Some((header, payload)) if header.trim_end().to_ascii_lowercase().ends_with(";base64") => payload,
        _ => return Err("a data URL must start like `data:image/png;base64,`".into()),
    };
    if payload.contains("...") || payload.contains('\u{2026}') {
        return Err("the data URL has dots in place of its data".into());
    }
    decode_base64(payload).map_err(|cause| {
        format!("the data URL is not valid base64 ({})", cause.to_string().trim_end_matches('.'))
    })
}

/// Line breaks, missing padding and the URL-safe alphabet are allowed.
pub fn decode_base64(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    let digits = text.bytes().filter_map(|byte| match byte {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        b'=' | b' ' | b'\t' | b'\r' | b'\n' => None,
        _ => Some(byte),
    });
    STANDARD_NO_PAD.decode(digits.collect::<Vec<_>>())
}

pub fn encode_data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", STANDARD.encode(bytes))
}
