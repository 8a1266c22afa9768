//! Hashes that recognise copies of a file or a scene, even if their line endings differ.

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Two CRC-32s. They are equal for a binary file, and for text with LF line endings and no byte order mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ContentHash {
    pub exact: u32,
    /// Of the text with LF for each CRLF, and without a byte order mark.
    pub normalised: u32,
}

impl ContentHash {
    /// Anything with a zero byte is binary, as it is for git.
    pub fn of(bytes: &[u8]) -> Self {
        let exact = crc32fast::hash(bytes);
        let is_normal = bytes.contains(&0) || !(bytes.starts_with(BYTE_ORDER_MARK) || bytes.contains(&b'\r'));
        Self { exact, normalised: if is_normal { exact } else { normalised_hash(bytes) } }
    }

    /// Whether both are of the same contents, line endings aside. Some shards hold only the exact hash, so that counts too.
    pub fn matches(self, other: Self) -> bool {
        self.exact == other.exact || self.normalised == other.normalised
    }
}

/// What a scene is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    /// Of all its files, in no order.
    pub contents: ContentHash,
    /// Changes if two files exchange their contents. Some shards lack it.
    pub order: Option<u32>,
}

impl Fingerprint {
    pub fn matches(self, other: Self) -> bool {
        self.contents.matches(other.contents) && self.order.zip(other.order).is_none_or(|(a, b)| a == b)
    }
}

fn normalised_hash(text: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for line in text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).split_inclusive(|&byte| byte == b'\n') {
        if let Some(words) = line.strip_suffix(b"\r\n") {
            hasher.update(words);
            hasher.update(b"\n");
        } else {
            hasher.update(line);
        }
    }
    hasher.finalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_normalised_to_the_exact_hash_of_its_lf_copy() {
        for text in ["a\nb\nc", "a\r\nb\r\nc", "a\r\nb\nc", "\u{feff}a\nb\nc", "\u{feff}a\r\nb\r\nc"] {
            let wanted = ContentHash {
                exact: crc32fast::hash(text.as_bytes()),
                normalised: crc32fast::hash(b"a\nb\nc"),
            };
            assert_eq!(ContentHash::of(text.as_bytes()), wanted, "{text:?}");
        }
    }

    #[test]
    fn a_carriage_return_counts_in_binary_data_and_within_a_line() {
        assert!(!ContentHash::of(b"\0\r\n").matches(ContentHash::of(b"\0\n")));
        assert!(!ContentHash::of(b"a\rb").matches(ContentHash::of(b"ab")));
    }
}
