//! How a key in a file is matched to a field's name.

/// Whether `written` is `known` but for letter case, `_`, `-` and spaces.
pub fn same_word(written: &str, known: &str) -> bool {
    let [written_letters, known_letters] = [written, known]
        .map(|word| word.bytes().filter(|b| !b"_- ".contains(b)).map(|b| b.to_ascii_lowercase()));
    !is_user_field(written) && written_letters.eq(known_letters)
}

/// Whether a field of this name is free for the user's notes, and so is passed over.
pub fn is_user_field(name: &str) -> bool {
    name.starts_with('_') || name.starts_with("x-") || name == "$schema"
}
