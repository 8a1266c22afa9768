//! KTX2 textures that hold Basis Universal's ETC1S or UASTC. Only the largest level is decoded.

use std::io::Read;
use std::ops::Range;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use image::{RgbaImage, imageops};
use memchr::memmem;
use ruzstd::decoding::StreamingDecoder;

use crate::base::panics;

/// Where the header's fields start, in bytes. Those of the codebooks and of the largest level have 8 bytes, and the others 4.
mod field {
    pub const WIDTH: usize = 20;
    pub const HEIGHT: usize = 24;
    pub const DEPTH: usize = 28;
    pub const LAYER_COUNT: usize = 32;
    pub const FACE_COUNT: usize = 36;
    pub const SUPERCOMPRESSION: usize = 44;
    pub const DESCRIPTOR_OFFSET: usize = 48;
    pub const KEYS_OFFSET: usize = 56;
    pub const KEYS_LENGTH: usize = 60;
    pub const CODEBOOKS_OFFSET: usize = 64;
    pub const LEVEL_OFFSET: usize = 80;
    pub const LEVEL_LENGTH: usize = 88;
    pub const END: usize = 104;
}

const ZSTANDARD: u32 = 2;
/// A descriptor's length up to the end of its first sample's channel, and the place of its colour model.
const DESCRIPTOR_BYTES: u64 = 32;
const COLOUR_MODEL: usize = 12;
const ETC1S: u8 = 163;
const UASTC: u8 = 166;
/// The header of ETC1S's codebooks, and the place in it of their two lengths and that of the Huffman tables.
const CODEBOOKS_HEADER_BYTES: u64 = 20;
const CODEBOOK_LENGTHS: Range<usize> = 4..16;
/// What UASTC takes for each block of 4 by 4 texels.
const BLOCK_BYTES: u64 = 16;

const CUT_SHORT: &str = "it is cut short";
const DAMAGED: &str = "its KTX2 data is damaged";
const NOT_BASIS: &str = "it is damaged, or is a KTX2 file that holds neither ETC1S nor UASTC";

pub fn is_ktx2(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xabKTX 20\xbb\r\n\x1a\n")
}

/// A file that has a whole header. An error is the cause, as the end of a sentence.
pub struct Ktx2<'a> {
    bytes: &'a [u8],
}

impl<'a> Ktx2<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, &'static str> {
        if bytes.len() < field::END { Err(CUT_SHORT) } else { Ok(Self { bytes }) }
    }

    pub fn dimensions(&self) -> (u32, u32) {
        (self.u32_at(field::WIDTH), self.u32_at(field::HEIGHT))
    }

    /// The memory that this takes follows from the dimensions, which the caller must have checked.
    pub fn decode(&self) -> Result<RgbaImage, &'static str> {
        if [field::DEPTH, field::LAYER_COUNT, field::FACE_COUNT].iter().any(|&at| self.u32_at(at) > 1) {
            return Err("it is a cube map, an array or a volume, and not one picture");
        }
        let level = self.part(self.u64_at(field::LEVEL_OFFSET), self.u64_at(field::LEVEL_LENGTH));
        let level = level.ok_or(CUT_SHORT)?;
        self.check_offsets()?;
        let mut file = if self.u32_at(field::SUPERCOMPRESSION) == ZSTANDARD {
            self.without_zstandard(level).ok_or(DAMAGED)?
        } else {
            self.bytes.to_vec()
        };
        // basisu needs none of the keys, and reads past the end of damaged ones.
        file[field::KEYS_LENGTH..][..4].fill(0);
        let rgba = transcode(&file)?;
        let (width, height) = self.dimensions();
        let mut image = RgbaImage::from_raw(width, height, rgba).ok_or(DAMAGED)?;
        if self.rows_run_up() {
            imageops::flip_vertical_in_place(&mut image);
        }
        Ok(image)
    }

    /// basisu adds these up unchecked, and then panics, which WebAssembly cannot catch.
    fn check_offsets(&self) -> Result<(), &'static str> {
        let descriptor =
            self.part(self.u32_at(field::DESCRIPTOR_OFFSET).into(), DESCRIPTOR_BYTES).ok_or(NOT_BASIS)?;
        match descriptor[COLOUR_MODEL] {
            UASTC => Ok(()),
            ETC1S => {
                let start = self.u64_at(field::CODEBOOKS_OFFSET);
                let header = self.part(start, CODEBOOKS_HEADER_BYTES).ok_or(DAMAGED)?;
                let (lengths, _) = header[CODEBOOK_LENGTHS].as_chunks();
                let total = lengths.iter().map(|&length| u64::from(u32::from_le_bytes(length))).sum();
                self.part(start, total).map(drop).ok_or(DAMAGED)
            }
            _ => Err(NOT_BASIS),
        }
    }

    /// The same file, with its largest level unpacked. basisu could unpack it, but would take as much memory as the
    /// file asked for.
    fn without_zstandard(&self, level: &[u8]) -> Option<Vec<u8>> {
        let (width, height) = self.dimensions();
        let most = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4)) * BLOCK_BYTES;
        let mut file = self.bytes.to_vec();
        let length = StreamingDecoder::new(level).ok()?.take(most).read_to_end(&mut file).ok()?;
        file[field::SUPERCOMPRESSION..][..4].fill(0);
        for (at, value) in [(field::LEVEL_OFFSET, self.bytes.len()), (field::LEVEL_LENGTH, length)] {
            file[at..][..8].copy_from_slice(&(value as u64).to_le_bytes());
        }
        Some(file)
    }

    fn rows_run_up(&self) -> bool {
        let keys = self.part(self.u32_at(field::KEYS_OFFSET).into(), self.u32_at(field::KEYS_LENGTH).into());
        keys.is_some_and(|keys| memmem::find(keys, b"KTXorientation\0ru").is_some())
    }

    fn part(&self, start: u64, length: u64) -> Option<&'a [u8]> {
        self.bytes.get(start.try_into().ok()?..)?.get(..length.try_into().ok()?)
    }

    fn u32_at(&self, at: usize) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|byte| self.bytes[at + byte]))
    }

    fn u64_at(&self, at: usize) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|byte| self.bytes[at + byte]))
    }
}

fn transcode(file: &[u8]) -> Result<Vec<u8>, &'static str> {
    // basisu indexes by numbers from the file, and may panic on damage that `check_offsets` does not know.
    let outcome = panics::catch(|| {
        let transcoder = Transcoder::new(file).map_err(|_| NOT_BASIS)?;
        // Its other formats are HDR, or state a size of their own that the limit has not been applied to.
        if !matches!(transcoder.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr) {
            return Err(NOT_BASIS);
        }
        transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(|_| DAMAGED)
    });
    outcome.unwrap_or(Err(DAMAGED))
}
