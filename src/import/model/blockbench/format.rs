//! What a project's version and model format change in how it is read, and the way from its space to model space.

use glam::{DQuat, DVec2, DVec3};

use super::dialect::Value;
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::rotation_from_degrees;
use crate::import::model::Importer;
use crate::import::{ImportError, ImportResult};

const UNITS_A_METRE: f64 = 16.0;
/// Before this version, groups turned the other way about Z.
const OLDEST: Version = (3, 2);
const NEWEST_MAJOR: u32 = 5;
/// What a half turn about Y multiplies a vector by. Blockbench's figures face -Z.
const HALF_TURN: DVec3 = DVec3::new(-1.0, 1.0, -1.0);
const PLUGIN_FORMAT: &str = "this model format comes from a plugin, and is read as a Generic Model";

/// Major and minor, so that 4.10 is after 4.5.
type Version = (u32, u32);

/// Which texture a face shows.
#[derive(Clone, Copy, PartialEq)]
pub enum TextureChoice {
    /// Its own, or else none.
    Own,
    /// Its own, or else the project's default.
    OwnOrDefault,
    /// Its group's, or else the project's default.
    OfGroup,
    /// The project's default, whatever it says.
    Default,
}

pub struct Format {
    pub version: Version,
    /// Otherwise groups are only folders, and move nothing.
    pub has_bones: bool,
    /// The point of the project that becomes the model's origin.
    pub origin: DVec3,
    /// What takes a direction to model space, where the figure faces +Z.
    turn: DVec3,
    pub texture_choice: TextureChoice,
    /// What UVs count up to, unless a texture has its own size.
    pub uv_size: DVec2,
    pub textures_have_uv_size: bool,
    /// A tall texture is a strip of frames.
    pub has_strips: bool,
    pub is_double_sided: bool,
    /// For cubes that do not say.
    pub has_box_uv: bool,
    /// Rotations take the short arc, and a looping clip runs on from its last key to its first.
    pub has_hytale_keys: bool,
}

impl Format {
    pub fn read(root: Value, importer: &mut Importer) -> ImportResult<Self> {
        let meta = root.required("meta")?.object()?;
        let mut format = Self {
            version: read_version(meta, importer)?,
            has_bones: true,
            origin: DVec3::ZERO,
            turn: HALF_TURN,
            texture_choice: TextureChoice::Own,
            uv_size: root.get("resolution").map_or(Ok(DVec2::splat(16.0)), |resolution| {
                read_size(resolution, ["width", "height"], DVec2::splat(16.0))
            })?,
            textures_have_uv_size: true,
            has_strips: true,
            is_double_sided: true,
            has_box_uv: meta.flag_or("box_uv", false)?,
            has_hytale_keys: false,
        };
        match &*meta.word("model_format") {
            "" | "free" | "image" => {}
            "bedrock" if !root.word("multi_file_ruleset").is_empty() => {
                format.texture_choice = TextureChoice::OwnOrDefault;
            }
            "bedrock" | "bedrock_old" => format.share_one_uv_size(TextureChoice::Default),
            "modded_entity" | "skin" => {
                format.share_one_uv_size(TextureChoice::Default);
                format.has_strips = false;
            }
            "bedrock_block" | "animated_entity_model" | "geckolib_model" => {
                format.share_one_uv_size(TextureChoice::OwnOrDefault);
            }
            "java_block" => {
                format.share_one_uv_size(TextureChoice::Own);
                format.has_bones = false;
                format.is_double_sided = false;
                // A block's grid starts at its corner.
                format.origin = DVec3::new(8.0, 0.0, 8.0);
            }
            "optifine_entity" | "optifine_part" => {
                format.texture_choice = TextureChoice::OfGroup;
                format.has_strips = false;
            }
            "hytale_character" | "hytale_prop" => {
                format.texture_choice = TextureChoice::OwnOrDefault;
                format.has_strips = false;
                format.has_hytale_keys = true;
                format.turn = DVec3::ONE;
            }
            other => importer.leave_out(PLUGIN_FORMAT, other),
        }
        Ok(format)
    }

    fn share_one_uv_size(&mut self, texture_choice: TextureChoice) {
        self.textures_have_uv_size = false;
        self.texture_choice = texture_choice;
    }

    /// An offset in the project's units, as metres along the axes of model space.
    pub fn offset(&self, units: DVec3) -> DVec3 {
        units * self.turn / UNITS_A_METRE
    }

    /// A bone's rotation, along the axes of model space.
    pub fn rotation(&self, degrees: DVec3) -> DQuat {
        x_first(degrees * self.turn)
    }
}

/// The rotation Rz·Ry·Rx, which is that of everything but meshes.
pub fn x_first(degrees: DVec3) -> DQuat {
    rotation_from_degrees(-degrees).conjugate()
}

/// A width and a height. One that is left out or not above 0 takes the default.
pub fn read_size(owner: Value, [width, height]: [&str; 2], default: DVec2) -> ImportResult<DVec2> {
    let size = DVec2::new(owner.number_or(width, 0.0)?, owner.number_or(height, 0.0)?);
    Ok(DVec2::select(size.cmpgt(DVec2::ZERO), size, default))
}

fn read_version(meta: Value, importer: &mut Importer) -> ImportResult<Version> {
    let written = meta.get("format").map_or_else(|| meta.required("format_version"), Ok)?;
    let text = written.text()?;
    let mut parts = text.trim().split('.').map(str::parse);
    let (Some(Ok(major)), Ok(minor)) = (parts.next(), parts.next().unwrap_or(Ok(0))) else {
        return written.refuse("a version such as `5.0`");
    };
    if (major, minor) < OLDEST {
        let message =
            format!("this is Blockbench's format {}, and the oldest that is read is 3.2", quoted(&text));
        let finding =
            Finding::error(Code::Unsupported, message).help("open it in Blockbench, and save it again");
        return Err(ImportError::new(finding, &written));
    }
    if major > NEWEST_MAJOR {
        let message = format!("Blockbench's format {} is read as format {NEWEST_MAJOR}", quoted(&text));
        let help = "if the model looks wrong, export it from Blockbench as glTF";
        importer.report.add(Finding::warning(Code::LeftOut, message).help(help), &written);
    }
    Ok((major, minor))
}
