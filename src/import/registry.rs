//! Every format that is read, with one row for each: its name, how it is recognised, and its reader.

use std::path::Path;
use std::sync::Arc;

use super::level::{self, LevelFile, gg2, iterami, windage, workadventure};
use super::model::{self, Importer, blockbench, bvh, fbx, fbx_signature, gltf, obj, vox};
use super::{has_ending, refused};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::document::{Asset, Kind};
use crate::files::{self, Store};
use crate::json::{JsonFile, Source, encoding};

/// The strongest sign that a file shows decides, and then the order of the rows. A file that shows none is JSON.
const BYTE_FORMATS: &[ByteFormat] = &[
    ByteFormat {
        name: "Gang Garrison 2 map",
        signs: &[Sign::Signature(|file| gg2::is_png_map(file.bytes))],
        reader: ByteReader::Level(gg2::read_png_map),
    },
    ByteFormat {
        name: "Tiled map",
        signs: &[Sign::Signature(|file| workadventure::is_tiled_xml(file.opening)), Sign::Ending("tmx")],
        reader: ByteReader::Level(workadventure::read_tiled_xml),
    },
    ByteFormat {
        name: "image",
        signs: &[Sign::Signature(|file| files::is_image(file.bytes, file.path))],
        reader: ByteReader::Image,
    },
    ByteFormat {
        name: "GLB",
        signs: &[
            Sign::Signature(|file| gltf::is_glb(file.bytes)),
            Sign::Ending("glb"),
            Sign::Ending("vrm"),
            Sign::Ending("vrma"),
        ],
        reader: ByteReader::BinaryModel(gltf::read_glb),
    },
    ByteFormat {
        name: "FBX",
        signs: &[Sign::Signature(|file| fbx_signature::is_binary(file.bytes)), Sign::Ending("fbx")],
        reader: ByteReader::BinaryModel(fbx::read),
    },
    ByteFormat {
        name: "FBX",
        signs: &[Sign::Signature(|file| fbx_signature::is_text(file.opening))],
        reader: ByteReader::TextModel(fbx::read_text),
    },
    ByteFormat {
        name: "VOX",
        signs: &[Sign::Signature(|file| vox::is_vox(file.bytes)), Sign::Ending("vox")],
        reader: ByteReader::BinaryModel(vox::read),
    },
    ByteFormat {
        name: "OBJ",
        signs: &[Sign::Ending("obj"), Sign::Resemblance(|file| obj::has_vertex(file.opening))],
        reader: ByteReader::TextModel(obj::read),
    },
    ByteFormat {
        name: "BVH",
        signs: &[Sign::Signature(|file| bvh::is_bvh(file.opening)), Sign::Ending("bvh")],
        reader: ByteReader::TextModel(bvh::read),
    },
];

/// The first row that matches decides.
const JSON_FORMATS: &[JsonFormat] = &[
    JsonFormat {
        name: "Windage level",
        matches: windage::is_level,
        reader: JsonReader::Level(windage::read),
    },
    JsonFormat {
        name: "Blockbench",
        matches: blockbench::is_project,
        reader: JsonReader::Model(blockbench::read),
    },
    JsonFormat { name: "rigreel", matches: |file| Kind::of(file).is_some(), reader: JsonReader::Document },
    JsonFormat {
        name: "WorkAdventure map",
        matches: workadventure::is_map,
        reader: JsonReader::Level(workadventure::read_map),
    },
    JsonFormat {
        name: "WorkAdventure collection",
        matches: workadventure::is_collection,
        reader: JsonReader::Collection(workadventure::read_catalogue, workadventure::read_entity),
    },
    JsonFormat {
        name: "Tiled map",
        matches: workadventure::is_tiled_map,
        reader: JsonReader::Level(workadventure::read_tiled_map),
    },
    JsonFormat {
        name: "Gang Garrison 2 map",
        matches: gg2::is_json_map,
        reader: JsonReader::Level(gg2::read_json_map),
    },
    JsonFormat {
        name: "iterami level",
        matches: iterami::is_level,
        reader: JsonReader::Level(iterami::read),
    },
    JsonFormat { name: "glTF", matches: gltf::is_gltf, reader: JsonReader::Model(gltf::read) },
];

