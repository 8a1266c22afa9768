//! glTF's materials, as far as they say what colour a surface is.

use glam::{DAffine2, DVec2, DVec3, Vec2};

use super::accessors::Accessors;
use super::dialect::Value;
use super::toon::{self, ShaderProperties};
use super::views::file_names;
use crate::base::limits;
use crate::base::math::srgb_from_linear;
use crate::document::{Colour, Image, Mesh, Texture};
use crate::draw::Wrap;
use crate::files;
use crate::import::ImportResult;
use crate::import::model::emission::{self, GlowKind};
use crate::import::model::{Importer, UNUSED_MAPS};

/// What a mesh's `alpha_cutoff` is if it gives none.
const DEFAULT_CUTOFF: f32 = 0.5;
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

pub struct Material {
    /// A mesh without faces, which each primitive starts from.
    pub template: Mesh,
    /// What multiplies the texture, if not white.
    pub tint: Option<Colour>,
    /// The `n` of `TEXCOORD_n`.
    pub uv_set: usize,
    uv_transform: DAffine2,
    /// A face whose corners all have less alpha than this is masked out.
    pub least_alpha: f64,
    /// The alpha of vertex colours multiplies its opacity.
    pub is_blended: bool,
    /// It is drawn in its glow, which vertex colours do not multiply.
    pub only_glows: bool,
    /// It is one of VRM's, which ignore vertex colours. Its shading is painted in its texture, so it is drawn unlit.
    pub is_toon: bool,
}

impl Default for Material {
    fn default() -> Self {
        let template = Mesh { colour: Some(Colour::ONE), ..Mesh::default() };
        Self {
            template,
            tint: None,
            uv_set: 0,
            uv_transform: DAffine2::IDENTITY,
            least_alpha: 0.0,
            is_blended: false,
            only_glows: false,
            is_toon: false,
        }
    }
}

pub fn read_all(root: Value, accessors: &Accessors, importer: &mut Importer) -> ImportResult<Vec<Material>> {
    let mut images = Vec::new();
    for (index, image) in root.list("images")?.into_iter().enumerate() {
        images.push(read_image(image, index, accessors, importer)?);
    }
    let lists = TextureLists { images, textures: root.list("textures")?, samplers: root.list("samplers")? };
    let shaders = toon::read_all(root)?;
    let mut materials = Vec::new();
    for (index, written) in root.list("materials")?.into_iter().enumerate() {
        let name = written.name().unwrap_or_else(|| format!("material{index}"));
        let material =
            Material::read(written, shaders.get(index).copied().flatten(), &name, &lists, importer)?;
        if has_other_maps(written) && !material.is_toon {
            importer.leave_out(UNUSED_MAPS, &name);
        }
        if material.is_blended && material.template.texture.is_some() {
            importer.leave_out("each texel of these blended materials is either whole or a hole", &name);
        }
        materials.push(material);
    }
    Ok(materials)
}

fn has_other_maps(material: Value) -> bool {
    let metal = material.get("pbrMetallicRoughness").and_then(|pbr| pbr.get("metallicRoughnessTexture"));
    let gloss = material.extension(SPECULAR_GLOSSINESS).and_then(|pbr| pbr.get("specularGlossinessTexture"));
    [metal, gloss, material.get("normalTexture"), material.get("occlusionTexture")]
        .iter()
        .any(Option::is_some)
}

pub fn colour_from_linear(channels: &[f64]) -> Colour {
    DVec3::from_slice(channels).map(srgb_from_linear).as_vec3()
}

/// What a material's reference to a texture leads through.
struct TextureLists<'a> {
    images: Vec<Texture>,
    textures: Vec<Value<'a>>,
    samplers: Vec<Value<'a>>,
}

impl<'a> TextureLists<'a> {
    /// Text that is the same for all references to one image.
    fn image_key(&self, reference: Option<Value>) -> Option<&'a str> {
        let texture = *reference?.get("index")?.entry_in(&self.textures).ok()?;
        Some(texture.get("source").unwrap_or(texture).json.raw())
    }
}

