//! A project's textures, and how each face is drawn with them.
//!
//! Blockbench blends each texel by its alpha, and a mesh has only holes and one opacity. So a face that has no opaque
//! texel goes into a translucent mesh, and any other is cut out.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DVec2, Vec2};

use super::alpha::{AlphaMap, AlphaMaps, OPAQUE};
use super::dialect::Value;
use super::format::{Format, TextureChoice, read_size};
use crate::document::{Colour, Image, Mesh, Texture};
use crate::draw::Wrap;
use crate::files;
use crate::import::ImportResult;
use crate::import::model::{Importer, texture_file_names};
use crate::json::Type;

/// Opacities are rounded to this many steps, so that faces can share meshes.
const OPACITY_STEPS: u8 = 20;
/// A texture may be this share of a frame taller than its frames, without having one more.
const FRAME_SLACK: f64 = 0.05;
/// What a face without a texture is drawn in, by its element's `color`.
const MARKER_COLOURS: [u32; 10] =
    [0xa2ebff, 0xfff899, 0xf1bb75, 0xff9b97, 0xc5a6e8, 0xa6c8ff, 0x7bffa3, 0xbdffa6, 0xffa5d5, 0xe0e9fb];

const STRIPS: &str = "these textures are animated, and only their first frame is drawn";
const MIXED_ALPHA: &str =
    "these textures vary in opacity within a face, which is drawn with holes and one opacity";
const OTHER_MODES: &str = "these textures are additive or layered, and are drawn as ordinary ones";
const OTHER_MAPS: &str = "these textures are maps other than colour, which are not used";

/// How a face is drawn. The faces of a shape that have the same share a mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Surface {
    paint: Paint,
    /// Out of [`OPACITY_STEPS`].
    opacity: u8,
    is_unlit: bool,
    pub is_double_sided: bool,
    pub is_smooth: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paint {
    /// Into the project's textures.
    Texture(usize),
    /// Into [`MARKER_COLOURS`].
    Marker(usize),
}

pub struct Textures<'a> {
    format: &'a Format,
    written: Vec<Value<'a>>,
    index_by_uuid: HashMap<String, usize>,
    default: Option<usize>,
    /// By index, those that some face has used.
    loaded: HashMap<usize, Loaded>,
    alpha_maps: AlphaMaps,
}

struct Loaded {
    name: String,
    texture: Texture,
    alpha: Option<Rc<AlphaMap>>,
    /// What UVs count up to across the whole image, with all its frames.
    uv_size: DVec2,
    /// Its alpha says how much of the scene's light it takes, and not how opaque it is.
    is_emissive: bool,
    is_double_sided: bool,
    wrap: Wrap,
}

impl<'a> Textures<'a> {
    pub fn read(root: Value<'a>, format: &'a Format, importer: &mut Importer) -> ImportResult<Self> {
        let written = root.objects("textures")?;
        let is_colour = |texture: &Value| matches!(&*texture.word("pbr_channel"), "" | "color");
        for texture in written.iter().filter(|texture| !is_colour(texture)) {
            importer.leave_out(OTHER_MAPS, &texture.word("name"));
        }
        let chosen = written.iter().position(|texture| texture.word("use_as_default") == "true");
        Ok(Self {
            format,
            index_by_uuid: written.iter().map(|texture| texture.word("uuid").into()).zip(0..).collect(),
            default: chosen.or_else(|| written.iter().position(is_colour)),
            written,
            loaded: HashMap::new(),
            alpha_maps: AlphaMaps::default(),
        })
    }

    /// What a face shows. `marker` is its element's `color`.
    pub fn paint(
        &mut self,
        face: Option<Value>,
        group: Option<Value>,
        marker: usize,
        importer: &mut Importer,
    ) -> ImportResult<Paint> {
        let index = match self.format.texture_choice {
            TextureChoice::Own => self.named_by(face),
            TextureChoice::OwnOrDefault => self.named_by(face).or(self.default),
            TextureChoice::OfGroup => self.named_by(group).or(self.default),
            TextureChoice::Default => self.default,
        };
        let Some(index) = index else { return Ok(Paint::Marker(marker % MARKER_COLOURS.len())) };
        if !self.loaded.contains_key(&index) {
            let loaded = Loaded::read(self.written[index], self.format, &mut self.alpha_maps, importer)?;
            self.loaded.insert(index, loaded);
        }
        Ok(Paint::Texture(index))
    }

    /// A texture that has been deleted counts as none, as it does in Blockbench.
    fn named_by(&self, owner: Option<Value>) -> Option<usize> {
        let texture = owner?.get("texture")?;
        if texture.json.kind() == Type::Number {
            texture.index_in(&self.written).ok()
        } else {
            self.index_by_uuid.get(&*texture.json.text()).copied()
        }
    }

    fn loaded(&self, paint: Paint) -> Option<&Loaded> {
        if let Paint::Texture(index) = paint { self.loaded.get(&index) } else { None }
    }

    /// The size of one texel, in the project's UVs.
    pub fn texel_size(&self, paint: Paint) -> DVec2 {
        let size = |loaded: &Loaded| Some(loaded.uv_size / loaded.alpha.as_ref()?.size);
        self.loaded(paint).and_then(size).unwrap_or(DVec2::ONE)
    }

    /// The project counts V from the top.
    pub fn uv(&self, paint: Paint, written: DVec2) -> Vec2 {
        let uv = written / self.loaded(paint).map_or(self.format.uv_size, |loaded| loaded.uv_size);
        uv.with_y(1.0 - uv.y).as_vec2()
    }

