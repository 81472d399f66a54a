//! How WebKitGTK draws the page.

use std::path::Path;

const DISABLE_COMPOSITING: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// Whether there is a device for OpenGL to draw with: the kernel's, NVIDIA's or WSL's.
fn has_gpu() -> bool {
    let has_render_node = std::fs::read_dir("/dev/dri")
        .is_ok_and(|nodes| nodes.flatten().any(|node| node.file_name().to_string_lossy().starts_with("renderD")));
    has_render_node || Path::new("/dev/nvidiactl").exists() || Path::new("/dev/dxg").exists()
}

/// Turns compositing off where there is no GPU, unless the person has set the variable.
///
/// WebKit would emulate OpenGL there, at some twenty times the processor time for each frame.
/// Call this before any thread starts.
#[expect(unsafe_code, reason = "WebKit reads this from the environment, before Tauri hands out its settings")]
pub fn avoid_emulated_gpu() {
    if std::env::var_os(DISABLE_COMPOSITING).is_none() && !has_gpu() {
        // SAFETY: `main` has started no other thread, so none reads the environment.
        unsafe { std::env::set_var(DISABLE_COMPOSITING, "1") };
    }
}
