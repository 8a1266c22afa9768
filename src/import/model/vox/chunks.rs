//! The chunks of a `.vox` file.
//!
//! dot_vox parses the chunks of the scene graph, but the file is split here. Its own loader skips a damaged chunk in
//! silence, which renumbers the models and nodes after it, and it recurses without a limit.

use std::collections::{BTreeMap, BTreeSet};

use dot_vox::{Dict, SceneTransform};
use glam::{DAffine3, DMat3, DVec3};

use crate::document::Colour;
use crate::import::{ImportError, ImportResult};
use crate::json::Place;

const FILE_HEADER_BYTES: usize = 8;
const CHUNK_HEADER_BYTES: usize = 12;

/// X, Y, Z and the index of a colour, which is 0 for none.
pub type Voxel = [u8; 4];
/// By a voxel's index.
pub type Palette = [Colour; 256];

pub struct VoxFile<'a> {
    pub models: Vec<Model<'a>>,
    pub palette: Palette,
    /// Those whose material is not plain.
    pub special_colours: BTreeSet<u8>,
    /// By id. The root's is 0.
    pub nodes: BTreeMap<u32, Node>,
    pub hidden_layers: BTreeSet<u32>,
}

pub struct Model<'a> {
    pub size: [u32; 3],
    pub voxels: &'a [Voxel],
}

/// A transform, a group or a shape, as it is in the first frame.
#[derive(Default)]
pub struct Node {
    /// Where its chunk starts, in bytes.
    pub offset: usize,
    pub name: Option<String>,
    pub is_hidden: bool,
    pub layer: Option<u32>,
    pub to_parent: DAffine3,
    pub children: Vec<u32>,
    pub model: Option<u32>,
    pub is_animated: bool,
}

struct Chunk<'a> {
    id: &'a [u8],
    offset: usize,
    content: &'a [u8],
    children_length: usize,
}

impl<'a> Chunk<'a> {
    /// `None` if it runs past the end of the file.
    fn at(bytes: &'a [u8], offset: usize) -> Option<Self> {
        let (header, rest) = bytes.get(offset..)?.split_at_checked(CHUNK_HEADER_BYTES)?;
        let [_, content_length, children_length] = numbers(header)?.map(|number| number as usize);
        let (content, rest) = rest.split_at_checked(content_length)?;
        (children_length <= rest.len()).then_some(Self { id: &header[..4], offset, content, children_length })
    }

    fn children_offset(&self) -> usize {
        self.offset + CHUNK_HEADER_BYTES + self.content.len()
    }
}

pub fn is_vox(bytes: &[u8]) -> bool {
    bytes.starts_with(b"VOX ")
}

pub fn read<'a>(bytes: &'a [u8], place: &Place) -> ImportResult<VoxFile<'a>> {
    if !is_vox(bytes) {
        return Err(ImportError::bad_model("this does not start as a MagicaVoxel file does", place));
    }
    let chunk_at = |offset| {
        Chunk::at(bytes, offset).ok_or_else(|| {
            ImportError::bad_model(format!("the chunk at byte {offset} runs past the end of the file"), place)
        })
    };
    let mut file = VoxFile {
        models: Vec::new(),
        palette: palette(dot_vox::DEFAULT_PALETTE.iter().map(Into::into)),
        special_colours: BTreeSet::new(),
        nodes: BTreeMap::new(),
        hidden_layers: BTreeSet::new(),
    };
    let mut size = None;
    // Other readers go on to the end of the file, so exporters that understate the main chunk go unnoticed.
    let mut offset = chunk_at(FILE_HEADER_BYTES)?.children_offset();
    while offset + CHUNK_HEADER_BYTES <= bytes.len() {
        let chunk = chunk_at(offset)?;
        if file.add(&chunk, &mut size).is_none() {
            let message = format!("the `{}` chunk at byte {offset} is damaged", chunk.id.escape_ascii());
            return Err(ImportError::bad_model(message, place));
        }
        offset = chunk.children_offset() + chunk.children_length;
    }
    Ok(file)
}

