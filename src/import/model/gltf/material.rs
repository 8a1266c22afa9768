//! Materials, as far as they say what colour a surface is.

use glam::{DAffine2, DVec2, DVec3, Vec2};

use super::data::{Data, file_names};
use super::dialect::Value;
use crate::base::math::srgb_from_linear;
use crate::document::{Colour, Image, Mesh, Texture};
use crate::draw::Wrap;
use crate::files;
use crate::import::ImportResult;
use crate::import::model::Importer;

#[derive(Clone)]
pub struct Material {
    /// A mesh without faces.
    pub look: Mesh,
    /// What multiplies the texture, if not white.
    pub tint: Option<Colour>,
    pub uv_set: usize,
    uv_transform: DAffine2,
    /// A face whose corners all have less alpha than this is masked out.
    pub least_alpha: f64,
}

impl Default for Material {
    fn default() -> Self {
        let look = Mesh { colour: Some(Colour::ONE), ..Mesh::default() };
        Self { look, tint: None, uv_set: 0, uv_transform: DAffine2::IDENTITY, least_alpha: 0.0 }
    }
}

impl Material {
    /// glTF counts V from the top.
    pub fn uv(&self, written: &[f64]) -> Vec2 {
        let uv = self.uv_transform.transform_point2(DVec2::from_slice(written));
        uv.with_y(1.0 - uv.y).as_vec2()
    }
}

pub fn colour_from_linear(channels: &[f64]) -> Colour {
    DVec3::from_slice(channels).map(srgb_from_linear).as_vec3()
}

pub fn read_all(root: Value, data: &Data, importer: &mut Importer) -> ImportResult<Vec<Material>> {
    let images = root
        .list("images")?
        .into_iter()
        .enumerate()
        .map(|(index, image)| read_image(image, index, data, importer));
    let lists = Lists {
        images: images.collect::<ImportResult<_>>()?,
        textures: root.list("textures")?,
        samplers: root.list("samplers")?,
    };
    root.list("materials")?.into_iter().map(|material| lists.read(material)).collect()
}

fn read_image(image: Value, index: usize, data: &Data, importer: &mut Importer) -> ImportResult<Texture> {
    let name = Some(image.name().unwrap_or_default())
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| format!("image{index}"));
    let content = match image.get("uri") {
        Some(uri) if !files::is_data_url(&uri.json.text()) => Image::File(file_names(&uri.json.text())),
        // Bad base64 is reported with the other unreadable images, if the image is used.
        Some(uri) => {
            Image::Embedded { name, bytes: files::decode_data_url(&uri.json.text()).unwrap_or_default() }
        }
        None => {
            let (bytes, _) = data.view(image.required("bufferView")?, importer)?;
            importer.spend(bytes.len())?;
            Image::Embedded { name, bytes: bytes.to_vec() }
        }
    };
    Ok(Texture::Imported(image.json.place().of(content).into()))
}

struct Lists<'a> {
    images: Vec<Texture>,
    textures: Vec<Value<'a>>,
    samplers: Vec<Value<'a>>,
}

impl Lists<'_> {
    fn read(&self, json: Value) -> ImportResult<Material> {
        let base = |owner: Option<Value<'_>>, factor| {
            owner.map_or(Ok([1.0; 4]), |owner| owner.numbers_or(factor, [1.0; 4]))
        };
        let (mut factor, mut texture) =
            match (json.extension("KHR_materials_pbrSpecularGlossiness"), json.get("pbrMetallicRoughness")) {
                (Some(old), _) => (base(Some(old), "diffuseFactor")?, old.get("diffuseTexture")),
                (None, pbr) => {
                    (base(pbr, "baseColorFactor")?, pbr.and_then(|pbr| pbr.get("baseColorTexture")))
                }
            };
        // Black and glowing is how many exporters say "unlit".
        let glow = json.numbers_or("emissiveFactor", [0.0; 3])?;
        let glows = factor[..3] == [0.0; 3] && glow != [0.0; 3];
        if glows {
            factor[..3].copy_from_slice(&glow);
            texture = json.get("emissiveTexture");
        }

        let colour = colour_from_linear(&factor);
        let mut material =
            Material { tint: Some(colour).filter(|&colour| colour != Colour::ONE), ..Material::default() };
        (material.look.colour, material.look.double_sided) = (Some(colour), json.is_true("doubleSided"));
        material.look.finish.unlit =
            (glows || json.extension("KHR_materials_unlit").is_some()).then_some(true);
        let cutoff = match json.get("alphaMode").map(|mode| (mode, mode.json.text())) {
            None => 0.0,
            Some((_, mode)) if mode == "OPAQUE" => 0.0,
            Some((_, mode)) if mode == "MASK" => {
                material.least_alpha = json.number_or("alphaCutoff", 0.5)?.max(0.0) / factor[3].max(1e-9);
                material.least_alpha.min(2.0)
            }
            Some((_, mode)) if mode == "BLEND" => {
                material.look.finish.opacity = Some(factor[3].max(0.0) as f32).filter(|&alpha| alpha < 1.0);
                0.5
            }
            Some((mode, _)) => return mode.refuse("OPAQUE, MASK or BLEND"),
        };
        if let Some(reference) = texture {
            material.look.alpha_cutoff = Some(cutoff as f32).filter(|&cutoff| cutoff != 0.5);
            self.add_texture(reference, &mut material)?;
        }
        Ok(material)
    }

    fn add_texture(&self, reference: Value, material: &mut Material) -> ImportResult<()> {
        let texture = *reference.required("index")?.entry_in(&self.textures)?;
        let others = ["EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif"]
            .map(|name| texture.extension(name));
        let source = [Some(texture)].into_iter().chain(others).find_map(|owner| owner?.get("source"));
        material.look.texture =
            source.map(|source| Ok(self.images[source.index_in(&self.images)?].clone())).transpose()?;

        let sampler = texture.get("sampler").map(|sampler| sampler.entry_in(&self.samplers)).transpose()?;
        for (wrap, name) in material.look.wrap.iter_mut().zip(["wrapS", "wrapT"]) {
            *wrap = match sampler.and_then(|sampler| sampler.get(name)) {
                None => Wrap::Repeat,
                Some(mode) => match mode.count()? {
                    10497 => Wrap::Repeat,
                    33071 => Wrap::Clamp,
                    33648 => Wrap::Mirror,
                    _ => return mode.refuse("one of glTF's wrap modes"),
                },
            };
        }

        material.uv_set = reference.count_or("texCoord", 0)?;
        if let Some(transform) = reference.extension("KHR_texture_transform") {
            material.uv_set = transform.count_or("texCoord", material.uv_set)?;
            // The angle is counter-clockwise in a picture whose V runs down.
            material.uv_transform = DAffine2::from_scale_angle_translation(
                transform.numbers_or("scale", [1.0; 2])?.into(),
                -transform.number_or("rotation", 0.0)?,
                transform.numbers_or("offset", [0.0; 2])?.into(),
            );
        }
        Ok(())
    }
}
