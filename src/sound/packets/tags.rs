//! Measures the tags that hold a sound's title and cover art, whose bytes could be taken for sound.

/// The length of an APE tag's header, which is the longest.
pub const HEADER_BYTES: usize = 32;
pub const ID3V1_BYTES: u64 = 128;
/// An ID3v2 tag's footer is as long.
const ID3V2_HEADER_BYTES: u64 = 10;
const ID3V2_HAS_FOOTER: u8 = 0x10;
/// In the last byte of an APE header's flags. A footer lacks it, and is otherwise the same.
const APE_IS_HEADER: u8 = 0x20;

/// The length of the tag that starts with these bytes, if one does.
pub fn length(bytes: &[u8; HEADER_BYTES]) -> Option<u64> {
    let id3v2_size = &bytes[6..10];
    if matches!(bytes, [b'I', b'D', b'3', 2..=4, ..]) && id3v2_size.is_ascii() {
        let size = id3v2_size.iter().fold(0, |size, &byte| (size << 7) | u64::from(byte));
        let footer = if bytes[5] & ID3V2_HAS_FOOTER == 0 { 0 } else { ID3V2_HEADER_BYTES };
        Some(ID3V2_HEADER_BYTES + size + footer)
    } else if bytes.starts_with(b"APETAGEX") && bytes[23] & APE_IS_HEADER != 0 {
        let size = u32::from_le_bytes(*bytes[12..].first_chunk()?);
        Some(HEADER_BYTES as u64 + u64::from(size))
    } else if bytes.starts_with(b"TAG") {
        Some(ID3V1_BYTES)
    } else {
        None
    }
}
