//! Models: their vertices, and the meshes, morphs and parts that go with those.

mod lines;
mod lists;
mod mesh;
mod morphs;

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec2};

use self::lists::{VERTEX, Vertices, one_each, rows};
pub use self::mesh::{Face, InverseBinds, Mesh};
use self::mesh::{FaceLists, ImageTable, MeshFields, MeshReader, Surface};
pub use self::morphs::Morph;
use self::morphs::MorphOffsets;
use super::field::*;
use super::primitives::{BoneEnds, Parts, Primitive};
use super::scene::FormatVersion;
use super::{Motion, Skeleton, Texture};
use crate::base::names::NameIndex;
use crate::json::{Json, Place, writer};
use crate::scene::{Billboard, Lines};

const IN_MODEL: &str = "a `model`";

record! {
    /// A model is the shape of an actor or prop. It is made of `parts`, of `vertices` and `faces`, or of both.
    #[derive(Default)]
    pub struct ModelFields as "model" {
        /// Ready-made boxes, cylinders, spheres and planes.
        "parts" => parts: Declared<Vec<Primitive>>; hint IN_MODEL,
        /// The points that faces join, in model space. They are required unless the model has only `parts`.
        "vertices" => vertices: Declared<Vertices>; hint IN_MODEL,
        /// One texture coordinate for each vertex.
        "uvs" => uvs: Declared<Vec<Nullable<Vec2>>>; hint IN_MODEL,
        /// Whether the texture coordinate (0, 0) is the image's bottom left or its top left.
        "uvOrigin" => uvs_from_top: IsFromTop = false,
        /// The name of any actor or prop that has this model and no `name`.
        "name" => name: Option<Name>,
        /// One colour for each vertex, blended across faces. These multiply the base colour, and make `color` default to
        /// white.
        "vertexColors" => vertex_colours: Declared<Vec<Nullable<Colour>>>,
        /// More faces over the same vertices. Each mesh can have its own texture and colours.
        "meshes" => meshes: Declared<Vec<MeshFields>>,
        /// Named textures, so that several meshes can share one data URL.
        "images" => images: Table<FileName>,
        /// For each morph's name, how far it moves the vertices: an offset or `null` for each vertex, or offsets for just
        /// a few by number, as in `{"12": [0, 0.1, 0]}`.
        "morphs" => morphs: Declared<MorphOffsets>,
        /// For each morph's name, its weight where no motion gives one. The default is `0`.
        "morphWeights" => morph_weights: Table<f64>,
        /// For each morph's name, a second name by which a motion can drive it.
        "morphAliases" => morph_aliases: Table<String>,
        /// With `lines`, each two vertices are a line. With `points`, each vertex is a square. Both are unlit, and have
        /// colours but no faces. The default is `faces`.
        "draw" => draw: Declared<Draw>,
        /// The thickness of lines or points, in model space. They are never drawn thinner than one pixel.
        "thickness" => thickness: NotNegative = 0.0,
        /// Turns the model's +Z to face the camera. `upright` turns it about Y alone. The default is `false`.
        "billboard" => billboard: Option<Billboard>,
        format: Group<FormatVersion>,
        face_lists: Group<FaceLists>,
        surface: Group<Surface>,
    }
}

impl TableEntry for FileName {
    const EXAMPLE: &str = r#"{"skin": "skin.png"}"#;
}

impl TableEntry for f64 {
    const EXAMPLE: &str = r#"{"smile": 0.5}"#;
}

impl TableEntry for String {
    const EXAMPLE: &str = r#"{"happy": "joy"}"#;
}

pub struct IsFromTop;

words!(IsFromTop => bool: [("bottom", false), ("top", true)]);

#[derive(Clone, Copy, PartialEq)]
pub enum Draw {
    Faces,
    Lines,
    Points,
}

words!(Draw => Draw: [("faces", Draw::Faces), ("lines", Draw::Lines), ("points", Draw::Points)]);

