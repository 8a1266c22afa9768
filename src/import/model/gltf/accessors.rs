//! glTF's buffers, views and accessors: from bytes to numbers.

use std::borrow::Cow;
use std::cell::OnceCell;

use percent_encoding::percent_decode_str;

use super::dialect::Value;
use crate::files;
use crate::import::model::Importer;
use crate::import::{ImportError, ImportResult};

/// An accessor's `type`.
#[derive(Clone, Copy)]
pub struct ElementType {
    name: &'static str,
    /// How many numbers make one element.
    width: usize,
}

pub const SCALAR: ElementType = ElementType { name: "SCALAR", width: 1 };
pub const VEC2: ElementType = ElementType { name: "VEC2", width: 2 };
pub const VEC3: ElementType = ElementType { name: "VEC3", width: 3 };
pub const VEC4: ElementType = ElementType { name: "VEC4", width: 4 };
pub const MAT4: ElementType = ElementType { name: "MAT4", width: 16 };

/// What an accessor holds. Every number is finite.
pub struct Elements {
    /// One element after another.
    pub numbers: Vec<f64>,
    width: usize,
}

impl Elements {
    pub fn count(&self) -> usize {
        self.numbers.len() / self.width
    }

    pub fn at(&self, index: usize) -> &[f64] {
        &self.numbers[index * self.width..][..self.width]
    }

    /// Adds `offsets`, times `weight`, to as many numbers of each element as both have.
    pub fn add(&mut self, offsets: &Self, weight: f64) {
        for (element, offset) in
            self.numbers.chunks_exact_mut(self.width).zip(offsets.numbers.chunks_exact(offsets.width))
        {
            for (number, change) in element.iter_mut().zip(offset) {
                *number += change * weight;
            }
        }
    }
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct ComponentType {
    /// In bytes.
    size: usize,
    read: fn(&[u8]) -> f64,
    /// What stands for 1 if the accessor is normalised.
    one: f64,
}

impl ComponentType {
    fn of(owner: Value) -> ImportResult<Self> {
        let code = owner.required("componentType")?;
        let of = |size, read, one| Self { size, read, one };
        Ok(match code.count()? {
            5120 => of(1, |b| (b[0] as i8).into(), 127.0),
            5121 => of(1, |b| b[0].into(), 255.0),
            5122 => of(2, |b| i16::from_le_bytes([b[0], b[1]]).into(), 32767.0),
            5123 => of(2, |b| u16::from_le_bytes([b[0], b[1]]).into(), 65535.0),
            5125 => of(4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), u32::MAX.into()),
            5126 => of(4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
            _ => return code.refuse("one of glTF's component types"),
        })
    }
}

/// How a run of elements is stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    count: usize,
}

/// A `reference` to any of these is a value that holds its index.
pub struct Accessors<'a> {
    accessors: Vec<Value<'a>>,
    views: Vec<Value<'a>>,
    buffers: Vec<Value<'a>>,
    /// Each buffer's bytes, which are read when they are first needed.
    contents: Vec<OnceCell<Cow<'a, [u8]>>>,
    binary_chunk: Option<&'a [u8]>,
}

impl<'a> Accessors<'a> {
    pub fn new(root: Value<'a>, binary_chunk: Option<&'a [u8]>) -> ImportResult<Self> {
        let buffers = root.list("buffers")?;
        let contents = vec![OnceCell::new(); buffers.len()];
        let views = root.list("bufferViews")?;
        Ok(Self { accessors: root.list("accessors")?, views, buffers, contents, binary_chunk })
    }

    pub fn name_of(&self, reference: Value) -> Option<String> {
        reference.entry_in(&self.accessors).ok()?.name()
    }

