//! Looks for a damaged page in an Ogg file (RFC 3533, section 6). symphonia passes over one without saying so.

use std::io::{self, Read};

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::{Source, bytes_at};

const HEADER_BYTES: usize = 27;
const FLAGS_OFFSET: usize = 5;
const IS_LAST_PAGE: u8 = 4;

/// The position of the first damaged page. `None` if there is none, or this is not an Ogg file.
pub fn first_damaged_page(source: &dyn Source) -> io::Result<Option<u64>> {
    let mut file = source.duplicate();
    let mut start = 0;
    let mut is_page_due = false;
    loop {
        let header: [u8; HEADER_BYTES] = bytes_at(&mut *file, start)?;
        if !header.starts_with(b"OggS") {
            return Ok(is_page_due.then_some(start));
        }
        // A page's checksum is taken with zeros in its own place.
        let [fields @ .., a, b, c, d, segment_count] = header;
        let mut page = [&fields[..], &[0; 4], &[segment_count]].concat();
        file.by_ref().take(segment_count.into()).read_to_end(&mut page)?;
        let body_bytes = page[HEADER_BYTES..].iter().copied().map(u64::from).sum();
        file.by_ref().take(body_bytes).read_to_end(&mut page)?;
        let mut checksum = Crc32::new(0);
        checksum.process_buf_bytes(&page);
        if checksum.crc() != u32::from_le_bytes([a, b, c, d]) {
            return Ok(Some(start));
        }
        start += page.len() as u64;
        is_page_due = header[FLAGS_OFFSET] & IS_LAST_PAGE == 0;
    }
}
