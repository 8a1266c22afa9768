//! Seeking, for readers that keep their own position.

use std::io::{self, SeekFrom};

/// Where a seek from `position` leads, in a stream of `length` bytes. It may lead past the end, but not before the start.
pub fn position_after(seek: SeekFrom, position: u64, length: u64) -> io::Result<u64> {
    let after = match seek {
        SeekFrom::Start(start) => Some(start),
        SeekFrom::End(offset) => length.checked_add_signed(offset),
        SeekFrom::Current(offset) => position.checked_add_signed(offset),
    };
    after.ok_or_else(|| io::ErrorKind::InvalidInput.into())
}
