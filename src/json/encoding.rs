//! From the bytes that an editor saved to text, and back.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How text is stored.
#[derive(Clone, Copy)]
pub enum TextEncoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
    Windows1252,
}

impl TextEncoding {
    /// The text just as it is, with any byte order mark; and how it was stored, which is Windows-1252 if nothing else fits.
    pub fn decode(bytes: Vec<u8>) -> (String, Self) {
        match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] => (decode_utf32(&bytes, u32::from_le_bytes), Self::Utf32Le),
            [0, 0, 0xfe, 0xff, ..] => (decode_utf32(&bytes, u32::from_be_bytes), Self::Utf32Be),
            // Without a mark, UTF-16 shows in the zero beside each ASCII character.
            [0xff, 0xfe, ..] | [1..=127, 0, _, 0, ..] => (decode_as(&bytes, UTF_16LE), Self::Utf16Le),
            [0xfe, 0xff, ..] | [0, 1..=127, 0, ..] => (decode_as(&bytes, UTF_16BE), Self::Utf16Be),
            [0xef, 0xbb, 0xbf, ..] => (decode_as(&bytes, UTF_8), Self::Utf8),
            _ => match String::from_utf8(bytes) {
                Ok(text) => (text, Self::Utf8),
                Err(error) => (decode_as(error.as_bytes(), WINDOWS_1252), Self::Windows1252),
            },
        }
    }

    /// encoding_rs writes neither UTF-16 nor UTF-32.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf32Le => text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
            Self::Utf32Be => text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
            Self::Windows1252 => WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> String {
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}

/// encoding_rs does not read UTF-32.
fn decode_utf32(bytes: &[u8], read: fn([u8; 4]) -> u32) -> String {
    let (units, _) = bytes.as_chunks();
    units.iter().map(|&unit| char::from_u32(read(unit)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// The text in any [`TextEncoding`], with plain line endings and no byte order mark.
pub fn decode(bytes: Vec<u8>) -> String {
    let (text, _) = TextEncoding::decode(bytes);
    // A lone CR ends a line too, and with it a `//` comment.
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    // Tools that add a byte order mark do not always look for one first, and DOS ends files with Ctrl-Z.
    let trimmed = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if trimmed.len() == text.len() { text } else { trimmed.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "{\"caf\u{e9}\": 1}";
        let marked = format!("\u{feff}{text}");
        let encoded: [Vec<u8>; 7] = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            b"{\"caf\xe9\": 1}".to_vec(),
        ];
        for bytes in encoded {
            let (exact, encoding) = TextEncoding::decode(bytes.clone());
            assert_eq!(encoding.encode(&exact), bytes);
            assert_eq!(decode(bytes), text);
        }
    }
}
