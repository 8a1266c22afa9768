//! Finds the JSON text in the bytes that an editor or a chat window saved.

use std::ops::Range;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How text is stored.
#[derive(Clone, Copy)]
pub enum Coding {
    Utf8,
    Utf16 { is_big_endian: bool },
    Utf32 { is_big_endian: bool },
    Windows1252,
}

impl Coding {
    /// The text just as it is, with any byte order mark; and how it was stored, which is Windows-1252 if nothing else fits.
    pub fn decode(bytes: Vec<u8>) -> (String, Self) {
        let utf32 = |is_big_endian: bool| {
            let read = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
            let chars = bytes
                .as_chunks()
                .0
                .iter()
                .map(|&unit| char::from_u32(read(unit)).unwrap_or(char::REPLACEMENT_CHARACTER));
            (chars.collect(), Self::Utf32 { is_big_endian })
        };
        let utf16 = |is_big_endian: bool| {
            let encoding = if is_big_endian { UTF_16BE } else { UTF_16LE };
            (encoding.decode_without_bom_handling(&bytes).0.into_owned(), Self::Utf16 { is_big_endian })
        };
        match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] => utf32(false),
            [0, 0, 0xfe, 0xff, ..] => utf32(true),
            // Without a mark, UTF-16 shows in the zero beside each ASCII character.
            [0xff, 0xfe, ..] | [1..=127, 0, _, 0, ..] => utf16(false),
            [0xfe, 0xff, ..] | [0, 1..=127, 0, ..] => utf16(true),
            [0xef, 0xbb, 0xbf, ..] => (String::from_utf8_lossy(&bytes).into_owned(), Self::Utf8),
            _ => match String::from_utf8(bytes) {
                Ok(text) => (text, Self::Utf8),
                Err(other) => (
                    WINDOWS_1252.decode_without_bom_handling(other.as_bytes()).0.into_owned(),
                    Self::Windows1252,
                ),
            },
        }
    }

    #[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "only edits are written back"))]
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16 { is_big_endian } => text
                .encode_utf16()
                .flat_map(if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                .collect(),
            Self::Utf32 { is_big_endian } => text
                .chars()
                .map(u32::from)
                .flat_map(if is_big_endian { u32::to_be_bytes } else { u32::to_le_bytes })
                .collect(),
            Self::Windows1252 => WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

/// In any [`Coding`], and with plain line endings.
pub fn decode(bytes: Vec<u8>) -> String {
    let (text, _) = Coding::decode(bytes);
    // A lone CR ends a line too, and with it a `//` comment.
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    // Tools that add a byte order mark do not always look for one first, and DOS ends files with Ctrl-Z.
    let trimmed = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if trimmed.len() == text.len() { text } else { trimmed.to_owned() }
}

/// The insides of the Markdown code fences that may hold JSON. An unclosed fence runs to the end.
///
/// Unlike Markdown, a fence need not have a line to itself: pasting often joins lines.
pub fn fenced_blocks(text: &str) -> Vec<Range<usize>> {
    let (fence, mark) = if text.contains("```") { ("```", '`') } else { ("~~~", '~') };
    let (mut blocks, mut rest) = (Vec::new(), text);
    while let Some((_, opened)) = rest.split_once(fence) {
        let after_language = opened.trim_start_matches([mark, ' ']).trim_start_matches(char::is_alphanumeric);
        let (inside, after) = after_language.split_once(fence).unwrap_or((after_language, ""));
        let start = text.len() - after_language.len();
        blocks.push(start..start + inside.len());
        rest = after.trim_start_matches(mark);
    }
    if blocks.len() > 1 {
        blocks.retain(|block| text[block.clone()].trim_start().starts_with(['{', '/']));
    }
    blocks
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
            let (exact, coding) = Coding::decode(bytes.clone());
            assert_eq!(coding.encode(&exact), bytes);
            assert_eq!(decode(bytes), text);
        }
    }

    #[test]
    fn a_fenced_command_beside_the_scene_is_passed_over() {
        let text = "Here:\n```json\n{}\n```\nThen run\n```sh\nrigreel render a.json\n```\n";
        let blocks: Vec<_> = fenced_blocks(text).into_iter().map(|block| &text[block]).collect();
        assert_eq!(blocks, ["\n{}\n"]);
    }
}