/// A format that is recognised before any parsing.
struct ByteFormat {
    name: &'static str,
    signs: &'static [Sign],
    reader: ByteReader,
}

/// What shows a file to be of some format, from the strongest sign to the weakest.
enum Sign {
    Signature(fn(&Candidate) -> bool),
    /// With this, a damaged file gets its own format's message.
    Ending(&'static str),
    /// For a format that has no signature.
    Resemblance(fn(&Candidate) -> bool),
}

enum ByteReader {
    /// It is decoded when it is used as a texture.
    Image,
    BinaryModel(model::ReadBytes),
    TextModel(model::ReadText),
    Level(level::ReadBytes),
}

/// A format that is recognised by its fields.
struct JsonFormat {
    name: &'static str,
    matches: fn(&Arc<JsonFile>) -> bool,
    reader: JsonReader,
}

enum JsonReader {
    /// `document` reads it, once it is known what it is to be read as.
    Document,
    Model(model::ReadJson),
    Level(level::ReadJson),
    /// A level that also gives its entities one by one.
    Collection(level::ReadJson, level::ReadEntity),
}

/// A file whose format is not yet known.
struct Candidate<'a> {
    path: &'a Path,
    bytes: &'a [u8],
    /// The first few thousand bytes as text, without leading white space.
    opening: &'a str,
}

impl Sign {
    /// How strong the sign is, with 0 the strongest. `None` if the file does not show it.
    fn rank(&self, file: &Candidate) -> Option<u8> {
        match self {
            Self::Signature(is_shown) => is_shown(file).then_some(0),
            // What opens as JSON does is JSON, whatever it is called.
            _ if file.opening.starts_with('{') => None,
            Self::Ending(ending) => has_ending(file.path, ending).then_some(1),
            Self::Resemblance(is_shown) => is_shown(file).then_some(2),
        }
    }
}

/// What a file turned out to hold.
#[derive(Clone)]
pub enum Content {
    /// A scene, a part of one, or JSON of no known format.
    Json(Arc<JsonFile>),
    /// A model or a motion from another tool.
    Asset(Arc<Asset>),
    Image,
    Level(Arc<LevelFile>),
}

/// Recognises a file, and imports it if it is a model. `None` if the report says why.
pub fn read(path: &Path, bytes: Vec<u8>, store: &mut Store, report: &mut Report) -> Option<Content> {
    let format = match recognise(path, &bytes) {
        Ok(Some(format)) => format,
        Ok(None) => return read_json(path, bytes, store, report),
        Err(refusal) => {
            report.add(refusal, &path);
            return None;
        }
    };
    let asset = match format.reader {
        ByteReader::Image => return Some(Content::Image),
        ByteReader::Level(read) => {
            return Some(Content::Level(LevelFile::of_bytes(path, bytes, read).into()));
        }
        // The reader owns the file, so that its memory is free before the meshes are merged.
        ByteReader::BinaryModel(read) => {
            Importer::new(path, bytes.len(), store, report).import(move |importer| read(&bytes, importer))
        }
        ByteReader::TextModel(read) => {
            let source = Source::new(path, bytes);
            Importer::new(path, source.text.len(), store, report)
                .import(move |importer| read(&source, importer))
        }
    };
    Some(Content::Asset(asset?.into()))
}

/// The error is for a format that is refused by name.
fn recognise(path: &Path, bytes: &[u8]) -> Result<Option<&'static ByteFormat>, Finding> {
    const OPENING_BYTES: usize = 4096;
    let opening = encoding::decode(bytes[..bytes.len().min(OPENING_BYTES)].to_vec());
    let file = Candidate { path, bytes, opening: opening.trim_start() };
    if let Some(refusal) = refused::by_content(bytes, file.opening) {
        return Err(refusal);
    }
    let ranked = BYTE_FORMATS.iter().filter_map(|format| {
        let rank = format.signs.iter().filter_map(|sign| sign.rank(&file)).min()?;
        Some((rank, format))
    });
    let format = ranked.min_by_key(|&(rank, _)| rank).map(|(_, format)| format);
    match refused::by_ending(path) {
        Some(refusal) if format.is_none() && !file.opening.starts_with('{') => Err(refusal),
        _ => Ok(format),
    }
}

