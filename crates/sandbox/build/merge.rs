//! Joins instances of core modules into one module.

use std::collections::BTreeSet;
use std::convert::Infallible;

use anyhow::{Context, Result, bail};
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, ElementSection, ExportKind, ExportSection, FunctionSection, GlobalSection,
    ImportSection, Instruction, MemorySection, TableSection, TypeSection,
};
use wasmparser::{Export, ExternalKind, Import, Operator, Parser, Payload, TypeRef, ValType};

use crate::snapshot;

/// The module that all imports of the merged one are from. Each is named by its number.
pub const OUTSIDE: &str = "outside";

/// Something that an instance can import or export.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    /// Defined by a merged instance, and numbered among the definitions of its kind.
    Defined(ExternalKind, u32),
    /// A function that the component provides.
    Provided(usize),
}

/// The position of a kind's index space in the arrays here.
pub fn space(kind: ExternalKind) -> Result<usize> {
    Ok(match kind {
        ExternalKind::Func => 0,
        ExternalKind::Table => 1,
        ExternalKind::Memory => 2,
        ExternalKind::Global => 3,
        other => bail!("a {other:?} cannot be merged"),
    })
}

fn payloads(module: &[u8]) -> Result<Vec<Payload<'_>>> {
    Ok(Parser::new(0).parse_all(module).collect::<Result<_, _>>()?)
}

pub fn imports(module: &[u8]) -> Result<Vec<Import<'_>>> {
    let mut all = Vec::new();
    for payload in payloads(module)? {
        if let Payload::ImportSection(section) = payload {
            all = section.into_imports().collect::<Result<_, _>>()?;
        }
    }
    Ok(all)
}

#[derive(Default)]
pub struct Merger<'a> {
    /// Each instance's module, and what its indices stand for.
    instances: Vec<(&'a [u8], [Vec<Item>; 4])>,
    defined: [u32; 4],
    /// The provided functions that the merged module imports, in order.
    pub provided: Vec<usize>,
}

impl<'a> Merger<'a> {
    /// Adds an instance that has `given` for its imports, and answers with its exports.
    pub fn add(&mut self, module: &'a [u8], given: &[Item]) -> Result<Vec<(&'a str, Item)>> {
        let mut spaces: [Vec<Item>; 4] = Default::default();
        for &item in given {
            match item {
                Item::Defined(kind, _) => spaces[space(kind)?].push(item),
                Item::Provided(function) => {
                    spaces[0].push(item);
                    if !self.provided.contains(&function) {
                        self.provided.push(function);
                    }
                }
            }
        }
        let mut exports: Vec<Export> = Vec::new();
        for payload in payloads(module)? {
            let (kind, count) = match payload {
                Payload::FunctionSection(section) => (ExternalKind::Func, section.count()),
                Payload::TableSection(section) => (ExternalKind::Table, section.count()),
                Payload::MemorySection(section) => (ExternalKind::Memory, section.count()),
                Payload::GlobalSection(section) => (ExternalKind::Global, section.count()),
                Payload::ExportSection(section) => {
                    exports = section.into_iter().collect::<Result<_, _>>()?;
                    continue;
                }
                Payload::StartSection { .. } | Payload::TagSection(_) => bail!("a module has a start function or tags"),
                _ => continue,
            };
            let next = &mut self.defined[space(kind)?];
            spaces[space(kind)?].extend((*next..*next + count).map(|index| Item::Defined(kind, index)));
            *next += count;
        }
        let exported = |export: Export<'a>| Ok((export.name, spaces[space(export.kind)?][export.index as usize]));
        let exports = exports.into_iter().map(exported).collect();
        self.instances.push((module, spaces));
        exports
    }

    fn index(&self, item: Item) -> u32 {
        match item {
            Item::Defined(ExternalKind::Func, index) => self.provided.len() as u32 + index,
            Item::Defined(_, index) => index,
            Item::Provided(function) => self.provided.iter().take_while(|&&own| own != function).count() as u32,
        }
    }

