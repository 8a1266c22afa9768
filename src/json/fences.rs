//! Finds the JSON in text that was pasted from a chat window.

use std::ops::Range;

/// The insides of the Markdown code fences that may hold JSON. An unclosed fence runs to the end.
///
/// Unlike Markdown, a fence need not have a line to itself: pasting often joins lines.
pub fn fenced_blocks(text: &str) -> Vec<Range<usize>> {
    let mark = if text.contains("```") { '`' } else { '~' };
    let fence = &String::from_iter([mark; 3]);
    let mut blocks = Vec::new();
    let mut rest = text;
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
    fn a_fenced_command_beside_the_scene_is_passed_over() {
        let text = "Here:\n```json\n{}\n```\nThen run\n```sh\nrigreel render a.json\n```\n";
        let blocks: Vec<_> = fenced_blocks(text).into_iter().map(|block| &text[block]).collect();
        assert_eq!(blocks, ["\n{}\n"]);
    }
}
