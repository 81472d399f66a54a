//! Links a component's shared libraries into one module.
//!
//! componentize-py leaves CPython, libc and the rest as modules that import one function table. Wasmtime fills an
//! imported table anew for each instance, some 5,000 entries here, but a module's own table only as entries are used.

use std::collections::HashMap;
use std::convert::Infallible;

use anyhow::{Context, Result, bail, ensure};
use wasm_encoder::reencode::{self, Reencode, ReencodeComponent};
use wasm_encoder::{
    Alias, CanonicalFunctionSection, Component, ComponentAliasSection, ComponentSectionId, ExportKind, InstanceSection,
    ModuleArg, ModuleSection, RawSection,
};
use wasmparser::{
    CanonicalFunction, CanonicalOption, ComponentAlias, ExternalKind, Instance, Parser, Payload, Validator,
};

use crate::merge::{Item, Merger, OUTSIDE, imports, space};
use crate::snapshot;

/// The same component, with the exports of [`snapshot`] added.
pub fn link(component: &[u8]) -> Result<Vec<u8>> {
    let sections = sections(component)?;
    let mut wiring = Wiring::default();
    for section in &sections {
        wiring.read(section, component)?;
    }

    // The core parts are written anew, just before the first function that is lifted from them.
    let (mut output, mut numbers) = (Component::new(), None);
    for section in sections {
        match section {
            Payload::ModuleSection { .. } | Payload::InstanceSection(_) | Payload::CustomSection(_) => {}
            Payload::ComponentAliasSection(aliases) => {
                let mut kept = ComponentAliasSection::new();
                for alias in aliases {
                    match alias? {
                        ComponentAlias::CoreInstanceExport { .. } => {}
                        alias => drop(kept.alias(reencode::RoundtripReencoder.component_alias(alias)?)),
                    }
                }
                output.section(&kept);
            }
            Payload::ComponentCanonicalSection(functions) => {
                for function in functions {
                    let lift @ CanonicalFunction::Lift { .. } = function? else { continue };
                    let numbers = match &mut numbers {
                        Some(numbers) => numbers,
                        None => numbers.insert(wiring.write(&mut output)?),
                    };
                    numbers.define(&mut output, lift)?;
                }
            }
            other => {
                let (id, range) = other.as_section().context("not a section")?;
                output.section(&RawSection { id, data: &component[range] });
            }
        }
    }
    snapshot::export(&mut output, numbers.context("the component lifts no function")?.merged)?;
    let linked = output.finish();
    Validator::new().validate_all(&linked)?;
    Ok(linked)
}

/// The outermost component's own sections.
fn sections(component: &[u8]) -> Result<Vec<Payload<'_>>> {
    let (mut depth, mut own) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(component) {
        match payload? {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            section if depth == 1 => own.push(section),
            _ => {}
        }
    }
    Ok(own)
}

/// What each of the component's core indices stands for.
#[derive(Default)]
struct Wiring<'a> {
    modules: Vec<&'a [u8]>,
    instances: Vec<HashMap<&'a str, Item>>,
    spaces: [Vec<Item>; 4],
    provided: Vec<CanonicalFunction>,
    merger: Merger<'a>,
    /// Instances that stay apart, with their imports: they need a function that in turn needs the merged memory.
    late: Vec<(&'a [u8], Vec<Item>)>,
    /// What the component uses of the merged module.
    used: Vec<Item>,
}

/// The core items that a function's options name.
fn named<'a>(options: &'a [CanonicalOption], spaces: &'a [Vec<Item>; 4]) -> impl Iterator<Item = Item> {
    options.iter().filter_map(|option| match *option {
        CanonicalOption::Memory(index) => Some(spaces[2][index as usize]),
        CanonicalOption::Realloc(index) | CanonicalOption::PostReturn(index) => Some(spaces[0][index as usize]),
        _ => None,
    })
}

