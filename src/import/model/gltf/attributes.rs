//! A primitive's attributes and indices, whether accessors or Draco hold them.

use super::accessors::{Accessors, ElementType, Elements, SCALAR};
use super::dialect::Value;
use super::draco::DracoPrimitive;
use crate::import::ImportResult;
use crate::import::model::Importer;

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

/// Whether the primitive is made of triangles, and not of points or lines.
pub fn has_faces(primitive: Value) -> ImportResult<bool> {
    Ok(primitive.count_or("mode", TRIANGLES)? >= TRIANGLES)
}

#[derive(Clone, Copy)]
pub struct Attributes<'r, 'a> {
    pub accessors: &'r Accessors<'a>,
    /// The primitive's `attributes`.
    pub written: Value<'r>,
    pub draco: Option<DracoPrimitive<'r>>,
}

impl Attributes<'_, '_> {
    /// The attribute must be there, be of one of `types`, and have `wanted_count` elements if that is given.
    pub fn read(
        self,
        name: &str,
        types: &[ElementType],
        wanted_count: Option<usize>,
        importer: &mut Importer,
    ) -> ImportResult<Elements> {
        let reference = self.written.required(name)?;
        if let Some(draco) = self.draco
            && let Some(elements) =
                draco.attribute(name, self.accessors.written(reference)?, types, importer)?
        {
            if let Some(wanted) = wanted_count.filter(|&wanted| wanted != elements.count()) {
                let count = elements.count();
                return Err(
                    reference.error(format_args!("has {count} elements, but there are {wanted} vertices"))
                );
            }
            return Ok(elements);
        }
        self.accessors.read(reference, types, wanted_count, importer)
    }

    pub fn read_triangles(
        self,
        primitive: Value,
        vertex_count: usize,
        importer: &mut Importer,
    ) -> ImportResult<Vec<[usize; 3]>> {
        let indices = self.read_indices(primitive, vertex_count, importer)?;
        let runs = indices.windows(3);
        // Draco gives separate triangles, even for a strip.
        let mode = if self.draco.is_some() { TRIANGLES } else { primitive.count_or("mode", TRIANGLES)? };
        let triangles: Vec<_> = match mode {
            TRIANGLES if indices.len().is_multiple_of(3) => indices.as_chunks().0.to_vec(),
            TRIANGLES => {
                let count = indices.len();
                return Err(
                    primitive.error(format_args!("has {count} corners, which do not make whole triangles"))
                );
            }
            TRIANGLE_STRIP => {
                runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
            }
            TRIANGLE_FAN => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
            _ => return primitive.required("mode")?.refuse("from 0 to 6"),
        };
        importer.spend(3 * triangles.len())?;
        Ok(triangles)
    }

    fn read_indices(
        self,
        primitive: Value,
        vertex_count: usize,
        importer: &mut Importer,
    ) -> ImportResult<Vec<usize>> {
        let (owner, indices) = match (self.draco, primitive.get("indices")) {
            (Some(draco), _) => (primitive, draco.indices(importer)?),
            (None, Some(reference)) => {
                (reference, self.accessors.read(reference, &[SCALAR], None, importer)?.numbers)
            }
            (None, None) => return Ok((0..vertex_count).collect()),
        };
        if let Some(wrong) = indices.iter().find(|index| !(0.0..vertex_count as f64).contains(index)) {
            return Err(owner.error(format_args!("names vertex {wrong}, but there are {vertex_count}")));
        }
        Ok(indices.into_iter().map(|index| index as usize).collect())
    }
}