    /// Whether a face with these corners is one hole.
    pub fn is_blank(&self, paint: Paint, uvs: &[DVec2]) -> bool {
        self.loaded(paint)
            .is_some_and(|loaded| loaded.painted_within(uvs).is_some_and(|alphas| alphas.is_empty()))
    }

    /// How a face with these corners is drawn.
    pub fn surface(&self, paint: Paint, uvs: &[DVec2], importer: &mut Importer) -> Surface {
        let loaded = self.loaded(paint);
        let is_double_sided = loaded.map_or(self.format.is_double_sided, |loaded| loaded.is_double_sided);
        let opaque =
            Surface { paint, opacity: OPACITY_STEPS, is_unlit: false, is_double_sided, is_smooth: false };
        let Some(loaded) =
            loaded.filter(|loaded| loaded.alpha.as_ref().is_some_and(|alpha| alpha.is_partial))
        else {
            return opaque;
        };
        let alphas = loaded.painted_within(uvs).unwrap_or_default();
        let (Some(&least), Some(&most)) = (alphas.iter().min(), alphas.iter().max()) else { return opaque };
        let mean = alphas.iter().map(|&alpha| f64::from(alpha)).sum::<f64>() / (255 * alphas.len()) as f64;
        if loaded.is_emissive {
            return Surface { is_unlit: mean < 0.5, ..opaque };
        }
        if most - least > u8::MAX - OPAQUE {
            importer.leave_out(MIXED_ALPHA, &loaded.name);
        }
        if most >= OPAQUE {
            return opaque;
        }
        Surface { opacity: (mean * f64::from(OPACITY_STEPS)).round().max(1.0) as u8, ..opaque }
    }

    /// A mesh without faces.
    pub fn mesh(&self, surface: Surface) -> Mesh {
        let mut mesh = Mesh { double_sided: surface.is_double_sided, ..Mesh::default() };
        let is_translucent = surface.opacity < OPACITY_STEPS;
        mesh.material.opacity = is_translucent.then(|| f32::from(surface.opacity) / f32::from(OPACITY_STEPS));
        mesh.material.unlit = surface.is_unlit.then_some(true);
        mesh.material.smooth = surface.is_smooth.then_some(true);
        if let Paint::Marker(marker) = surface.paint {
            let [_, red, green, blue] = MARKER_COLOURS[marker].to_be_bytes().map(f32::from);
            mesh.colour = Some(Colour::new(red, green, blue) / 255.0);
        }
        if let Some(loaded) = self.loaded(surface.paint) {
            mesh.texture = Some(loaded.texture.clone());
            mesh.wrap = [loaded.wrap; 2];
            mesh.alpha_cutoff = (is_translucent || loaded.is_emissive).then_some(0.01);
        }
        mesh
    }
}

impl Loaded {
    fn read(
        written: Value,
        format: &Format,
        alpha_maps: &mut AlphaMaps,
        importer: &mut Importer,
    ) -> ImportResult<Self> {
        let name = written.optional_text("name")?.unwrap_or_else(|| "texture".into());
        let image = read_image(written, &name, format);
        let alpha = alpha_maps.of(&image, importer);

        let mut uv_size = format.uv_size;
        if format.textures_have_uv_size {
            uv_size = read_size(written, ["uv_width", "uv_height"], uv_size)?;
        }
        if format.has_strips
            && let Some(size) = alpha.as_ref().map(|alpha| alpha.size)
        {
            let frames = (uv_size.x / uv_size.y * size.y / size.x - FRAME_SLACK).ceil();
            if frames > 1.0 {
                uv_size.y *= frames;
                importer.leave_out(STRIPS, &name);
            }
        }
        let mode = written.word("render_mode");
        if matches!(&*mode, "additive" | "layered") {
            importer.leave_out(OTHER_MODES, &name);
        }
        Ok(Self {
            texture: Texture::Imported(written.place().of(image).into()),
            is_emissive: mode == "emissive",
            is_double_sided: match &*written.word("render_sides") {
                "front" => false,
                "double" => true,
                _ => format.is_double_sided,
            },
            wrap: if written.word("wrap_mode") == "repeat" { Wrap::Repeat } else { Wrap::Clamp },
            name,
            alpha,
            uv_size,
        })
    }

    /// `None` without an image.
    fn painted_within(&self, uvs: &[DVec2]) -> Option<Vec<u8>> {
        Some(self.alpha.as_ref()?.painted_within(uvs, self.uv_size, self.wrap))
    }
}

/// The embedded copy comes first, since it is the same on every machine.
fn read_image(written: Value, name: &str, format: &Format) -> Image {
    let source = written.word("source");
    if files::is_data_url(&source) {
        return Image::Embedded {
            name: name.into(),
            bytes: files::decode_data_url(&source).unwrap_or_default(),
        };
    }
    let relative = written.word("relative_path").replace('\\', "/");
    // Before format 4.10, the path started from the project's file as if that were a folder.
    let relative =
        if format.version < (4, 10) { relative.strip_prefix("../") } else { None }.unwrap_or(&relative);
    let paths = [relative, &written.word("path"), name].map(str::to_owned);
    let written_paths = paths.iter().filter(|path| !path.is_empty());
    Image::File(written_paths.flat_map(|path| texture_file_names(path, &written.place())).collect())
}
