//! Reads a module that rustc has built, with the names of its functions and the calls between them.

use std::hash::{DefaultHasher, Hash, Hasher};

use wasmparser::{
    DataSectionReader, ElementItems, ElementSectionReader, ExportSectionReader, ExternalKind, FuncType,
    FunctionBody, GlobalSectionReader, Import, KnownCustom, MemorySectionReader, Name, Operator, Parser,
    Payload, TableSectionReader, TypeRef, TypeSectionReader, ValType,
};

use crate::Result;

/// A function's index in the module that was read.
pub type FunctionId = u32;

pub struct Function<'a> {
    /// Such as `rigreel::scene::Scene::draw`.
    pub path: String,
    pub type_index: u32,
    pub source: Source<'a>,
    pub callees: Vec<FunctionId>,
}

pub enum Source<'a> {
    Host(Import<'a>),
    Body(FunctionBody<'a>),
}

#[derive(Default)]
pub struct Module<'a> {
    pub functions: Vec<Function<'a>>,
    /// The functions that are imported, exported, or in the table.
    pub roots: Vec<FunctionId>,
    /// It differs between builds.
    pub hash: u64,
    signatures: Vec<FuncType>,
    pub types: Option<TypeSectionReader<'a>>,
    pub tables: Option<TableSectionReader<'a>>,
    pub memories: Option<MemorySectionReader<'a>>,
    pub globals: Option<GlobalSectionReader<'a>>,
    pub exports: Option<ExportSectionReader<'a>>,
    pub elements: Option<ElementSectionReader<'a>>,
    pub data: Option<DataSectionReader<'a>>,
}

impl<'a> Module<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        let mut module = Self { hash: hasher.finish(), ..Self::default() };
        let mut body_types = Vec::new().into_iter();
        for payload in Parser::new(0).parse_all(bytes) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        module.add_import(import?)?;
                    }
                }
                Payload::FunctionSection(types) => {
                    body_types = types.into_iter().collect::<wasmparser::Result<Vec<_>>>()?.into_iter();
                }
                Payload::CodeSectionEntry(body) => {
                    module.add_body(body_types.next().ok_or("a function has no type")?, body)?;
                }
                Payload::CustomSection(section) => module.add_paths(section.as_known())?,
                Payload::TypeSection(section) => {
                    module.signatures =
                        section.clone().into_iter_err_on_gc_types().collect::<wasmparser::Result<_>>()?;
                    module.types = Some(section);
                }
                Payload::TableSection(section) => module.tables = Some(section),
                Payload::MemorySection(section) => module.memories = Some(section),
                Payload::GlobalSection(section) => module.globals = Some(section),
                Payload::ExportSection(section) => module.exports = Some(section),
                Payload::ElementSection(section) => module.elements = Some(section),
                Payload::DataSection(section) => module.data = Some(section),
                Payload::Version { .. } | Payload::CodeSectionStart { .. } | Payload::End(_) => {}
                other => return Err(format!("this section cannot be split: {other:?}").into()),
            }
        }
        module.find_roots()?;
        Ok(module)
    }

    pub fn function(&self, id: FunctionId) -> &Function<'a> {
        &self.functions[id as usize]
    }

    pub fn passes_vectors(&self, function: &Function) -> bool {
        let signature = &self.signatures[function.type_index as usize];
        signature.params().iter().chain(signature.results()).any(|&value| value == ValType::V128)
    }

    fn add_import(&mut self, import: Import<'a>) -> Result<()> {
        let TypeRef::Func(type_index) = import.ty else {
            return Err(format!("the import {} is not a function", import.name).into());
        };
        let source = Source::Host(import);
        self.roots.push(self.functions.len() as FunctionId);
        self.functions.push(Function { path: String::new(), type_index, source, callees: Vec::new() });
        Ok(())
    }

    fn add_body(&mut self, type_index: u32, body: FunctionBody<'a>) -> Result<()> {
        let mut callees = Vec::new();
        for operator in body.get_operators_reader()? {
            if let Operator::Call { function_index } | Operator::ReturnCall { function_index } = operator? {
                callees.push(function_index);
            }
        }
        let source = Source::Body(body);
        self.functions.push(Function { path: String::new(), type_index, source, callees });
        Ok(())
    }

    fn add_paths(&mut self, section: KnownCustom) -> Result<()> {
        let KnownCustom::Name(subsections) = section else { return Ok(()) };
        for subsection in subsections {
            let Name::Function(namings) = subsection? else { continue };
            for naming in namings {
                let naming = naming?;
                self.functions[naming.index as usize].path =
                    format!("{:#}", rustc_demangle::demangle(naming.name));
            }
        }
        Ok(())
    }

    fn find_roots(&mut self) -> Result<()> {
        for export in self.exports.clone().into_iter().flatten() {
            let export = export?;
            if export.kind == ExternalKind::Func {
                self.roots.push(export.index);
            }
        }
        for element in self.elements.clone().into_iter().flatten() {
            let ElementItems::Functions(ids) = element?.items else {
                return Err("the table holds expressions".into());
            };
            for id in ids {
                self.roots.push(id?);
            }
        }
        Ok(())
    }
}