impl Material {
    /// glTF counts V from the top.
    pub fn uv(&self, written: &[f64]) -> Vec2 {
        let uv = self.uv_transform.transform_point2(DVec2::from_slice(written));
        uv.with_y(1.0 - uv.y).as_vec2()
    }

    fn read(
        written: Value,
        shader: Option<ShaderProperties>,
        name: &str,
        lists: &TextureLists,
        importer: &mut Importer,
    ) -> ImportResult<Self> {
        let (mut factor, mut texture) = base_colour(written)?;
        if let Some(shader) = shader {
            factor = shader.colour()?.unwrap_or(factor);
        }
        let base = DVec3::from_slice(&factor);
        let is_toon = shader.is_some() || written.extension("VRMC_materials_mtoon").is_some();
        let is_unlit = is_toon || written.extension("KHR_materials_unlit").is_some();
        // The glow of an unlit material is there for viewers that lack the extension.
        let glow = if is_unlit && base != DVec3::ZERO { DVec3::ZERO } else { read_glow(written)? };
        let glow_texture = written.get("emissiveTexture");
        let have_same_texture = lists.image_key(texture) == lists.image_key(glow_texture);
        let may_have_holes =
            texture.is_some() && written.get("alphaMode").is_some_and(|mode| mode.json.text() != "OPAQUE");
        let kind = if may_have_holes && !have_same_texture {
            GlowKind::CannotReplaceBase
        } else {
            GlowKind::of(glow_texture.is_some(), have_same_texture)
        };
        let only_glows = emission::is_drawn(glow, base, kind, name, importer);
        if only_glows {
            emission::colour(glow).write_to_slice(&mut factor);
            texture = glow_texture;
        }

        let colour = colour_from_linear(&factor);
        let mut material =
            Self { tint: (colour != Colour::ONE).then_some(colour), only_glows, is_toon, ..Self::default() };
        material.template.colour = Some(colour);
        material.template.double_sided = written.is_true("doubleSided");
        if only_glows || is_unlit {
            material.template.material.unlit = Some(true);
        }
        let cutoff = material.set_alpha_mode(written, shader, factor[3])?;
        if let Some(reference) = texture {
            material.set_texture(reference, lists)?;
        }
        if let Some(shader) = shader {
            material.follow_shader(shader, lists)?;
        }
        if material.template.texture.is_some() {
            material.template.alpha_cutoff = (cutoff != DEFAULT_CUTOFF).then_some(cutoff);
        }
        Ok(material)
    }

    fn follow_shader(&mut self, shader: ShaderProperties, lists: &TextureLists) -> ImportResult<()> {
        self.template.double_sided = shader.is_double_sided()?.unwrap_or(self.template.double_sided);
        if let Some(index) = shader.texture()
            && !self.only_glows
        {
            self.set_image(index, lists)?;
            self.uv_transform = shader.uv_transform()?.unwrap_or(self.uv_transform);
        }
        Ok(())
    }

    /// `alpha` is the base colour's. Gives the alpha under which a texel is a hole.
    fn set_alpha_mode(
        &mut self,
        written: Value,
        shader: Option<ShaderProperties>,
        alpha: f64,
    ) -> ImportResult<f32> {
        let of_material = written.get("alphaMode").map_or("OPAQUE".into(), |mode| mode.json.text());
        match shader.and_then(ShaderProperties::alpha_mode).unwrap_or(&of_material) {
            "OPAQUE" => Ok(0.0),
            "MASK" => {
                let of_shader = shader.map_or(Ok(None), ShaderProperties::cutoff)?;
                let cutoff = of_shader.unwrap_or(written.number_or("alphaCutoff", 0.5)?);
                self.least_alpha = cutoff.max(0.0) / alpha.max(1e-9);
                Ok(self.least_alpha.min(2.0) as f32)
            }
            "BLEND" => {
                self.is_blended = true;
                let opacity = alpha.max(0.0) as f32;
                self.template.material.opacity = (opacity < 1.0).then_some(opacity);
                Ok(DEFAULT_CUTOFF)
            }
            _ => written.required("alphaMode")?.refuse("OPAQUE, MASK or BLEND"),
        }
    }

