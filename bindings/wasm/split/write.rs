//! Writes the main module and its chunks. Between them, a function is named by its id.

use std::collections::{BTreeSet, HashMap};
use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    CodeSection, DataSection, ElementSection, EntityType, ExportKind, ExportSection, FunctionSection,
    GlobalSection, ImportSection, MemorySection, TableSection, TypeSection,
};

use crate::Result;
use crate::module::{FunctionId, Module, Source};
use crate::plan::{ChunkPlan, Plan};

/// The module name under which a chunk imports the main module's exports.
const MAIN: &str = "main";

pub fn main_module(module: &Module, plan: &Plan) -> Result<Vec<u8>> {
    let mut writer = Writer::new(module)?;
    for &id in &plan.main {
        if let Source::Host(import) = &module.function(id).source {
            writer.import(id, import.module, import.name);
        }
    }
    for chunk in &plan.chunks {
        for &id in &chunk.entries {
            writer.import(id, chunk.name, &id.to_string());
        }
    }
    writer.define(&plan.main)?;
    writer.define_state()?;
    writer.export(&plan.chunks.iter().flat_map(|chunk| &chunk.imports).copied().collect());
    for (name, index, shared) in shared_state(module)? {
        let kind = match shared {
            EntityType::Table(_) => ExportKind::Table,
            EntityType::Memory(_) => ExportKind::Memory,
            _ => ExportKind::Global,
        };
        writer.sections.exports.export(&name, kind, index);
    }
    Ok(writer.finish())
}

pub fn chunk(module: &Module, plan: &ChunkPlan) -> Result<Vec<u8>> {
    let mut writer = Writer::new(module)?;
    for (name, _, shared) in shared_state(module)? {
        writer.sections.imports.import(MAIN, &name, shared);
    }
    for &id in &plan.imports {
        writer.import(id, MAIN, &id.to_string());
    }
    writer.define(&plan.defined)?;
    writer.export(&plan.entries);
    Ok(writer.finish())
}

/// The name, index and type of each table, memory and global. The names keep a chunk from linking with another build.
fn shared_state(module: &Module) -> Result<Vec<(String, u32, EntityType)>> {
    let mut shared = Vec::new();
    let mut add = |kind, index, ty| shared.push((format!("{kind}-{index}-{:x}", module.hash), index, ty));
    let mut same = reencode::RoundtripReencoder;
    for (index, table) in (0..).zip(module.tables.clone().into_iter().flatten()) {
        add("table", index, same.table_type(table?.ty)?.into());
    }
    for (index, memory) in (0..).zip(module.memories.clone().into_iter().flatten()) {
        add("memory", index, same.memory_type(memory?)?.into());
    }
    for (index, global) in (0..).zip(module.globals.clone().into_iter().flatten()) {
        add("global", index, same.global_type(global?.ty)?.into());
    }
    Ok(shared)
}

/// The index of each function in the module that is being written.
#[derive(Default)]
struct Indices(HashMap<FunctionId, u32>);

impl Indices {
    fn add(&mut self, id: FunctionId) {
        self.0.insert(id, self.0.len() as u32);
    }
}

impl Reencode for Indices {
    type Error = Infallible;

    fn function_index(&mut self, id: FunctionId) -> std::result::Result<u32, reencode::Error> {
        Ok(*self.0.get(&id).expect("the plan has every function that is called or in the table"))
    }
}

/// Functions are numbered in the order in which they are added, and so every import must come first.
struct Writer<'a> {
    module: &'a Module<'a>,
    indices: Indices,
    sections: Sections,
}

#[derive(Default)]
struct Sections {
    types: TypeSection,
    imports: ImportSection,
    functions: FunctionSection,
    tables: TableSection,
    memories: MemorySection,
    globals: GlobalSection,
    exports: ExportSection,
    elements: ElementSection,
    code: CodeSection,
    data: DataSection,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module<'a>) -> Result<Self> {
        let (mut indices, mut sections) = (Indices::default(), Sections::default());
        indices.parse_type_section(&mut sections.types, required(&module.types)?)?;
        Ok(Self { module, indices, sections })
    }

    fn import(&mut self, id: FunctionId, from: &str, name: &str) {
        self.indices.add(id);
        self.sections.imports.import(from, name, EntityType::Function(self.module.function(id).type_index));
    }

    /// Adds those of the functions that have bodies.
    fn define(&mut self, ids: &BTreeSet<FunctionId>) -> Result<()> {
        let mut bodies = Vec::new();
        for &id in ids {
            let function = self.module.function(id);
            if let Source::Body(body) = &function.source {
                self.indices.add(id);
                self.sections.functions.function(function.type_index);
                bodies.push(body.clone());
            }
        }
        for body in bodies {
            self.indices.parse_function_body(&mut self.sections.code, body)?;
        }
        Ok(())
    }

    /// Adds the table, the memory and the globals, with their contents, and the exports that JavaScript uses.
    fn define_state(&mut self) -> Result<()> {
        let Self { module, indices, sections } = self;
        indices.parse_table_section(&mut sections.tables, required(&module.tables)?)?;
        indices.parse_memory_section(&mut sections.memories, required(&module.memories)?)?;
        indices.parse_global_section(&mut sections.globals, required(&module.globals)?)?;
        indices.parse_export_section(&mut sections.exports, required(&module.exports)?)?;
        indices.parse_element_section(&mut sections.elements, required(&module.elements)?)?;
        indices.parse_data_section(&mut sections.data, required(&module.data)?)?;
        Ok(())
    }

    fn export(&mut self, ids: &BTreeSet<FunctionId>) {
        for id in ids {
            self.sections.exports.export(&id.to_string(), ExportKind::Func, self.indices.0[id]);
        }
    }

    fn finish(self) -> Vec<u8> {
        let all = self.sections;
        let mut module = wasm_encoder::Module::new();
        module.section(&all.types).section(&all.imports).section(&all.functions);
        module.section(&all.tables).section(&all.memories).section(&all.globals);
        module.section(&all.exports).section(&all.elements).section(&all.code).section(&all.data);
        module.finish()
    }
}

fn required<T: Clone>(section: &Option<T>) -> Result<T> {
    Ok(section.clone().ok_or_else(|| format!("the module has no {}", std::any::type_name::<T>()))?)
}