impl<'a> Wiring<'a> {
    fn read(&mut self, section: &Payload<'a>, component: &'a [u8]) -> Result<()> {
        match section {
            Payload::ModuleSection { unchecked_range, .. } => self.modules.push(&component[unchecked_range.clone()]),
            Payload::InstanceSection(instances) => {
                for instance in instances.clone() {
                    let exports = self.instantiate(instance?)?;
                    self.instances.push(exports.into_iter().collect());
                }
            }
            Payload::ComponentAliasSection(aliases) => {
                for alias in aliases.clone() {
                    if let ComponentAlias::CoreInstanceExport { kind, instance_index, name } = alias? {
                        let item = self.export(instance_index, name)?;
                        self.spaces[space(kind)?].push(item);
                    }
                }
            }
            Payload::ComponentCanonicalSection(functions) => {
                for function in functions.clone() {
                    let function = function?;
                    match &function {
                        CanonicalFunction::Lift { core_func_index, options, .. } => {
                            self.used.extend(named(options, &self.spaces));
                            self.used.push(self.spaces[0][*core_func_index as usize]);
                            continue;
                        }
                        CanonicalFunction::Lower { options, .. } => self.used.extend(named(options, &self.spaces)),
                        CanonicalFunction::ResourceDrop { .. } => {}
                        other => bail!("{other:?} cannot be linked"),
                    }
                    self.spaces[0].push(Item::Provided(self.provided.len()));
                    self.provided.push(function);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn export(&self, instance: u32, name: &str) -> Result<Item> {
        self.instances[instance as usize].get(name).copied().with_context(|| format!("{name} is not exported"))
    }

    fn is_late(&self, item: Item) -> bool {
        let Item::Provided(function) = item else { return false };
        matches!(&self.provided[function], CanonicalFunction::Lower { options, .. } if named(options, &self.spaces).count() > 0)
    }

    fn instantiate(&mut self, instance: Instance<'a>) -> Result<Vec<(&'a str, Item)>> {
        let (module, arguments) = match instance {
            Instance::Instantiate { module_index, args } => (self.modules[module_index as usize], args),
            Instance::FromExports(exports) => {
                let item = |kind, index: u32| Ok::<_, anyhow::Error>(self.spaces[space(kind)?][index as usize]);
                return exports.iter().map(|export| Ok((export.name, item(export.kind, export.index)?))).collect();
            }
        };
        let mut given = Vec::new();
        for import in imports(module)? {
            let from = arguments.iter().find(|argument| argument.name == import.module).context("an unmet import")?;
            given.push(self.export(from.index, import.name)?);
        }
        if given.iter().any(|&item| self.is_late(item)) {
            self.used.extend(&given);
            self.late.push((module, given));
            return Ok(Vec::new());
        }
        self.merger.add(module, &given)
    }

    /// Writes the functions that the merged module imports, that module, the other functions, and the late instances.
    fn write(&self, output: &mut Component) -> Result<Numbers<'_>> {
        let mut numbers =
            Numbers { spaces: &self.spaces, written: Default::default(), instances: 0, modules: 0, merged: 0 };
        let provide = |numbers: &mut Numbers, output: &mut Component, late: bool| -> Result<()> {
            for (index, function) in self.provided.iter().enumerate() {
                if self.is_late(Item::Provided(index)) == late {
                    numbers.define(output, function.clone())?;
                    numbers.written[0].push(Item::Provided(index));
                }
            }
            Ok(())
        };
        provide(&mut numbers, output, false)?;

        let mut exported = Vec::new();
        for &item in &self.used {
            if let Item::Defined(kind, index) = item
                && !exported.contains(&(kind, index))
            {
                exported.push((kind, index));
            }
        }
        let defined = |name: &str| {
            let mut items = self.instances.iter().filter_map(|exports| exports.get(name).copied());
            items.find(|item| matches!(item, Item::Defined(..))).with_context(|| format!("{name} is not exported"))
        };
        let resets = snapshot::RESETS.into_iter().map(defined).collect::<Result<Vec<_>>>()?;
        output.section(&ModuleSection(&self.merger.finish(&exported, &resets)?));
        let given = self.merger.provided.iter().enumerate();
        let given = given.map(|(name, &function)| (name.to_string(), Item::Provided(function)));
        let instance = numbers.instantiate(output, OUTSIDE, given)?;
        numbers.merged = instance;
        let mut aliases = ComponentAliasSection::new();
        for (name, &(kind, index)) in exported.iter().enumerate() {
            aliases.alias(Alias::CoreInstanceExport { instance, kind: kind.into(), name: &name.to_string() });
            numbers.written[space(kind)?].push(Item::Defined(kind, index));
        }
        output.section(&aliases);

        provide(&mut numbers, output, true)?;
        for (module, given) in &self.late {
            let imports = imports(module)?;
            ensure!(imports.iter().all(|import| import.module == imports[0].module), "a late module has two sources");
            output.section(&RawSection { id: ComponentSectionId::CoreModule.into(), data: module });
            let names = imports.iter().map(|import| import.name.to_owned());
            numbers.instantiate(output, imports[0].module, names.zip(given.iter().copied()))?;
        }
        Ok(numbers)
    }
}

/// The core indices of the new component.
struct Numbers<'a> {
    spaces: &'a [Vec<Item>; 4],
    written: [Vec<Item>; 4],
    instances: u32,
    modules: u32,
    /// The instance of the merged module.
    merged: u32,
}

impl Numbers<'_> {
    fn of(&self, item: Item) -> u32 {
        let index = self.written.iter().find_map(|items| items.iter().position(|&own| own == item));
        index.expect("every item that is used has been written") as u32
    }

    fn define(&mut self, output: &mut Component, function: CanonicalFunction) -> Result<()> {
        let mut section = CanonicalFunctionSection::new();
        self.parse_component_canonical(&mut section, function)?;
        output.section(&section);
        Ok(())
    }

    /// Instantiates the module that was written last, and gives the instance's index.
    fn instantiate(
        &mut self,
        output: &mut Component,
        source: &str,
        given: impl Iterator<Item = (String, Item)>,
    ) -> Result<u32> {
        let mut items: Vec<(String, ExportKind, u32)> = Vec::new();
        for (name, item) in given {
            let kind = if let Item::Defined(kind, _) = item { kind } else { ExternalKind::Func };
            items.push((name, kind.into(), self.of(item)));
        }
        let mut section = InstanceSection::new();
        section.export_items(items).instantiate(self.modules, [(source, ModuleArg::Instance(self.instances))]);
        output.section(&section);
        self.modules += 1;
        self.instances += 2;
        Ok(self.instances - 1)
    }
}

impl Reencode for Numbers<'_> {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.of(self.spaces[0][index as usize]))
    }

    fn memory_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.of(self.spaces[2][index as usize]))
    }
}

impl ReencodeComponent for Numbers<'_> {}
