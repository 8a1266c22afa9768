//! glTF's buffers, and the views of them.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use percent_encoding::percent_decode_str;

use super::dialect::Value;
use super::{extensions, meshopt};
use crate::files;
use crate::import::model::Importer;
use crate::import::{ImportError, ImportResult};

/// A `reference` to a view or a buffer is a value that holds its index.
pub struct Views<'a> {
    views: Vec<View<'a>>,
    buffers: Vec<Buffer<'a>>,
    binary_chunk: Option<&'a [u8]>,
}

struct View<'a> {
    written: Value<'a>,
    /// Its bytes, if it is compressed and they have been needed.
    decompressed: OnceCell<Vec<u8>>,
}

struct Buffer<'a> {
    written: Value<'a>,
    /// Its bytes, which are read when they are first needed.
    contents: OnceCell<Cow<'a, [u8]>>,
    /// Whether compressed views may take their plain bytes from it.
    is_fallback: Cell<bool>,
}

impl<'a> Views<'a> {
    pub fn new(root: Value<'a>, binary_chunk: Option<&'a [u8]>) -> ImportResult<Self> {
        let has_fallback = !meshopt::EXTENSIONS.iter().any(|name| extensions::is_required(root, name));
        let buffer =
            |written| Buffer { written, contents: OnceCell::new(), is_fallback: has_fallback.into() };
        let view = |written| View { written, decompressed: OnceCell::new() };
        Ok(Self {
            buffers: root.list("buffers")?.into_iter().map(buffer).collect(),
            views: root.list("bufferViews")?.into_iter().map(view).collect(),
            binary_chunk,
        })
    }

    pub fn count(&self) -> usize {
        self.views.len()
    }

    /// A view's bytes, and its stride, which is 0 if its elements are packed.
    pub fn read(&self, reference: Value, importer: &mut Importer) -> ImportResult<(&[u8], usize)> {
        let view = reference.entry_in(&self.views)?;
        let bytes = match meshopt::EXTENSIONS.iter().find_map(|name| view.written.extension(name)) {
            Some(compression) => self.compressed(view, compression, importer)?,
            None => self.slice(view.written, importer)?,
        };
        Ok((bytes, view.written.count_or("byteStride", 0)?))
    }

    fn compressed<'s>(
        &'s self,
        view: &'s View,
        compression: Value,
        importer: &mut Importer,
    ) -> ImportResult<&'s [u8]> {
        if let Some(bytes) = view.decompressed.get() {
            return Ok(bytes);
        }
        let buffer = view.written.required("buffer")?.entry_in(&self.buffers)?;
        if buffer.is_fallback.get() {
            // A fallback is a file of its own, which people leave behind because most viewers never open it.
            match self.slice(view.written, importer) {
                Ok(bytes) => return Ok(bytes),
                Err(_) => buffer.is_fallback.set(false),
            }
        }
        let bytes = meshopt::decode(compression, self.slice(compression, importer)?, importer)?;
        Ok(view.decompressed.get_or_init(|| bytes))
    }

    /// `owner` has the `buffer`, the `byteOffset` and the `byteLength`.
    fn slice(&self, owner: Value, importer: &mut Importer) -> ImportResult<&[u8]> {
        let start = owner.count_or("byteOffset", 0)?;
        let length = owner.required("byteLength")?.count()?;
        let buffer = self.buffer(owner.required("buffer")?, importer)?;
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| owner.error("runs past the end of its buffer"))
    }

    fn buffer(&self, reference: Value, importer: &mut Importer) -> ImportResult<&[u8]> {
        let index = reference.index_in(&self.buffers)?;
        let Buffer { written, contents, .. } = &self.buffers[index];
        if let Some(bytes) = contents.get() {
            return Ok(bytes);
        }
        let bytes = match (written.get("uri"), self.binary_chunk) {
            (Some(uri), _) => Cow::Owned(read_uri(uri, importer)?),
            (None, Some(chunk)) if index == 0 => Cow::Borrowed(chunk),
            (None, _) => return Err(written.error("has no `uri`, and no binary chunk")),
        };
        let length = written.required("byteLength")?.count()?;
        if bytes.len() < length {
            return Err(written.error(format_args!("should have {length} bytes, but has {}", bytes.len())));
        }
        Ok(contents.get_or_init(|| bytes))
    }
}

fn read_uri(uri: Value, importer: &mut Importer) -> ImportResult<Vec<u8>> {
    let text = uri.json.text();
    if files::is_data_url(&text) {
        return files::decode_data_url(&text)
            .map_err(|cause| uri.error(format_args!("cannot be read: {cause}")));
    }
    let (_, bytes) =
        importer.read_named(&file_names(&text)).map_err(|finding| ImportError::new(finding, &uri))?;
    Ok(bytes)
}

/// The file names that a URI may mean: with its `%20`s decoded, or, from exporters that never encoded it, as it is.
pub fn file_names(uri: &str) -> Vec<String> {
    vec![percent_decode_str(uri).decode_utf8_lossy().into(), uri.to_owned()]
}
