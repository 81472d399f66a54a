//! Paths, lock files and child processes that behave alike on Linux, macOS and Windows.
//! This crate knows nothing of the product.

mod lock;
mod login_shell;
mod paths;
mod process;

pub use lock::open_lock_file;
pub use login_shell::login_path;
pub use paths::{RealPath, is_windows_name, without_verbatim_prefix};
pub use process::{background_command, command, find_windows_program, kill_windows_tree, search_path};
