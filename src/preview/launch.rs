//! Opens the window, or says why it cannot be opened.

use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui::ViewportBuilder;
use eframe::{CreationContext, NativeOptions};

use super::Preview;
use super::app::App;
use crate::base::error::{Error, Result};
use crate::render::DRIVER_ADVICE;

const NO_WINDOW_ADVICE: &str = "`rigreel render --at T -o still.png` needs no window";
const SYSTEM_LIBRARY_ADVICE: &str = if cfg!(target_os = "linux") {
    "check that the display is running and that its libraries are installed (Debian and Ubuntu: \
     `apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1`)\n"
} else {
    ""
};

/// Returns when the window has closed.
pub fn run(preview: Preview) -> Result<()> {
    if is_display_missing() {
        return Err(Error::failed(format!(
            "there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set\n{NO_WINDOW_ADVICE}"
        )));
    }
    let has_opened = Arc::new(AtomicBool::new(false));
    let create_app = |context: &CreationContext| {
        has_opened.store(true, Ordering::Relaxed);
        let app = App::new(preview, &context.egui_ctx);
        app.render.catch_signals();
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let run_window = || eframe::run_native("rigreel", window_options(), Box::new(create_app));
    let cause = match catch_early_panic(&has_opened, run_window) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(eframe::Error::Wgpu(cause))) => {
            format!("no graphics driver can draw it; {DRIVER_ADVICE}\n({cause})\n")
        }
        Ok(Err(cause)) => format!("{}\n{SYSTEM_LIBRARY_ADVICE}", without_source_path(&cause.to_string())),
        Err(message) => format!("{message}\n{SYSTEM_LIBRARY_ADVICE}"),
    };
    Err(Error::failed(format!("cannot open the window: {cause}{NO_WINDOW_ADVICE}")))
}

fn is_display_missing() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let uses_x11_or_wayland = cfg!(all(unix, not(target_os = "macos")));
    uses_x11_or_wayland && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

fn window_options() -> NativeOptions {
    let viewport = ViewportBuilder::default()
        .with_title("rigreel")
        .with_app_id("rigreel")
        .with_inner_size([1280.0, 880.0])
        .with_min_inner_size([480.0, 360.0]);
    // Dithering would alter the picture's colours.
    NativeOptions { viewport, dithering: false, ..Default::default() }
}

/// winit panics when a system library is missing. Until the window has opened, a panic is turned into its message.
fn catch_early_panic<T>(has_opened: &Arc<AtomicBool>, work: impl FnOnce() -> T) -> Result<T, String> {
    let usual_hook = Arc::new(panic::take_hook());
    panic::set_hook(Box::new({
        let has_opened = Arc::clone(has_opened);
        let usual_hook = Arc::clone(&usual_hook);
        move |info| {
            if has_opened.load(Ordering::Relaxed) {
                usual_hook(info);
            }
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(Box::new(move |info| usual_hook(info)));

    match outcome {
        Ok(value) => Ok(value),
        Err(payload) if has_opened.load(Ordering::Relaxed) => panic::resume_unwind(payload),
        Err(payload) => {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let literal = payload.downcast_ref::<&str>().copied();
            Err(formatted.or(literal).unwrap_or("the window system failed").to_owned())
        }
    }
}

/// winit starts its messages with a place in its own source, as in `os error at .../mod.rs:765: `.
fn without_source_path(message: &str) -> &str {
    message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(message, |(_, cause)| cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_before_the_window_opens_becomes_a_message() {
        let outcome =
            catch_early_panic(&Arc::default(), || panic!("Library libxkbcommon-x11.so could not be loaded."));
        assert_eq!(outcome, Err::<(), _>("Library libxkbcommon-x11.so could not be loaded.".to_owned()));
    }

    #[test]
    fn a_message_loses_its_place_in_the_source_of_winit() {
        assert_eq!(
            without_source_path("winit error: os error at /a/mod.rs:765: Failed to open: x"),
            "Failed to open: x"
        );
    }
}
