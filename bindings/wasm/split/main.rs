//! `split-module MODULE FOLDER` splits the built module into `rigreel.wasm`, which every scene needs, and chunks such as
//! `rigreel-fonts.wasm`, which `js/chunks.ts` fetches when they are first called.
//!
//! The main module imports a chunk's entry points, and the chunk imports the memory and whatever else the main module has.
//! No function changes, so a function in the wrong place costs a download and never a result. Binaryen's `wasm-split`
//! does the same job, but neither Cargo nor npm can install it.

mod chunks;
mod module;
mod plan;
mod write;

use std::path::Path;
use std::{env, fs};

use self::module::Module;
use self::plan::Plan;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let [_, input, folder] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: split-module MODULE FOLDER".into());
    };
    let folder = Path::new(folder);
    let bytes = fs::read(input)?;
    let module = Module::read(&bytes)?;
    let plan = Plan::new(&module, chunks::CHUNKS)?;
    fs::write(folder.join("rigreel.wasm"), write::main_module(&module, &plan)?)?;
    for chunk in &plan.chunks {
        fs::write(folder.join(format!("rigreel-{}.wasm", chunk.name)), write::chunk(&module, chunk)?)?;
    }
    Ok(())
}
