//! The code that is left out of the main module. `js/chunks.ts` has the same names.

pub struct Chunk {
    pub name: &'static str,
    /// How the paths of its functions start. It also gets whatever only those functions call.
    pub prefixes: &'static [&'static str],
}

/// A format's reader is listed, but not what recognises the format, which runs for every file.
pub const CHUNKS: &[Chunk] = &[
    Chunk { name: "encoders", prefixes: &["rigreel::output::", "rusty_aac::", "shiguredo_mp4::"] },
    Chunk { name: "fonts", prefixes: &["fontdue::", "harfrust::", "read_fonts::", "ttf_parser::"] },
    Chunk {
        name: "images",
        prefixes: &[
            "basisu::",
            "image::codecs::bmp::",
            "image::codecs::gif::",
            "image::codecs::jpeg::",
            "image::codecs::tga::",
            "image::codecs::webp::",
            "image_webp::",
            "ruzstd::",
            "zune_jpeg::",
        ],
    },
    Chunk {
        name: "levels",
        prefixes: &[
            "rigreel::import::level::gg2::extrude::",
            "rigreel::import::level::gg2::json_map::read",
            "rigreel::import::level::gg2::read",
            "rigreel::import::level::iterami::read",
            "rigreel::import::level::windage::read",
            "rigreel::import::level::workadventure::",
        ],
    },
    Chunk {
        name: "models",
        prefixes: &[
            "draco_core::",
            "optimesh::",
            "rigreel::import::model::blockbench::read",
            "rigreel::import::model::bvh::read",
            "rigreel::import::model::obj::read",
            "rigreel::import::model::vox::read",
        ],
    },
    Chunk { name: "review", prefixes: &["rigreel::review::"] },
    Chunk {
        name: "sounds",
        prefixes: &[
            "opus_rs::",
            "regex_lite::",
            "symphonia_bundle_",
            "symphonia_codec_vorbis::",
            "symphonia_format_ogg::",
        ],
    },
];
