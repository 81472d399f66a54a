//! What a reviewer or a policy decides.

mod approve;
pub(crate) mod decide;
mod policy;
mod revise;
mod second_approver;
