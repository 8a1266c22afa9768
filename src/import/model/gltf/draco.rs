//! Primitives that Draco has compressed.
//!
//! Draco splits vertices at seams and drops degenerate faces, and exporters often leave the accessors' counts as they
//! were. So the counts are those of the decoded mesh.

use std::cell::OnceCell;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute};

use super::accessors::{Accessors, ElementType, Elements};
use super::dialect::Value;
use super::extensions;
use crate::base::{limits, panics};
use crate::import::model::Importer;
use crate::import::{ImportError, ImportResult};

pub const EXTENSION: &str = "KHR_draco_mesh_compression";

/// About what the decoder's tables take for a face, counted in numbers.
const NUMBERS_A_FACE: usize = 8;

/// The meshes that have been decoded, since several nodes may show one.
pub struct DecodedMeshes {
    by_view: Vec<OnceCell<Mesh>>,
    is_required: bool,
}

impl DecodedMeshes {
    pub fn new(root: Value, view_count: usize) -> Self {
        let by_view = (0..view_count).map(|_| OnceCell::new()).collect();
        Self { by_view, is_required: extensions::is_required(root, EXTENSION) }
    }
}

#[derive(Clone, Copy)]
pub struct DracoPrimitive<'r> {
    mesh: &'r Mesh,
    /// For each compressed attribute, its id in the mesh.
    ids: Value<'r>,
}

impl<'r> DracoPrimitive<'r> {
    /// `None` if the primitive is not compressed, or has its data in plain form too. `positions` names an accessor.
    pub fn read(
        primitive: Value<'r>,
        positions: Value,
        accessors: &'r Accessors,
        importer: &mut Importer,
    ) -> ImportResult<Option<Self>> {
        let Some(extension) = primitive.extension(EXTENSION) else { return Ok(None) };
        let meshes = &accessors.draco_meshes;
        if !meshes.is_required && accessors.written(positions)?.get("bufferView").is_some() {
            return Ok(None);
        }
        let view = extension.required("bufferView")?;
        let cell = view.entry_in(&meshes.by_view)?;
        let mesh = match cell.get() {
            Some(mesh) => mesh,
            None => {
                let mesh = decode(extension, accessors.view(view, importer)?.0, importer)?;
                cell.get_or_init(|| mesh)
            }
        };
        Ok(Some(Self { mesh, ids: extension.required("attributes")? }))
    }

    /// The corners of each triangle, which the caller must check against the number of vertices.
    pub fn indices(self, importer: &mut Importer) -> ImportResult<Vec<f64>> {
        importer.spend(3 * self.mesh.num_faces())?;
        Ok(self.mesh.faces().as_flattened().iter().map(|point| point.0.into()).collect())
    }

    /// `None` if this attribute is not compressed. `accessor` describes it, and must be of one of `types`.
    pub fn attribute(
        self,
        name: &str,
        accessor: Value,
        types: &[ElementType],
        importer: &mut Importer,
    ) -> ImportResult<Option<Elements>> {
        let Some(id) = self.ids.get(name) else { return Ok(None) };
        let width = ElementType::of(accessor, types)?.width;
        let found = self.mesh.attribute_by_unique_id(id.count()? as u32);
        let Some(attribute) = found.filter(|attribute| usize::from(attribute.num_components()) >= width)
        else {
            return id.refuse(&format!("the id of an attribute that has {width} numbers in the Draco data"));
        };
        let count = self.mesh.num_points();
        importer.spend(count.saturating_mul(width))?;
        let mut numbers: Vec<f64> = attribute.read_f32s(count, width).into_iter().map(f64::from).collect();
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(id.error("holds a number that is not finite"));
        }
        if let Some(one) = stored_one(attribute, accessor) {
            for number in &mut numbers {
                *number = (*number / one).max(-1.0);
            }
        }
        Ok(Some(Elements::new(numbers, width)))
    }
}

/// What stands for 1, if the attribute holds normalised integers.
fn stored_one(attribute: &PointAttribute, accessor: Value) -> Option<f64> {
    // An accessor of floats cannot say that Draco holds them as integers.
    let has_floats = accessor.get("componentType").is_some_and(|code| code.json.raw() == "5126");
    let is_normalised = if has_floats { attribute.normalized() } else { accessor.is_true("normalized") };
    let one = match attribute.data_type() {
        DataType::Int8 => i8::MAX.into(),
        DataType::Uint8 => u8::MAX.into(),
        DataType::Int16 => i16::MAX.into(),
        DataType::Uint16 => u16::MAX.into(),
        DataType::Uint32 => u32::MAX.into(),
        _ => return None,
    };
    is_normalised.then_some(one)
}

fn decode(extension: Value, encoded: &[u8], importer: &mut Importer) -> ImportResult<Mesh> {
    // The decoder applies these to the sizes that the data declares, before it takes the memory.
    let ceilings = DecodeLimits::default()
        .with_max_faces((importer.numbers_left / NUMBERS_A_FACE).min(limits::TRIANGLES) as u64)
        .with_max_decoded_bytes(importer.numbers_left as u64);
    let mut buffer = DecoderBuffer::new(encoded).with_limits(ceilings);
    let mut mesh = Mesh::new();
    match panics::catch(|| MeshDecoder::new().decode(&mut buffer, &mut mesh)) {
        Ok(Ok(())) => {}
        Ok(Err(error)) if error.kind() == ErrorKind::LimitExceeded => {
            let message = "this Draco mesh expands to more than the limit for a file of this size";
            return Err(ImportError::over_limit(message, &extension));
        }
        Ok(Err(error)) => return Err(extension.error(format_args!("cannot be decoded: {}", error.message()))),
        Err(cause) => return Err(extension.error(format_args!("cannot be decoded: {cause}"))),
    }
    let widths = (0..mesh.num_attributes()).map(|id| usize::from(mesh.attribute(id).num_components()));
    importer.spend(mesh.num_points().saturating_mul(widths.sum()))?;
    importer.spend(3 * mesh.num_faces())?;
    Ok(mesh)
}