impl<'a> VoxFile<'a> {
    /// `None` if the chunk is damaged. `size` is that of the model whose voxels come next.
    fn add(&mut self, chunk: &Chunk<'a>, size: &mut Option<[u32; 3]>) -> Option<()> {
        let content = chunk.content;
        match chunk.id {
            b"SIZE" => *size = Some(numbers(content)?),
            b"XYZI" => {
                let [count] = numbers(content)?;
                let voxels = content[4..].as_chunks().0.get(..count as usize)?;
                self.models.push(Model { size: size.take()?, voxels });
            }
            b"RGBA" => self.palette = palette(content.as_chunks().0.get(..255)?.iter().copied()),
            b"MATT" => {
                let [colour, kind] = numbers(content)?;
                self.add_material(colour, kind == 0);
            }
            b"MATL" => {
                // dot_vox has no public parser for a material, which is a layer without its last number.
                let (_, material) = dot_vox::parse_layer(&[content, &[0; 4]].concat()).ok()?;
                self.add_material(
                    material.id,
                    material.attributes.get("_type").is_none_or(|kind| kind == "_diffuse"),
                );
            }
            b"LAYR" => {
                let (_, layer) = dot_vox::parse_layer(content).ok()?;
                if is_hidden(&layer.attributes) {
                    self.hidden_layers.insert(layer.id);
                }
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let (id, node) = read_node(chunk)?;
                if self.nodes.insert(id, node).is_some() {
                    return None;
                }
            }
            // The rest set up the editor and its renderer. `IMAP` only orders the palette's window.
            _ => {}
        }
        Some(())
    }

    fn add_material(&mut self, colour: u32, is_plain: bool) {
        if !is_plain && let Ok(colour) = colour.try_into() {
            self.special_colours.insert(colour);
        }
    }
}

/// The node, after its id.
fn read_node(chunk: &Chunk) -> Option<(u32, Node)> {
    let (header, node) = match chunk.id {
        b"nTRN" => {
            let (_, SceneTransform { header, child, layer_id, frames }) =
                dot_vox::parse_scene_transform(chunk.content).ok()?;
            let first = frames.iter().min_by_key(|frame| frame_number(frame));
            let to_parent = first.map_or(Some(DAffine3::IDENTITY), read_transform)?;
            let is_animated = frames.len() > 1;
            (
                header,
                Node {
                    layer: Some(layer_id),
                    to_parent,
                    children: vec![child],
                    is_animated,
                    ..Node::default()
                },
            )
        }
        b"nGRP" => {
            let (_, group) = dot_vox::parse_scene_group(chunk.content).ok()?;
            (group.header, Node { children: group.children, ..Node::default() })
        }
        _ => {
            let (_, shape) = dot_vox::parse_scene_shape(chunk.content).ok()?;
            let first = shape.models.iter().min_by_key(|model| frame_number(&model.attributes));
            let model = first.map(|model| model.model_id);
            (shape.header, Node { model, is_animated: shape.models.len() > 1, ..Node::default() })
        }
    };
    let name = header.attributes.get("_name").filter(|name| !name.is_empty()).cloned();
    Some((header.id, Node { offset: chunk.offset, name, is_hidden: is_hidden(&header.attributes), ..node }))
}

fn read_transform(frame: &Dict) -> Option<DAffine3> {
    let mut transform = DAffine3::IDENTITY;
    if let Some(text) = frame.get("_t") {
        let words = text.split_whitespace().map(|word| word.parse::<i32>().ok().map(f64::from));
        transform.translation = DVec3::from_array(words.collect::<Option<Vec<_>>>()?.try_into().ok()?);
    }
    if let Some(text) = frame.get("_r") {
        let byte: u8 = text.trim().parse().ok()?;
        // dot_vox panics unless the first two rows name different axes.
        let (first, second) = (byte & 3, (byte >> 2) & 3);
        if first == second || first.max(second) > 2 {
            return None;
        }
        let columns = dot_vox::Rotation::from_byte(byte).to_cols_array_2d();
        transform.matrix3 = DMat3::from_cols_array_2d(&columns.map(|column| column.map(f64::from)));
    }
    Some(transform)
}

fn frame_number(attributes: &Dict) -> u32 {
    attributes.get("_f").and_then(|text| text.parse().ok()).unwrap_or(0)
}

fn is_hidden(attributes: &Dict) -> bool {
    attributes.get("_hidden").is_some_and(|flag| flag == "1")
}

/// The first of `colours` has the index 1.
fn palette(colours: impl Iterator<Item = [u8; 4]>) -> Palette {
    let mut palette = [Colour::ZERO; 256];
    for (entry, [red, green, blue, _]) in palette[1..].iter_mut().zip(colours) {
        *entry = Colour::new(red.into(), green.into(), blue.into()) / 255.0;
    }
    palette
}

/// The numbers that `bytes` starts with.
fn numbers<const N: usize>(bytes: &[u8]) -> Option<[u32; N]> {
    Some(bytes.as_chunks().0.first_chunk::<N>()?.map(u32::from_le_bytes))
}
