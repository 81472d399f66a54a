//! Gives the Python guest three exports, with which the host copies an instance's state into another.
//! `src/wasm/snapshots.rs` uses them. The last page of such a state holds the globals that the guest changes.

use anyhow::Result;
use wasm_encoder::{
    Alias, BlockType, CanonicalFunctionSection, CanonicalOption, Component, ComponentAliasSection, ComponentExportKind,
    ComponentExportSection, ComponentTypeSection, ComponentValType, ExportKind, Function, InstructionSink, MemArg,
    PrimitiveValType, ValType,
};
use wasmparser::Validator;

/// `capture` adds the last page, and gives the memory. `reserve` grows the memory to a number of pages, and gives it.
/// `resume` reads the last page.
pub const EXPORTS: [&str; 3] = ["capture", "reserve", "resume"];
pub const MEMORY: &str = "memory";
/// These make the guest forget its open streams and folders, whose handles mean nothing in another instance.
pub const RESETS: [&str; 2] = ["reset_adapter_state", "__wasilibc_reset_preopens"];

const PAGE_BITS: i32 = 16;
/// In the last page: the address and the length of the memory, as a list is returned, and then the globals.
const GLOBALS_AT: u64 = 8;

fn at(offset: u64) -> MemArg {
    MemArg { offset, align: 2, memory_index: 0 }
}

fn last_page<'a, 'b>(code: &'a mut InstructionSink<'b>) -> &'a mut InstructionSink<'b> {
    code.memory_size(0).i32_const(1).i32_sub().i32_const(PAGE_BITS).i32_shl()
}

/// Grows the memory by the number of pages on the stack, or traps.
fn grow(code: &mut InstructionSink) {
    code.memory_grow(0).i32_const(-1).i32_eq().if_(BlockType::Empty).unreachable().end();
}

fn return_memory(code: &mut InstructionSink) {
    last_page(code).memory_size(0).i32_const(PAGE_BITS).i32_shl().i32_store(at(4));
    last_page(code).end();
}

/// The parameters, results and code of each of [`EXPORTS`].
pub fn functions(resets: &[u32], globals: &[u32]) -> [(Vec<ValType>, Vec<ValType>, Function); 3] {
    let places = || globals.iter().zip((GLOBALS_AT..).step_by(4));
    let [mut capture, mut reserve, mut resume] = [(); 3].map(|()| Function::new([]));

    let code = &mut capture.instructions();
    for &reset in resets {
        code.call(reset);
    }
    grow(code.i32_const(1));
    for (&global, offset) in places() {
        last_page(code).global_get(global).i32_store(at(offset));
    }
    return_memory(code);

    let code = &mut reserve.instructions();
    grow(code.local_get(0).memory_size(0).i32_sub());
    return_memory(code);

    let code = &mut resume.instructions();
    for (&global, offset) in places() {
        last_page(code).i32_load(at(offset)).global_set(global);
    }
    code.end();

    let number = vec![ValType::I32];
    [(Vec::new(), number.clone(), capture), (number.clone(), number, reserve), (Vec::new(), Vec::new(), resume)]
}

/// Exports those functions of the core instance `instance` from the component.
pub fn export(component: &mut Component, instance: u32) -> Result<()> {
    let known = Validator::new().validate_all(component.as_slice())?;
    let known = known.as_ref();
    let (list, memory) = (known.component_type_count(), known.memory_count());

    let mut aliases = ComponentAliasSection::new();
    aliases.alias(Alias::CoreInstanceExport { instance, kind: ExportKind::Memory, name: MEMORY });
    let mut types = ComponentTypeSection::new();
    types.defined_type().list(PrimitiveValType::U8);
    let (bytes, pages) =
        (Some(ComponentValType::Type(list)), [("pages", ComponentValType::from(PrimitiveValType::U32))]);
    let signatures = [(&pages[..0], bytes), (&pages[..], bytes), (&pages[..0], None)];
    let (mut lifted, mut exports) = (CanonicalFunctionSection::new(), ComponentExportSection::new());
    for ((index, name), (parameters, result)) in (0..).zip(EXPORTS).zip(signatures) {
        aliases.alias(Alias::CoreInstanceExport { instance, kind: ExportKind::Func, name });
        types.function().params(parameters.iter().copied()).result(result);
        lifted.lift(known.function_count() + index, list + 1 + index, [CanonicalOption::Memory(memory)]);
        exports.export(name, ComponentExportKind::Func, known.component_function_count() + index, None);
    }
    component.section(&aliases).section(&types).section(&lifted).section(&exports);
    Ok(())
}