    /// The accessor must be of one of `types`, and have `wanted_count` elements if that is given.
    pub fn read(
        &self,
        reference: Value,
        types: &[ElementType],
        wanted_count: Option<usize>,
        importer: &mut Importer,
    ) -> ImportResult<Elements> {
        let accessor = *reference.entry_in(&self.accessors)?;
        let layout @ Layout { component, width, count } = read_layout(accessor, types, wanted_count)?;
        let mut numbers = if accessor.get("bufferView").is_some() {
            self.unpack(accessor, layout, importer)?
        } else {
            importer.spend(count.saturating_mul(width))?;
            vec![0.0; count * width]
        };
        if let Some(sparse) = accessor.get("sparse") {
            self.apply_sparse(sparse, layout, &mut numbers, importer)?;
        }
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(accessor.error("holds a number that is not finite"));
        }
        if accessor.is_true("normalized") {
            for number in &mut numbers {
                *number = (*number / component.one).max(-1.0);
            }
        }
        Ok(Elements { numbers, width })
    }

    /// Replaces the elements that `sparse` lists.
    fn apply_sparse(
        &self,
        sparse: Value,
        layout: Layout,
        numbers: &mut [f64],
        importer: &mut Importer,
    ) -> ImportResult<()> {
        let Layout { width, count, .. } = layout;
        let changed = sparse.required("count")?.count()?;
        let written_indices = sparse.required("indices")?;
        let index_layout =
            Layout { component: ComponentType::of(written_indices)?, width: 1, count: changed };
        let indices = self.unpack(written_indices, index_layout, importer)?;
        let changes =
            self.unpack(sparse.required("values")?, Layout { count: changed, ..layout }, importer)?;
        for (&index, change) in indices.iter().zip(changes.chunks_exact(width)) {
            if !(0.0..count as f64).contains(&index) {
                return Err(
                    written_indices.error(format_args!("holds {index}, but there are {count} elements"))
                );
            }
            numbers[index as usize * width..][..width].copy_from_slice(change);
        }
        Ok(())
    }

    /// `owner` has the `bufferView` and the `byteOffset`.
    fn unpack(&self, owner: Value, layout: Layout, importer: &mut Importer) -> ImportResult<Vec<f64>> {
        let Layout { component, width, count } = layout;
        let (bytes, stride) = self.view(owner.required("bufferView")?, importer)?;
        let start = owner.count_or("byteOffset", 0)?;
        let size = component.size * width;
        let stride = stride.max(size);
        let end =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(start + size));
        if end > bytes.len() {
            return Err(owner.error(format_args!("has {count} elements, which run past the end of its view")));
        }
        importer.spend(count * width)?;
        let components = |index: usize| bytes[start + index * stride..][..size].chunks_exact(component.size);
        Ok((0..count).flat_map(components).map(component.read).collect())
    }

    /// A view's bytes, and its stride, which is 0 if its elements are packed.
    pub fn view(&self, reference: Value, importer: &mut Importer) -> ImportResult<(&[u8], usize)> {
        let view = reference.entry_in(&self.views)?;
        let start = view.count_or("byteOffset", 0)?;
        let length = view.required("byteLength")?.count()?;
        let buffer = self.buffer(view.required("buffer")?, importer)?;
        let Some(bytes) = buffer.get(start..).and_then(|rest| rest.get(..length)) else {
            return Err(view.error("runs past the end of its buffer"));
        };
        Ok((bytes, view.count_or("byteStride", 0)?))
    }

    fn buffer(&self, reference: Value, importer: &mut Importer) -> ImportResult<&[u8]> {
        let index = reference.index_in(&self.buffers)?;
        if let Some(bytes) = self.contents[index].get() {
            return Ok(bytes);
        }
        let buffer = self.buffers[index];
        let bytes = match (buffer.get("uri"), self.binary_chunk) {
            (Some(uri), _) => Cow::Owned(read_uri(uri, importer)?),
            (None, Some(chunk)) if index == 0 => Cow::Borrowed(chunk),
            (None, _) => return Err(buffer.error("has no `uri`, and no binary chunk")),
        };
        let length = buffer.required("byteLength")?.count()?;
        if bytes.len() < length {
            return Err(buffer.error(format_args!("should have {length} bytes, but has {}", bytes.len())));
        }
        Ok(self.contents[index].get_or_init(|| bytes))
    }
}

fn read_layout(accessor: Value, types: &[ElementType], wanted_count: Option<usize>) -> ImportResult<Layout> {
    let written_type = accessor.required("type")?;
    let component = ComponentType::of(accessor)?;
    let Some(&ElementType { width, .. }) = types.iter().find(|known| known.name == written_type.json.text())
    else {
        return written_type.refuse(&Vec::from_iter(types.iter().map(|known| known.name)).join(" or "));
    };
    let written_count = accessor.required("count")?;
    let count = written_count.count()?;
    if let Some(wanted) = wanted_count
        && wanted != count
    {
        return written_count.refuse(&format!("{wanted}, to match the data that goes with it"));
    }
    Ok(Layout { component, width, count })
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