    /// The merged module, without names or debugging sections. Each export is named by its number.
    pub fn finish(&self, exported: &[(ExternalKind, u32)], resets: &[Item]) -> Result<wasm_encoder::Module> {
        let (mut types, mut outside, mut functions) =
            (TypeSection::new(), ImportSection::new(), FunctionSection::new());
        let (mut tables, mut memories, mut globals) = (TableSection::new(), MemorySection::new(), GlobalSection::new());
        let (mut elements, mut code, mut data) = (ElementSection::new(), CodeSection::new(), DataSection::new());
        let (mut constants, mut changed) = (Vec::new(), BTreeSet::new());
        for (module, spaces) in &self.instances {
            let mut moved = Moved {
                indices: spaces.each_ref().map(|items| items.iter().map(|&item| self.index(item)).collect()),
                first_type: types.len(),
                first_element: elements.len(),
                first_data: data.len(),
                constants: &mut constants,
                changed: &mut changed,
            };
            let imported = imports(module)?.into_iter().filter(|import| matches!(import.ty, TypeRef::Func(_)));
            for (import, &item) in imported.zip(&spaces[0]) {
                if matches!(item, Item::Provided(_)) && self.index(item) == outside.len() {
                    outside.import(OUTSIDE, &outside.len().to_string(), moved.entity_type(import.ty)?);
                }
            }
            for payload in payloads(module)? {
                match payload {
                    Payload::TypeSection(section) => moved.parse_type_section(&mut types, section)?,
                    Payload::FunctionSection(section) => moved.parse_function_section(&mut functions, section)?,
                    Payload::TableSection(section) => moved.parse_table_section(&mut tables, section)?,
                    Payload::MemorySection(section) => moved.parse_memory_section(&mut memories, section)?,
                    Payload::ElementSection(section) => moved.parse_element_section(&mut elements, section)?,
                    Payload::CodeSectionEntry(body) => moved.parse_function_body(&mut code, body)?,
                    Payload::DataSection(section) => moved.parse_data_section(&mut data, section)?,
                    Payload::GlobalSection(section) => {
                        for global in section {
                            let global = global?;
                            let fixed = !global.ty.mutable && global.ty.content_type == ValType::I32;
                            let value = fixed.then(|| moved.evaluate(&global.init_expr).context("an unknown constant"));
                            moved.constants.push(value.transpose()?);
                            moved.parse_global(&mut globals, global)?;
                        }
                    }
                    _ => {}
                }
            }
        }
        let mut exports = ExportSection::new();
        for (name, &(kind, index)) in exported.iter().enumerate() {
            exports.export(&name.to_string(), kind.into(), self.index(Item::Defined(kind, index)));
        }
        let resets: Vec<u32> = resets.iter().map(|&reset| self.index(reset)).collect();
        let added = snapshot::functions(&resets, &Vec::from_iter(changed));
        for (name, (parameters, results, body)) in snapshot::EXPORTS.into_iter().zip(added) {
            exports.export(name, ExportKind::Func, outside.len() + functions.len());
            functions.function(types.len());
            types.ty().function(parameters, results);
            code.function(&body);
        }
        exports.export(snapshot::MEMORY, ExportKind::Memory, 0);
        let mut module = wasm_encoder::Module::new();
        module.section(&types).section(&outside).section(&functions).section(&tables).section(&memories);
        module.section(&globals).section(&exports).section(&elements);
        module.section(&wasm_encoder::DataCountSection { count: data.len() }).section(&code).section(&data);
        Ok(module)
    }
}

/// Rewrites one instance's indices for their place in the merged module.
struct Moved<'a> {
    indices: [Vec<u32>; 4],
    first_type: u32,
    first_element: u32,
    first_data: u32,
    /// The value of each merged global that cannot change.
    constants: &'a mut Vec<Option<i32>>,
    /// The merged globals that some code sets.
    changed: &'a mut BTreeSet<u32>,
}

impl Moved<'_> {
    fn constant(&self, global: u32) -> Option<i32> {
        self.constants[self.indices[3][global as usize] as usize]
    }

    fn evaluate(&self, expression: &wasmparser::ConstExpr) -> Option<i32> {
        let mut stack: Vec<i32> = Vec::new();
        for operator in expression.get_operators_reader() {
            let value = match operator.ok()? {
                Operator::I32Const { value } => value,
                Operator::GlobalGet { global_index } => self.constant(global_index)?,
                Operator::I32Add => stack.pop()?.wrapping_add(stack.pop()?),
                Operator::End => break,
                _ => return None,
            };
            stack.push(value);
        }
        stack.pop()
    }
}

impl Reencode for Moved<'_> {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.indices[0][index as usize])
    }

    fn table_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.indices[1][index as usize])
    }

    fn memory_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.indices[2][index as usize])
    }

    fn global_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.indices[3][index as usize])
    }

    fn type_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.first_type + index)
    }

    fn element_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.first_element + index)
    }

    fn data_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.first_data + index)
    }

    fn const_expr(&mut self, expression: wasmparser::ConstExpr) -> Result<ConstExpr, reencode::Error> {
        match self.evaluate(&expression) {
            Some(value) => Ok(ConstExpr::i32_const(value)),
            None => reencode::utils::const_expr(self, expression),
        }
    }

    fn instruction<'a>(&mut self, operator: Operator<'a>) -> Result<Instruction<'a>, reencode::Error> {
        if let Operator::GlobalGet { global_index } = operator
            && let Some(value) = self.constant(global_index)
        {
            return Ok(Instruction::I32Const(value));
        }
        if let Operator::GlobalSet { global_index } = operator {
            self.changed.insert(self.indices[3][global_index as usize]);
        }
        reencode::utils::instruction(self, operator)
    }
}
