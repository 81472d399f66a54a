//! Rules over a skill's syntax trees and docs, and the small edits that measure its tests.
//! This crate does no I/O and runs no code. Its findings advise a reviewer; the sandbox is the boundary.

mod call_log;
mod constants;
mod coverage;
mod leading_imports;
mod mutants;
mod outline;
mod report;
mod rules;
mod sarif;
mod script;
mod subject;
mod typescript;

pub use call_log::{logged_calls, with_call_log};
pub use constants::Constants;
pub use leading_imports::leading_imports;
pub use mutants::Mutant;
pub use report::Report;
pub use rules::{Phase, RULES, Rule, manual};
pub use sarif::{SkillNote, sarif};
pub use script::script_as_function;
pub use subject::{Setting, Subject};

pub use typescript::strip_types;
