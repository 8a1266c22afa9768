//! Buffer views that meshoptimizer has compressed.

use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filters;

use super::dialect::Value;
use crate::import::ImportResult;
use crate::import::model::Importer;

/// The first has all that the second has, with a newer codec and the filter for colours.
pub const EXTENSIONS: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

/// The longest element that the codec for attributes takes, in bytes.
const LONGEST_STRIDE: usize = 256;

/// Changes decoded bytes, in place, to those that accessors read.
type Filter = fn(&mut [u8]);

/// `compression` is the view's extension, and `encoded` the bytes that it names.
pub fn decode(compression: Value, encoded: &[u8], importer: &mut Importer) -> ImportResult<Vec<u8>> {
    let mode = compression.required("mode")?;
    let written_count = compression.required("count")?;
    let written_stride = compression.required("byteStride")?;
    let (count, stride) = (written_count.count()?, written_stride.count()?);
    let decoded = match &*mode.json.text() {
        "ATTRIBUTES" => {
            if !(4..=LONGEST_STRIDE).contains(&stride) || !stride.is_multiple_of(4) {
                return written_stride.refuse(&format!("a multiple of 4, up to {LONGEST_STRIDE}"));
            }
            let filter = read_filter(compression, stride)?;
            importer.spend(count.saturating_mul(stride / 4))?;
            attributes(encoded, count, stride, filter)
        }
        "TRIANGLES" if !count.is_multiple_of(3) => return written_count.refuse("a multiple of 3"),
        name @ ("TRIANGLES" | "INDICES") => {
            if stride != 2 && stride != 4 {
                return written_stride.refuse("2 or 4");
            }
            importer.spend(count)?;
            let mut indices = vec![0_u32; count];
            let outcome = if name == "TRIANGLES" {
                decode_index_buffer(&mut indices, encoded)
            } else {
                decode_index_sequence(&mut indices, encoded)
            };
            let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride));
            outcome.is_ok().then(|| bytes.collect())
        }
        _ => return mode.refuse("ATTRIBUTES, TRIANGLES or INDICES"),
    };
    decoded.ok_or_else(|| compression.error(format_args!("does not decode to {count} elements")))
}

fn attributes(encoded: &[u8], count: usize, stride: usize, filter: Filter) -> Option<Vec<u8>> {
    let mut bytes = vec![0; count * stride];
    decode_vertex_buffer(&mut bytes, count, stride, encoded).ok()?;
    filter(&mut bytes);
    Some(bytes)
}

fn read_filter(compression: Value, stride: usize) -> ImportResult<Filter> {
    let Some(name) = compression.get("filter") else { return Ok(|_| ()) };
    Ok(match (&*name.json.text(), stride) {
        ("NONE", _) => |_| (),
        ("OCTAHEDRAL", 4) => |bytes| filters::decode_filter_oct8(bytemuck::cast_slice_mut(bytes)),
        ("OCTAHEDRAL", 8) => {
            |bytes| in_words(bytes, i16::from_le_bytes, filters::decode_filter_oct16, i16::to_le_bytes)
        }
        ("QUATERNION", 8) => {
            |bytes| in_words(bytes, i16::from_le_bytes, filters::decode_filter_quat, i16::to_le_bytes)
        }
        ("EXPONENTIAL", _) => {
            |bytes| in_words(bytes, u32::from_le_bytes, filters::decode_filter_exp, u32::to_le_bytes)
        }
        ("COLOR", 4) => filters::decode_filter_color8,
        ("COLOR", 8) => {
            |bytes| in_words(bytes, u16::from_le_bytes, filters::decode_filter_color16, u16::to_le_bytes)
        }
        _ => return name.refuse(&format!("one of meshopt's filters for elements of {stride} bytes")),
    })
}

/// Runs a filter that takes numbers of `N` bytes.
fn in_words<T, const N: usize>(
    bytes: &mut [u8],
    read: impl Fn([u8; N]) -> T,
    filter: fn(&mut [T]),
    write: impl Fn(T) -> [u8; N],
) {
    let chunks = bytes.as_chunks_mut().0;
    let mut words: Vec<T> = chunks.iter().copied().map(read).collect();
    filter(&mut words);
    for (chunk, word) in chunks.iter_mut().zip(words) {
        *chunk = write(word);
    }
}
