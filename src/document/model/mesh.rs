//! A model's meshes: their faces, and how those look.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, Vec2};

use super::IN_MODEL;
use super::lists::{CORNER, FACE, Faces, one_each, read_corners, rows};
use crate::base::names::{NameIndex, NameMatch};
use crate::document::Texture;
use crate::document::field::*;
use crate::document::material::{Flipbook, ModelFlipbook};
use crate::draw::Wrap;
use crate::json::{Json, Located, Place, Type, writer};
use crate::scene::MaterialOverride;

record! {
    /// A mesh is a group of a model's faces. Where it does not say how they look, the model's fields apply, so the
    /// defaults of those fields below hold only if the model leaves them out too.
    #[derive(Default)]
    pub struct MeshFields as "mesh" {
        /// The name by which `hide` refers to the mesh. Several meshes may share one.
        "name" => name: Option<Name>,
        /// The mesh's texture: an entry of the model's `images`, a file name or a data URL.
        "texture" => texture: Option<Located<String>>,
        /// Texels of the mesh's texture that have less alpha than this are holes. The default is `0.5`.
        "alphaCutoff" => alpha_cutoff: Option<Single<NotNegative>>,
        /// The bone that carries the whole mesh, whatever the weights say. The faces still point outward if that bone
        /// mirrors them.
        "bone" => bone: Option<Located<String>>,
        /// For each bone to which the mesh was not bound at rest, the matrix from the mesh's vertices to that bone's
        /// space, as 4 columns of 3 numbers in one list.
        "inverseBinds" => inverse_binds: Table<DAffine3>,
        face_lists: Group<FaceLists>,
        surface: Group<Surface>,
    }
}

record! {
    /// The lists of a model or a mesh that have an entry for each face.
    #[derive(Default)]
    pub struct FaceLists {
        /// Each face is three or more vertex numbers, counted from 0, and counter-clockwise as seen from outside. A mesh
        /// requires faces, and so does a model without `meshes` or `parts`.
        "faces" => faces: Declared<Faces>; hint IN_MODEL,
        /// For each face, one texture coordinate for each corner. These override `uvs`.
        "faceUvs" => uvs: Declared<Vec<Nullable<Vec<Nullable<Vec2>>>>>,
        /// One colour for each face.
        "faceColors" => colours: Declared<Vec<Nullable<Colour>>>,
    }
}

record! {
    /// How the faces of a model or a mesh look.
    #[derive(Default)]
    pub struct Surface {
        /// The colour of the faces where there is no texture. The default is `[0.8, 0.8, 0.8]`.
        "color" => colour: Option<Colour>; hint IN_MODEL,
        /// Whether texture coordinates outside 0..1 repeat the image, or else are clamped. A list gives one word for U
        /// and one for V. The default is `false`.
        "repeat" => wrap: Option<Wrapping>; hint IN_MODEL,
        /// Whether the backs of the faces are drawn. The default is `false`.
        "doubleSided" => double_sided: Option<bool>; hint IN_MODEL,
        /// Shows one cell of the texture at a time.
        "flipbook" => flipbook: Option<ModelFlipbook>,
        material: Group<MaterialOverride>,
    }
}

impl Surface {
    /// A mesh without faces. What this surface leaves out comes from `outer`.
    pub fn over(&self, outer: &Mesh) -> Mesh {
        Mesh {
            colour: self.colour.or(outer.colour),
            wrap: self.wrap.unwrap_or(outer.wrap),
            double_sided: self.double_sided.unwrap_or(outer.double_sided),
            flipbook: self.flipbook.as_ref().or(outer.flipbook.as_ref()).cloned(),
            material: self.material.or(outer.material),
            ..Mesh::default()
        }
    }
}

words!(Wrap => Wrap: [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)]);

/// A [`Wrap`] for U and one for V, or a flag for both.
pub struct Wrapping;

impl Value for Wrapping {
    type Output = [Wrap; 2];

