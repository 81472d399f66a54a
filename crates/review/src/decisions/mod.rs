//! What a reviewer or a policy decides.

mod approve;
pub(crate) mod decide;
pub(crate) mod keep_example;
mod policy;
mod revise;
mod second_approver;
