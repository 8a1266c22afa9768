//! Buffers, views and accessors: from bytes to numbers.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::dialect::Value;
use crate::files;
use crate::import::model::Importer;
use crate::import::{ImportError, ImportResult};

pub struct Data<'a> {
    buffers: Vec<Value<'a>>,
    /// Read when they are first needed.
    contents: Vec<OnceCell<Cow<'a, [u8]>>>,
    binary_chunk: Option<&'a [u8]>,
    views: Vec<Value<'a>>,
    accessors: Vec<Value<'a>>,
}

/// An accessor's elements, one after another.
pub struct Numbers {
    pub values: Vec<f64>,
    /// How many make one element.
    pub width: usize,
}

impl Numbers {
    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn at(&self, index: usize) -> &[f64] {
        &self.values[index * self.width..][..self.width]
    }
}

#[derive(Clone, Copy)]
struct Component {
    size: usize,
    read: fn(&[u8]) -> f64,
    /// What stands for 1 if it is normalised.
    largest: f64,
}

impl Component {
    fn of(owner: Value) -> ImportResult<Self> {
        let code = owner.required("componentType")?;
        let of = |size, read, largest| Self { size, read, largest };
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

impl<'a> Data<'a> {
    pub fn new(root: Value<'a>, binary_chunk: Option<&'a [u8]>) -> ImportResult<Self> {
        let buffers = root.list("buffers")?;
        let contents = vec![OnceCell::new(); buffers.len()];
        Ok(Self {
            buffers,
            contents,
            binary_chunk,
            views: root.list("bufferViews")?,
            accessors: root.list("accessors")?,
        })
    }

    fn buffer(&self, reference: Value, importer: &mut Importer) -> ImportResult<&[u8]> {
        let index = reference.index_in(&self.buffers)?;
        if let Some(bytes) = self.contents[index].get() {
            return Ok(bytes);
        }
        let buffer = self.buffers[index];
        let bytes: Cow<[u8]> = match buffer.get("uri") {
            None => self
                .binary_chunk
                .filter(|_| index == 0)
                .ok_or_else(|| buffer.error("has no `uri`, and no binary chunk"))?
                .into(),
            Some(uri) if files::is_data_url(&uri.json.text()) => files::decode_data_url(&uri.json.text())
                .map_err(|cause| uri.error(format_args!("cannot be read: {cause}")))?
                .into(),
            Some(uri) => importer
                .read_named(&file_names(&uri.json.text()))
                .map_err(|finding| ImportError::new(finding, &uri.json))?
                .1
                .into(),
        };
        let length = buffer.required("byteLength")?.count()?;
        if bytes.len() < length {
            return Err(buffer.error(format_args!("should have {length} bytes, but has {}", bytes.len())));
        }
        Ok(self.contents[index].get_or_init(|| bytes))
    }

    /// The bytes of the view that `reference` names, and its stride, or 0.
    pub fn view(&self, reference: Value, importer: &mut Importer) -> ImportResult<(&[u8], usize)> {
        let view = *reference.entry_in(&self.views)?;
        let (start, length) = (view.count_or("byteOffset", 0)?, view.required("byteLength")?.count()?);
        let bytes =
            self.buffer(view.required("buffer")?, importer)?.get(start..).and_then(|rest| rest.get(..length));
        Ok((
            bytes.ok_or_else(|| view.error("runs past the end of its buffer"))?,
            view.count_or("byteStride", 0)?,
        ))
    }

    fn unpack(
        &self,
        owner: Value,
        component: Component,
        [count, width]: [usize; 2],
        importer: &mut Importer,
    ) -> ImportResult<Vec<f64>> {
        let (bytes, stride) = self.view(owner.required("bufferView")?, importer)?;
        let (start, size) = (owner.count_or("byteOffset", 0)?, component.size * width);
        let stride = stride.max(size);
        let end =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(start + size));
        if end > bytes.len() {
            return Err(owner.error(format_args!("has {count} elements, which run past the end of its view")));
        }
        importer.spend(count * width)?;
        let element = |index: usize| bytes[start + index * stride..][..size].chunks_exact(component.size);
        Ok((0..count).flat_map(element).map(component.read).collect())
    }

    /// The accessor that `reference` names, which must be of one of `types`, and have `count` elements if that is given.
    pub fn read(
        &self,
        reference: Value,
        types: &[&str],
        count: Option<usize>,
        importer: &mut Importer,
    ) -> ImportResult<Numbers> {
        let accessor = *reference.entry_in(&self.accessors)?;
        let (kind, component) = (accessor.required("type")?, Component::of(accessor)?);
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let Some(&(_, width)) =
            widths.iter().find(|(name, _)| *name == kind.json.text() && types.contains(name))
        else {
            return kind.refuse(&types.join(" or "));
        };
        let written = accessor.required("count")?;
        let own = written.count()?;
        if let Some(count) = count.filter(|&count| count != own) {
            return written.refuse(&format!("{count}, to match the data that goes with it"));
        }
        let mut values = if accessor.get("bufferView").is_some() {
            self.unpack(accessor, component, [own, width], importer)?
        } else {
            importer.spend(own.saturating_mul(width))?;
            vec![0.0; own * width]
        };
        if let Some(sparse) = accessor.get("sparse") {
            let (changed, indices) = (sparse.required("count")?.count()?, sparse.required("indices")?);
            let places = self.unpack(indices, Component::of(indices)?, [changed, 1], importer)?;
            let changes = self.unpack(sparse.required("values")?, component, [changed, width], importer)?;
            for (&place, change) in places.iter().zip(changes.chunks_exact(width)) {
                if !(0.0..own as f64).contains(&place) {
                    return Err(indices.error(format_args!("holds {place}, but there are {own} elements")));
                }
                values[place as usize * width..][..width].copy_from_slice(change);
            }
        }
        if !values.iter().all(|value| value.is_finite()) {
            return Err(accessor.error("holds a number that is not finite"));
        }
        if accessor.is_true("normalized") {
            values.iter_mut().for_each(|value| *value = (*value / component.largest).max(-1.0));
        }
        Ok(Numbers { values, width })
    }
}

/// The file names that a URI may mean: with its `%20`s decoded, or, from exporters that never encoded it, as it is.
pub fn file_names(uri: &str) -> Vec<String> {
    vec![percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into(), uri.to_owned()]
}