/// Vertices and faces. One that was read with `parts` lacks theirs until [`Model::with_parts_built`].
#[derive(Clone, Default)]
pub struct Model {
    pub name: Option<String>,
    pub vertices: Vec<DVec3>,
    /// How many of `vertices`, at the end, were made for `parts`. Lists that the author writes leave those out.
    pub part_vertices: usize,
    /// One for each vertex, or empty.
    pub vertex_colours: Vec<Colour>,
    pub meshes: Vec<Mesh>,
    pub morphs: Vec<Morph>,
    pub billboard: Option<Billboard>,
    /// For a model of lines or points. It has one mesh, with a face for each.
    pub lines: Option<Arc<Lines>>,
    pub place: Option<Place>,
    pub unbuilt: Option<Arc<Unbuilt>>,
}

/// The parts that a model has yet to be given, and the whole model once something has asked for it.
pub struct Unbuilt {
    parts: Parts,
    whole: OnceLock<Arc<Model>>,
}

impl Model {
    /// The name of the one mesh of a stick figure.
    pub const STICKS: &str = "sticks";

    /// Whether it is the octahedra that show a file's bones. It is known by its form, which `rigreel import` keeps.
    pub fn is_stick_figure(&self) -> bool {
        let [mesh] = &self.meshes[..] else { return false };
        mesh.name.as_deref() == Some(Self::STICKS) && 6 * mesh.faces.len() == 8 * self.vertices.len()
    }

    /// With those of any parts, whether or not they are built.
    pub fn triangle_count(&self) -> usize {
        let written: usize = self.meshes.iter().map(|mesh| mesh.corners.len() - 2 * mesh.faces.len()).sum();
        written + self.unbuilt.as_ref().map_or(0, |unbuilt| unbuilt.parts.triangle_count)
    }

    /// The model with its parts made into vertices and faces. Each call gives the same one.
    pub fn with_parts_built(self: &Arc<Self>) -> Arc<Self> {
        Arc::clone(self.whole().unwrap_or(self))
    }

    /// `None` if it has no parts to build.
    fn whole(&self) -> Option<&Arc<Self>> {
        let unbuilt = self.unbuilt.as_ref()?;
        Some(unbuilt.whole.get_or_init(|| self.with_parts_along(&mut |_| None).into()))
    }

    pub fn has_parts_along_bones(&self) -> bool {
        self.unbuilt.as_ref().is_some_and(|unbuilt| unbuilt.parts.has_any_along_bones())
    }

    /// As `with_parts_built`, for the bones of one skeleton.
    pub fn with_parts_along(&self, ends_of: &mut BoneEnds) -> Self {
        let mut whole = Self { unbuilt: None, ..self.clone() };
        if let Some(unbuilt) = &self.unbuilt {
            unbuilt.parts.append_to(&mut whole, ends_of);
        }
        whole
    }
}

/// All that a model or motion file from another tool holds.
pub struct Asset {
    pub model: Arc<Model>,
    pub skeleton: Option<Arc<Skeleton>>,
    /// Each has a name, and no two the same.
    pub clips: Vec<Arc<Motion>>,
    /// The file has no faces, and `model` only shows its bones.
    pub is_stick_figure: bool,
}

impl Readable for Model {
    const KIND: Kind = Kind::Model;

    fn in_asset(asset: &Asset) -> Option<Arc<Self>> {
        Some(Arc::clone(&asset.model))
    }
}

impl Value for Model {
    type Output = Self;

    fn shape() -> Shape {
        ModelFields::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let members = reader.members(json, ModelFields::form())?;
        match members.get("draw").and_then(|json| Draw::read(reader, json)) {
            Some(Draw::Faces) | None => read_faced(reader, members),
            Some(draw) => lines::read(reader, members, draw == Draw::Points),
        }
    }

    fn write(model: &Self) -> Option<String> {
        let model = model.whole().map_or(model, Arc::as_ref);
        Some(
            model
                .lines
                .as_ref()
                .map_or_else(|| write_faced(model), |lines| lines::write(model, lines))
                .into_text(),
        )
    }
}

