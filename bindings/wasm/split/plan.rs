//! Decides which module has each function.

use std::collections::BTreeSet;

use crate::Result;
use crate::chunks::Chunk;
use crate::module::{Function, FunctionId, Module, Source};

/// A function with fewer bytes of code is never an entry point. Those that drop, describe or register a decoder are
/// small, and run for scenes that decode nothing.
const SMALLEST_ENTRY: usize = 400;

type Functions = BTreeSet<FunctionId>;

pub struct Plan {
    /// The main module's own functions, and the host's.
    pub main: Functions,
    pub chunks: Vec<ChunkPlan>,
}

pub struct ChunkPlan {
    pub name: &'static str,
    /// The functions that the main module calls.
    pub entries: Functions,
    /// The entry points, and what they call that the main module lacks. Another chunk may have copies of the latter.
    pub defined: Functions,
    /// What those call in the main module, or through it.
    pub imports: Functions,
}

impl Plan {
    pub fn new(module: &Module, chunks: &[Chunk]) -> Result<Self> {
        for prefix in chunks.iter().flat_map(|chunk| chunk.prefixes) {
            if !module.functions.iter().any(|function| is_entry(module, function, prefix)) {
                return Err(format!(
                    "no function is named {prefix}…; it may be renamed, inlined or too small"
                )
                .into());
            }
        }
        let chunk_of = |id| {
            let is_in = |chunk: &Chunk| {
                chunk.prefixes.iter().any(|prefix| is_entry(module, module.function(id), prefix))
            };
            chunks.iter().position(is_in)
        };
        let (main, all_entries) = reach(module, module.roots.iter().copied(), |id| chunk_of(id).is_some());
        let plan_chunk = |(index, chunk): (usize, &Chunk)| {
            let entries: Functions =
                all_entries.iter().copied().filter(|&id| chunk_of(id) == Some(index)).collect();
            let is_import = |id| main.contains(&id) || (all_entries.contains(&id) && !entries.contains(&id));
            let (defined, imports) = reach(module, entries.iter().copied(), is_import);
            ChunkPlan { name: chunk.name, entries, defined, imports }
        };
        let chunks = chunks.iter().enumerate().map(plan_chunk).collect();
        Ok(Self { main, chunks })
    }
}

fn is_entry(module: &Module, function: &Function, prefix: &str) -> bool {
    // The method of a trait is named `<Type as Trait>::method`.
    function.path.trim_start_matches('<').starts_with(prefix)
        && matches!(&function.source, Source::Body(body) if body.as_bytes().len() >= SMALLEST_ENTRY)
        // An entry point is called through JavaScript, which has no SIMD values.
        && !module.passes_vectors(function)
}

/// Follows calls from `starts`. Gives the functions that it went through, and those at which it stopped.
fn reach(
    module: &Module,
    starts: impl Iterator<Item = FunctionId>,
    is_stop: impl Fn(FunctionId) -> bool,
) -> (Functions, Functions) {
    let (mut passed, mut stops) = (Functions::new(), Functions::new());
    let mut waiting: Vec<_> = starts.collect();
    while let Some(id) = waiting.pop() {
        if passed.contains(&id) {
            continue;
        }
        if is_stop(id) {
            stops.insert(id);
        } else {
            passed.insert(id);
            waiting.extend(&module.function(id).callees);
        }
    }
    (passed, stops)
}
