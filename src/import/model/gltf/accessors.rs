//! glTF's accessors: from bytes to numbers.

use super::dialect::Value;
use super::draco::DecodedMeshes;
use super::views::Views;
use crate::import::ImportResult;
use crate::import::model::Importer;

/// An accessor's `type`.
#[derive(Clone, Copy)]
pub struct ElementType {
    name: &'static str,
    /// How many numbers make one element.
    pub width: usize,
}

impl ElementType {
    /// The accessor's, which must be one of `types`.
    pub fn of(accessor: Value, types: &[Self]) -> ImportResult<Self> {
        let written = accessor.required("type")?;
        match types.iter().find(|known| known.name == written.json.text()) {
            Some(&known) => Ok(known),
            None => written.refuse(&Vec::from_iter(types.iter().map(|known| known.name)).join(" or ")),
        }
    }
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
    pub fn new(numbers: Vec<f64>, width: usize) -> Self {
        Self { numbers, width }
    }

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

/// A `reference` to an accessor or a view is a value that holds its index.
pub struct Accessors<'a> {
    accessors: Vec<Value<'a>>,
    views: Views<'a>,
    pub draco_meshes: DecodedMeshes,
}

impl<'a> Accessors<'a> {
    pub fn new(root: Value<'a>, binary_chunk: Option<&'a [u8]>) -> ImportResult<Self> {
        let views = Views::new(root, binary_chunk)?;
        let draco_meshes = DecodedMeshes::new(root, views.count());
        Ok(Self { accessors: root.list("accessors")?, views, draco_meshes })
    }

    pub fn written(&self, reference: Value) -> ImportResult<Value<'a>> {
        reference.entry_in(&self.accessors).copied()
    }

    pub fn name_of(&self, reference: Value) -> Option<String> {
        self.written(reference).ok()?.name()
    }

    /// The accessor must be of one of `types`, and have `wanted_count` elements if that is given.
    pub fn read(
        &self,
        reference: Value,
        types: &[ElementType],
        wanted_count: Option<usize>,
        importer: &mut Importer,
    ) -> ImportResult<Elements> {
        let accessor = self.written(reference)?;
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
        self.views.read(reference, importer)
    }
}

fn read_layout(accessor: Value, types: &[ElementType], wanted_count: Option<usize>) -> ImportResult<Layout> {
    let width = ElementType::of(accessor, types)?.width;
    let component = ComponentType::of(accessor)?;
    let written_count = accessor.required("count")?;
    let count = written_count.count()?;
    if let Some(wanted) = wanted_count
        && wanted != count
    {
        return written_count.refuse(&format!("{wanted}, to match the data that goes with it"));
    }
    Ok(Layout { component, width, count })
}
