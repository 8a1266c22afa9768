//! VRM's toon materials. VRM 0 describes each twice: as glTF does, and by the properties of a Unity shader. The
//! properties are what other viewers draw, and early exporters left the holes and the sides out of the glTF form.

use glam::{DAffine2, DVec2, DVec3};

use super::dialect::Value;
use crate::base::math::linear_from_srgb;
use crate::import::ImportResult;

/// What `_CullMode` is when only the front is drawn.
const CULL_BACK: f64 = 2.0;

/// One entry of VRM 0's `materialProperties`. Each method gives `None` for what the entry does not say.
#[derive(Clone, Copy)]
pub struct ShaderProperties<'a>(Value<'a>);

/// For each of the first materials, its properties if its shader is one of VRM's.
pub fn read_all(root: Value<'_>) -> ImportResult<Vec<Option<ShaderProperties<'_>>>> {
    let Some(avatar) = root.extension("VRM") else { return Ok(Vec::new()) };
    let of_vrm = |entry| Some(ShaderProperties(entry)).filter(|entry| entry.shader().starts_with("VRM/"));
    Ok(avatar.list("materialProperties")?.into_iter().map(of_vrm).collect())
}

impl<'a> ShaderProperties<'a> {
    fn shader(self) -> String {
        self.0.get("shader").map(|shader| shader.json.text().into()).unwrap_or_default()
    }

    fn float(self, name: &str) -> ImportResult<Option<f64>> {
        self.0.get("floatProperties").map_or(Ok(None), |floats| floats.optional_number(name))
    }

    fn vector(self, name: &str) -> ImportResult<Option<[f64; 4]>> {
        match self.0.get("vectorProperties") {
            Some(vectors) if vectors.get(name).is_some() => vectors.numbers_or(name, [0.0; 4]).map(Some),
            _ => Ok(None),
        }
    }

    /// Linear red, green, blue and alpha, as glTF's factor is. Unity's colours are sRGB.
    pub fn colour(self) -> ImportResult<Option<[f64; 4]>> {
        let linear = |colour: [f64; 4]| {
            let channels =
                DVec3::from_slice(&colour).map(|channel| linear_from_srgb(channel.clamp(0.0, 1.0)));
            channels.extend(colour[3]).to_array()
        };
        Ok(self.vector("_Color")?.map(linear))
    }

    /// The index of the texture.
    pub fn texture(self) -> Option<Value<'a>> {
        self.0.get("textureProperties")?.get("_MainTex").filter(|index| index.count().is_ok())
    }

    /// In glTF's texture space. Unity counts V from the bottom.
    pub fn uv_transform(self) -> ImportResult<Option<DAffine2>> {
        let transform = |[x, y, width, height]: [f64; 4]| {
            DAffine2::from_scale_angle_translation(
                DVec2::new(width, height),
                0.0,
                DVec2::new(x, 1.0 - height - y),
            )
        };
        Ok(self.vector("_MainTex")?.map(transform))
    }

    /// One of glTF's words for it.
    pub fn alpha_mode(self) -> Option<&'static str> {
        let has = |keyword| self.0.get("keywordMap").is_some_and(|keywords| keywords.is_true(keyword));
        let shader = self.shader();
        if shader.starts_with("VRM/UnlitTransparent") || has("_ALPHABLEND_ON") {
            Some("BLEND")
        } else if shader == "VRM/UnlitCutout" || has("_ALPHATEST_ON") {
            Some("MASK")
        } else {
            None
        }
    }

    pub fn cutoff(self) -> ImportResult<Option<f64>> {
        self.float("_Cutoff")
    }

    /// A material that shows only its back gets both sides.
    pub fn is_double_sided(self) -> ImportResult<Option<bool>> {
        Ok(self.float("_CullMode")?.map(|mode| mode != CULL_BACK))
    }
}