    fn shape() -> Shape {
        Shape::Flag.or(Wrap::shape().times(2))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<[Wrap; 2]> {
        if json.kind() != Type::Array {
            return Some([if bool::read(reader, json)? { Wrap::Repeat } else { Wrap::Clamp }; 2]);
        }
        let [u, v] = reader.tuple(json, "one word for U and one for V")?.map(|json| Wrap::read(reader, json));
        Some([u?, v?])
    }

    fn write(wraps: &[Wrap; 2]) -> Option<String> {
        Some(writer::row(wraps.iter().filter_map(Wrap::write)))
    }
}

impl Value for DAffine3 {
    type Output = Self;

    fn shape() -> Shape {
        Shape::ANY_NUMBER.times(12).titled("12 numbers")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        Some(Self::from_cols_array(&reader.numbers(json, "12 numbers, column by column")?))
    }

    fn write(matrix: &Self) -> Option<String> {
        Some(writer::numbers(matrix.to_cols_array()))
    }
}

impl TableEntry for DAffine3 {
    const EXAMPLE: &str = r#"{"bone": [12 numbers]}"#;
}

/// Those of a model's faces that share a name, a material and a way of being bound.
#[derive(Clone, Default)]
pub struct Mesh {
    pub name: Option<String>,
    /// Every face's corners, one face after another. Each is a valid index into the model's `vertices`.
    pub corners: Vec<u32>,
    /// One for each of `corners`, with (0, 0) at the bottom left; or empty.
    pub corner_uvs: Vec<Vec2>,
    pub faces: Vec<Face>,
    pub colour: Option<Colour>,
    pub texture: Option<Texture>,
    /// Texels with less alpha are holes. `None` is a half.
    pub alpha_cutoff: Option<f32>,
    pub wrap: [Wrap; 2],
    pub double_sided: bool,
    pub flipbook: Option<Arc<Flipbook>>,
    pub material: MaterialOverride,
    /// The bone that carries it whole, whatever the weights say.
    pub bone: Option<Located<String>>,
    pub inverse_binds: InverseBinds,
    /// The list of faces, if that was written out.
    pub place: Option<Place>,
}

/// From a mesh's vertices to the space of each bone that it was not bound to at rest.
pub type InverseBinds = Vec<(Located<String>, DAffine3)>;

#[derive(Clone)]
pub struct Face {
    /// Three or more of the mesh's `corners`.
    pub corners: Range<usize>,
    pub colour: Option<Colour>,
}

/// Reads meshes, with what they need to know of their model.
pub struct MeshReader {
    pub vertex_count: usize,
    /// By vertex. It may be short or empty.
    pub uvs: Vec<Vec2>,
    pub uvs_from_top: bool,
    /// Those of the model's `images`, in order.
    pub image_names: NameIndex,
    pub images: Vec<Texture>,
}

impl MeshReader {
    /// Reads an entry of `meshes`. `template` has the model's surface.
    pub fn read_mesh(&self, reader: &mut Reader, json: Json, template: &Mesh) -> Option<Mesh> {
        let members = reader.members(json, MeshFields::form())?;
        let fields: MeshFields = reader.record(&members)?;
        let texture = |name: Located<String>| match self.image_names.find(&name.value) {
            NameMatch::Exact(image) => self.images[image].clone(),
            // A name with an ending may be a file's.
            NameMatch::Loose(image) if !name.value.contains('.') => self.images[image].clone(),
            _ => Texture::Named(name.into()),
        };
        let mesh = Mesh {
            name: fields.name,
            texture: fields.texture.map(texture),
            alpha_cutoff: fields.alpha_cutoff,
            bone: fields.bone,
            inverse_binds: fields.inverse_binds,
            ..fields.surface.over(template)
        };
        let faces = reader.require(&members, "faces").and_then(|json| rows(reader, json, "0, 1, 2"))?;
        Some(self.read_faces(reader, faces, &members, mesh))
    }

