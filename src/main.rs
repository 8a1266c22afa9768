//! The `rigreel` command: a thin layer over the library's public API.

#![deny(unsafe_code)]

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(all(feature = "gpu", target_os = "linux"))]
    disable_mesa_device_select();
    cli::run()
}

/// Mesa's layer for choosing a device asks Wayland, which prints a false "error: XDG_RUNTIME_DIR is invalid" on a
/// server. Only the environment can turn the layer off.
#[cfg(all(feature = "gpu", target_os = "linux"))]
#[expect(unsafe_code, reason = "there is no safe way to set a variable for this process")]
fn disable_mesa_device_select() {
    // The layer is wanted in a desktop session, and by a user who has chosen a device.
    let is_set = |name| std::env::var_os(name).is_some();
    if !["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().any(is_set) {
        // SAFETY: this runs first in `main`, when there is no other thread to read the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
