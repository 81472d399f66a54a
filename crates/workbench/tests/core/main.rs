//! The core's rules, driven through the facade with a temporary library and a stand-in for the sandbox.

mod behaviour;
mod decisions;
mod filing;
mod harness;
mod team;
