//! Recognises FBX, even in a build that cannot read it.

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"Kaydara FBX")
}

pub fn is_text(opening: &str) -> bool {
    opening.starts_with("; FBX")
}
