//! Finds the JSON text in the bytes that an editor or a chat window saved.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8, UTF-16, UTF-32 or, failing those, Windows-1252.
pub fn decode(bytes: Vec<u8>) -> String {
    let utf32 = |read: fn([u8; 4]) -> u32| -> String {
        let units = bytes[4..].as_chunks().0.iter();
        units.map(|&unit| char::from_u32(read(unit)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let with = |encoding: &'static Encoding, bytes: &[u8]| encoding.decode(bytes).0.into_owned();
    let text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] => utf32(u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] => utf32(u32::from_be_bytes),
        // Without a mark, UTF-16 shows in the zero beside each ASCII character.
        [0xff, 0xfe, ..] | [1..=127, 0, _, 0, ..] => with(UTF_16LE, &bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, ..] => with(UTF_16BE, &bytes),
        [0xef, 0xbb, 0xbf, ..] => with(UTF_8, &bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|not_utf8| with(WINDOWS_1252, not_utf8.as_bytes())),
    };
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
