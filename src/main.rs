//! The `rigreel` command: a thin front on the library.

#![deny(unsafe_code)]

mod cli;

fn main() -> std::process::ExitCode {
    #[cfg(all(feature = "gpu", target_os = "linux"))]
    quiet_mesa();
    cli::run()
}

/// Mesa's layer for choosing a device asks Wayland, which prints a false "error: XDG_RUNTIME_DIR is invalid" on a
/// server. Only the environment can turn the layer off.
#[cfg(all(feature = "gpu", target_os = "linux"))]
#[expect(unsafe_code)]
fn quiet_mesa() {
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"]
        .iter()
        .all(|name| std::env::var_os(name).is_none())
    {
        // SAFETY: this runs first in `main`, when there is no other thread to read the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