/// Reads a model that is drawn as faces.
fn read_faced(reader: &mut Reader, mut members: Members) -> Option<Model> {
    members.remove("thickness");
    let fields: ModelFields = reader.record(&members)?;
    let has_only_parts =
        members.has("parts") && !["vertices", "faces", "meshes"].iter().any(|key| members.has(key));
    let mut vertex_rows = None;
    if !has_only_parts {
        vertex_rows = reader.require(&members, "vertices").and_then(|json| rows(reader, json, "x, y, z"));
        if !members.has("meshes") {
            reader.require(&members, "faces")?;
        }
    }
    let face_rows = members.get("faces").map(|json| rows(reader, json, "0, 1, 2"));
    let vertices = if has_only_parts { Vec::new() } else { Vertices::read(reader, vertex_rows?)? };

    let template = fields.surface.over(&Mesh::default());
    let mesh_reader = MeshReader {
        vertex_count: vertices.len(),
        uvs: read_vertex_uvs(reader, &members, vertices.len()),
        uvs_from_top: fields.uvs_from_top,
        image_names: NameIndex::new(fields.images.iter().map(|(name, _)| name.value.as_str())),
        images: fields.images.into_iter().map(|(_, image)| Texture::Named(image.into())).collect(),
    };
    let mut meshes = Vec::new();
    if let Some(items) = members.get("meshes").and_then(|json| reader.list(json)) {
        meshes.extend(items.filter_map(|json| mesh_reader.read_mesh(reader, json, &template)));
    }
    if let Some(face_rows) = face_rows {
        meshes.insert(0, mesh_reader.read_faces(reader, face_rows?, &members, template.clone()));
    }
    let parts =
        members.get("parts").and_then(|json| Parts::read(reader, json, template, fields.uvs_from_top));
    Some(Model {
        name: fields.name,
        vertex_colours: read_vertex_colours(reader, &members, vertices.len()),
        morphs: morphs::read(reader, &members, &fields.morph_weights, &fields.morph_aliases, vertices.len()),
        vertices,
        meshes,
        billboard: fields.billboard,
        part_vertices: 0,
        lines: None,
        place: Some(members.owner.place()),
        unbuilt: parts.map(|parts| Unbuilt { parts, whole: OnceLock::new() }.into()),
    })
}

fn read_vertex_uvs(reader: &mut Reader, members: &Members, vertex_count: usize) -> Vec<Vec2> {
    let list = members.get("uvs").and_then(|json| rows(reader, json, "u, v"));
    let entries = one_each(reader, list, vertex_count, VERTEX);
    entries.map(|entry| entry.and_then(|json| Vec2::read(reader, json)).unwrap_or_default()).collect()
}

/// One for each vertex, or none.
fn read_vertex_colours(reader: &mut Reader, members: &Members, vertex_count: usize) -> Vec<Colour> {
    let entries = one_each(reader, members.get("vertexColors"), vertex_count, VERTEX);
    let mut colours: Vec<_> = entries
        .map(|entry| entry.and_then(|json| Colour::read(reader, json)).unwrap_or(Colour::ONE))
        .collect();
    if !colours.is_empty() {
        colours.resize(vertex_count, Colour::ONE);
    }
    colours
}

/// Parts are written as the vertices and faces that they made, so a skeleton's `weights` no longer leave them out.
fn write_faced(model: &Model) -> Entries {
    let fields =
        ModelFields { name: model.name.clone(), billboard: model.billboard, ..ModelFields::default() };
    let mut entries = Entries::of(&fields);
    let uvs = vertex_uvs(model);
    let mut images = ImageTable::default();
    let meshes = model.meshes.iter().map(|mesh| mesh::write(mesh, uvs.is_none(), &mut images));
    entries.push("meshes", writer::or_empty(writer::list(meshes)));
    entries.push("vertices", Vertices::write(&model.vertices));
    entries.push("uvs", uvs.as_ref().and_then(Vec::<Nullable<Vec2>>::write));
    entries.push("vertexColors", Vec::<Colour>::write(&model.vertex_colours));
    morphs::write(&model.morphs, &mut entries);
    entries.push("images", images.into_text());
    entries
}

/// The UV that each vertex has in its faces, which is zero in a mesh without UVs. `None` if no mesh has UVs, or if some
/// vertex has two.
fn vertex_uvs(model: &Model) -> Option<Vec<Option<Vec2>>> {
    if model.meshes.iter().all(|mesh| mesh.corner_uvs.is_empty()) {
        return None;
    }
    let mut uvs = vec![None; model.vertices.len()];
    for mesh in &model.meshes {
        for (corner, &vertex) in mesh.corners.iter().enumerate() {
            let uv = mesh.corner_uvs.get(corner).copied().unwrap_or_default();
            if *uvs[vertex as usize].get_or_insert(uv) != uv {
                return None;
            }
        }
    }
    Some(uvs)
}