    /// `index` is that of a texture.
    fn set_image(&mut self, index: Value, lists: &TextureLists) -> ImportResult<()> {
        let texture = index.entry_in(&lists.textures)?;
        let extensions = ["EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif"];
        let in_extension = || extensions.into_iter().find_map(|name| texture.extension(name)?.get("source"));
        if let Some(source) = texture.get("source").or_else(in_extension) {
            self.template.texture = Some(source.entry_in(&lists.images)?.clone());
        }
        self.template.wrap = match texture.get("sampler") {
            Some(index) => {
                let sampler = *index.entry_in(&lists.samplers)?;
                [read_wrap(sampler, "wrapS")?, read_wrap(sampler, "wrapT")?]
            }
            None => [Wrap::Repeat; 2],
        };
        Ok(())
    }

    fn set_texture(&mut self, reference: Value, lists: &TextureLists) -> ImportResult<()> {
        self.set_image(reference.required("index")?, lists)?;
        self.uv_set = reference.count_or("texCoord", 0)?;
        if let Some(transform) = reference.extension("KHR_texture_transform") {
            self.uv_set = transform.count_or("texCoord", self.uv_set)?;
            // The angle is counter-clockwise in a picture whose V runs down.
            self.uv_transform = DAffine2::from_scale_angle_translation(
                transform.numbers_or("scale", [1.0; 2])?.into(),
                -transform.number_or("rotation", 0.0)?,
                transform.numbers_or("offset", [0.0; 2])?.into(),
            );
        }
        Ok(())
    }
}

/// The material's linear red, green, blue and alpha, and the reference to its texture.
fn base_colour(material: Value<'_>) -> ImportResult<([f64; 4], Option<Value<'_>>)> {
    const WHITE: [f64; 4] = [1.0; 4];
    if let Some(specular) = material.extension(SPECULAR_GLOSSINESS) {
        Ok((specular.numbers_or("diffuseFactor", WHITE)?, specular.get("diffuseTexture")))
    } else if let Some(metallic) = material.get("pbrMetallicRoughness") {
        Ok((metallic.numbers_or("baseColorFactor", WHITE)?, metallic.get("baseColorTexture")))
    } else {
        Ok((WHITE, None))
    }
}

/// In linear light, and perhaps over 1.
fn read_glow(material: Value) -> ImportResult<DVec3> {
    let strength = match material.extension("KHR_materials_emissive_strength") {
        Some(extension) => extension.number_or("emissiveStrength", 1.0)?,
        None => 1.0,
    };
    Ok(DVec3::from(material.numbers_or("emissiveFactor", [0.0; 3])?) * strength.clamp(0.0, limits::NUMBER))
}

fn read_wrap(sampler: Value, name: &str) -> ImportResult<Wrap> {
    let Some(mode) = sampler.get(name) else { return Ok(Wrap::Repeat) };
    match mode.count()? {
        10497 => Ok(Wrap::Repeat),
        33071 => Ok(Wrap::Clamp),
        33648 => Ok(Wrap::Mirror),
        _ => mode.refuse("one of glTF's wrap modes"),
    }
}

fn read_image(
    image: Value,
    index: usize,
    accessors: &Accessors,
    importer: &mut Importer,
) -> ImportResult<Texture> {
    let name = image.name().unwrap_or_else(|| format!("image{index}"));
    let content = match image.get("uri").map(|uri| uri.json.text()) {
        Some(uri) if !files::is_data_url(&uri) => Image::File(file_names(&uri)),
        // Bad base64 is reported with the other unreadable images, if the image is used.
        Some(uri) => Image::Embedded { name, bytes: files::decode_data_url(&uri).unwrap_or_default() },
        None => {
            let (bytes, _) = accessors.view(image.required("bufferView")?, importer)?;
            importer.spend(bytes.len())?;
            Image::Embedded { name, bytes: bytes.to_vec() }
        }
    };
    Ok(Texture::Imported(image.place().of(content).into()))
}