    /// Gives `mesh` the `faces` of a model or a mesh with these `members`. Faces with a mistake are left out.
    pub fn read_faces(&self, reader: &mut Reader, faces: Json, members: &Members, mut mesh: Mesh) -> Mesh {
        mesh.place = Some(faces.place());
        let count = faces.items().count();
        let mut face_uvs = one_each(reader, members.get("faceUvs"), count, FACE).peekable();
        let mut face_colours = one_each(reader, members.get("faceColors"), count, FACE);
        let has_uvs = !self.uvs.is_empty() || face_uvs.peek().is_some();
        for face in faces.items() {
            let colour = face_colours.next().flatten().and_then(|json| Colour::read(reader, json));
            let uv_list = face_uvs.next().flatten();
            let start = mesh.corners.len();
            if !read_corners(reader, face, self.vertex_count, &mut mesh.corners) {
                mesh.corners.truncate(start);
                continue;
            }
            let corners = start..mesh.corners.len();
            if has_uvs {
                let mut corner_uvs = one_each(reader, uv_list, corners.len(), CORNER);
                for &vertex in &mesh.corners[corners.clone()] {
                    let corner_uv = corner_uvs.next().flatten().and_then(|json| Vec2::read(reader, json));
                    let uv = corner_uv.or(self.uvs.get(vertex as usize).copied()).unwrap_or_default();
                    mesh.corner_uvs.push(if self.uvs_from_top { uv.with_y(1.0 - uv.y) } else { uv });
                }
            }
            mesh.faces.push(Face { corners, colour });
        }
        mesh
    }
}

/// The `images` of a model that is being written.
#[derive(Default)]
pub struct ImageTable(Vec<Arc<Located<String>>>);

impl ImageTable {
    /// The name of the texture's entry, which is added if it is new. `None` for one that a file cannot hold.
    fn name_of(&mut self, texture: &Texture) -> Option<Located<String>> {
        let Texture::Named(image) = texture else { return None };
        let is_same = |known: &Arc<Located<String>>| Arc::ptr_eq(known, image) || known.value == image.value;
        let index = self.0.iter().position(is_same).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(Arc::clone(image));
        }
        Some(image.place.of(Self::name(index)))
    }

    fn name(index: usize) -> String {
        format!("image{}", index + 1)
    }

    pub fn into_text(self) -> Option<String> {
        let names: Vec<_> = (0..self.0.len()).map(Self::name).collect();
        writer::object(names.iter().zip(&self.0).map(|(name, image)| (name.as_str(), FileName::write(image))))
    }
}

/// Without `with_uvs`, the model gives the UVs.
pub fn write(mesh: &Mesh, with_uvs: bool, images: &mut ImageTable) -> String {
    let texture = mesh.texture.as_ref().and_then(|texture| images.name_of(texture));
    let mut entries = Entries::of(&MeshFields {
        name: mesh.name.clone(),
        alpha_cutoff: if texture.is_some() { mesh.alpha_cutoff } else { None },
        texture,
        bone: mesh.bone.clone(),
        inverse_binds: mesh.inverse_binds.clone(),
        face_lists: FaceLists::default(),
        surface: Surface {
            colour: mesh.colour,
            wrap: (mesh.wrap != [Wrap::Clamp; 2]).then_some(mesh.wrap),
            double_sided: mesh.double_sided.then_some(true),
            flipbook: mesh.flipbook.clone(),
            material: mesh.material,
        },
    });
    let corners = |face: &Face| writer::row(mesh.corners[face.corners.clone()].iter().map(u32::to_string));
    entries.push("faces", writer::or_empty(writer::list(mesh.faces.iter().map(corners))));
    if with_uvs {
        let uvs = mesh.faces.iter().filter_map(|face| mesh.corner_uvs.get(face.corners.clone()));
        entries.push("faceUvs", writer::list(uvs.map(|uvs| writer::row(uvs.iter().filter_map(Vec2::write)))));
    }
    if mesh.faces.iter().any(|face| face.colour.is_some()) {
        entries.push(
            "faceColors",
            writer::list(mesh.faces.iter().filter_map(|face| Nullable::<Colour>::write(&face.colour))),
        );
    }
    entries.into_text()
}