fn read_json(path: &Path, bytes: Vec<u8>, store: &mut Store, report: &mut Report) -> Option<Content> {
    if has_ending(path, "mtl") || has_ending(path, "bin") {
        let finding = Finding::error(Code::WrongPart, "this file is read through the model that names it");
        report.add(finding.help("give the OBJ or glTF file alone"), &path);
        return None;
    }
    let length = bytes.len();
    let file = gg2::parse_json(path, bytes, report)?;
    let format = JSON_FORMATS.iter().find(|format| (format.matches)(&file));
    Some(match *format.map_or(&JsonReader::Document, |format| &format.reader) {
        JsonReader::Document => Content::Json(file),
        JsonReader::Model(read) => {
            let importer = Importer::new(path, length, store, report);
            Content::Asset(importer.import(move |importer| read(&file, importer))?.into())
        }
        JsonReader::Level(read) => Content::Level(LevelFile::of_json(file, read, None).into()),
        JsonReader::Collection(read, read_entity) => {
            Content::Level(LevelFile::of_json(file, read, Some(read_entity)).into())
        }
    })
}

/// The names of the formats of models and motions, once each.
pub fn model_formats() -> Vec<&'static str> {
    let json_models = JSON_FORMATS.iter().filter(|format| matches!(format.reader, JsonReader::Model(_)));
    let other_models = BYTE_FORMATS
        .iter()
        .filter(|format| matches!(format.reader, ByteReader::BinaryModel(_) | ByteReader::TextModel(_)));
    let mut names: Vec<_> =
        json_models.map(|format| format.name).chain(other_models.map(|format| format.name)).collect();
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_comes_before_an_ending_and_that_before_a_resemblance() {
        for (file, text, format) in [
            ("a.obj", "glTF", Some("GLB")),
            ("a.glb", "\n hierarchy", Some("BVH")),
            ("a.bvh", "; FBX 7", Some("FBX")),
            ("a.tga", "glTF", Some("image")),
            ("a.VRM", "", Some("GLB")),
            ("a.bvh", "v 0 0 0", Some("BVH")),
            ("a.txt", "# Wedge\nv 0 0 0", Some("OBJ")),
            ("a.obj", " {\nv 0 0 0", None),
            ("level.json", "<?xml version=\"1.0\"?>\n<map>", Some("Tiled map")),
            ("a.txt", "{ENTITIES}", Some("Gang Garrison 2 map")),
        ] {
            let found = recognise(file.as_ref(), text.as_bytes()).ok().flatten().map(|format| format.name);
            assert_eq!(found, format, "{file}: {text}");
        }
    }

    #[test]
    fn a_scene_is_not_taken_for_a_level_that_shares_a_field() {
        for (text, format) in [
            (r#"{"formatVersion": 1, "placements": [], "camera": {}}"#, "Windage level"),
            (r#"{"formatVersion": 1, "placements": [], "props": []}"#, "rigreel"),
            (r#"{"formatVersion": 1, "mapUrl": ""}"#, "Windage level"),
            (r#"{"spawn": {}, "actors": []}"#, "rigreel"),
            (r#"{"spawn": {}, "asset": {"version": "2.0"}}"#, "iterami level"),
            (r#"{"asset": {"version": "2.0"}}"#, "glTF"),
        ] {
            let file = JsonFile::parse("a.json".as_ref(), text.into(), &mut Report::default()).unwrap();
            let found = JSON_FORMATS.iter().find(|format| (format.matches)(&file)).map(|format| format.name);
            assert_eq!(found, Some(format), "{text}");
        }
    }
}
