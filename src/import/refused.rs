//! The formats that are recognised only to be refused by name, each with a way to convert it.

use std::path::Path;

use super::has_ending;
use crate::base::diagnostic::{Code, Finding};

const THROUGH_ASSIMP: &str = "convert it to GLB with Assimp, as in `assimp export FILE model.glb`";
const THROUGH_BLENDER: &str = "import it into Blender, and choose File > Export > glTF 2.0";

const COLLADA: RefusedFormat =
    RefusedFormat { name: "Collada", signatures: &[], endings: &["dae", "zae"], help: THROUGH_ASSIMP };

const FORMATS: &[RefusedFormat] = &[
    COLLADA,
    RefusedFormat {
        name: "MikuMikuDance PMX or PMD",
        signatures: &[b"PMX ", b"Pmd\0"],
        endings: &["pmx", "pmd"],
        help: "import it into Blender with the MMD Tools add-on, and choose File > Export > glTF 2.0",
    },
    RefusedFormat { name: "Quake II MD2", signatures: &[b"IDP2"], endings: &["md2"], help: THROUGH_ASSIMP },
    RefusedFormat { name: "Quake III MD3", signatures: &[b"IDP3"], endings: &["md3"], help: THROUGH_ASSIMP },
    RefusedFormat { name: "IQM", signatures: &[b"INTERQUAKEMODEL"], endings: &["iqm"], help: THROUGH_ASSIMP },
    RefusedFormat {
        name: "USD",
        signatures: &[b"#usda ", b"PXR-USDC"],
        endings: &["usd", "usda", "usdc", "usdz"],
        help: THROUGH_BLENDER,
    },
    RefusedFormat {
        name: "Blender",
        signatures: &[b"BLENDER"],
        endings: &["blend", "blend1"],
        help: "open it in Blender, and choose File > Export > glTF 2.0",
    },
    RefusedFormat {
        name: "compressed Blockbench",
        signatures: &[b"<lz>"],
        endings: &[],
        help: "open it in Blockbench, and save it again",
    },
    RefusedFormat { name: "STL", signatures: &[], endings: &["stl"], help: THROUGH_BLENDER },
    RefusedFormat {
        name: "PLY",
        signatures: &[b"ply\n", b"ply\r"],
        endings: &["ply"],
        help: THROUGH_BLENDER,
    },
    RefusedFormat { name: "3DS", signatures: &[], endings: &["3ds"], help: THROUGH_ASSIMP },
];

struct RefusedFormat {
    name: &'static str,
    /// What the file may start with.
    signatures: &'static [&'static [u8]],
    endings: &'static [&'static str],
    help: &'static str,
}

impl RefusedFormat {
    fn error(&self) -> Finding {
        Finding::error(Code::Unsupported, format!("rigreel does not read {} files", self.name))
            .help(self.help)
    }
}

/// The error for a file whose content is of such a format. `opening` is its first few thousand bytes, as text.
pub fn by_content(bytes: &[u8], opening: &str) -> Option<Finding> {
    if opening.starts_with('<') && opening.contains("<COLLADA") {
        return Some(COLLADA.error());
    }
    let is_signed = |format: &&RefusedFormat| format.signatures.iter().any(|start| bytes.starts_with(start));
    FORMATS.iter().find(is_signed).map(RefusedFormat::error)
}

pub fn by_ending(path: &Path) -> Option<Finding> {
    let has_its_ending =
        |format: &&RefusedFormat| format.endings.iter().any(|ending| has_ending(path, ending));
    FORMATS.iter().find(has_its_ending).map(RefusedFormat::error)
}
