//! The preview window.

mod app;
mod editing;
mod export;
mod free_camera;
mod overlays;
mod panel;
mod picking;
mod reviewer;
mod source;
#[cfg(feature = "sound")]
mod speaker;
mod surface_overlays;
#[cfg(test)]
mod tests;
mod timeline;
mod toolbar;
mod transport;
mod viewport;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use app::App;
use eframe::egui;

use crate::base::error::{Error, Result};
use crate::compile::Loader;
use crate::render::{Backend, DRIVER_ADVICE};

const WITHOUT_A_WINDOW: &str = "`rigreel render --at T -o still.png` needs no window";
const LIBRARY_ADVICE: &str = if cfg!(target_os = "linux") {
    "check that the display is running and that its libraries are installed (Debian and Ubuntu: \
     `apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1`)\n"
} else {
    ""
};

/// A window that plays a scene, and loads it again whenever one of its files is saved.
#[derive(Clone, Debug)]
#[must_use]
pub struct Preview {
    loader: Loader,
    paths: Vec<PathBuf>,
    backend: Backend,
    paused_at: Option<f64>,
}

impl Preview {
    /// With no paths, the window waits for files to be dropped on it.
    pub fn new(loader: Loader, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { loader, paths, backend: Backend::Cpu, paused_at: None }
    }

    /// Chooses what draws the frames at first.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Opens paused at this time, in seconds, instead of playing.
    pub fn at(self, t: f64) -> Self {
        Self { paused_at: Some(t), ..self }
    }

    /// Shows the window until it is closed. Call it from the main thread.
    ///
    /// While the window writes a file, it catches Ctrl-C and SIGTERM, so as to clear up before it closes.
    pub fn run(self) -> Result<()> {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        if cfg!(all(unix, not(target_os = "macos")))
            && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
        {
            return Err(Error::failed(format!(
                "there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set\n{WITHOUT_A_WINDOW}"
            )));
        }
        let viewport = egui::ViewportBuilder::default()
            .with_title("rigreel")
            .with_app_id("rigreel")
            .with_inner_size([1280.0, 880.0])
            .with_min_inner_size([480.0, 360.0]);
        // Dithering would alter the picture's colours.
        let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
        let opened = Arc::new(AtomicBool::new(false));
        let create = |context: &eframe::CreationContext| {
            opened.store(true, Ordering::Relaxed);
            let app = App::new(self, &context.egui_ctx);
            app.export.catch_signals();
            Ok(Box::new(app) as Box<dyn eframe::App>)
        };

        let cause =
            match catch_early_panic(&opened, || eframe::run_native("rigreel", options, Box::new(create))) {
                Ok(Ok(())) => return Ok(()),
                Ok(Err(eframe::Error::Wgpu(cause))) => {
                    format!("no graphics driver can draw it; {DRIVER_ADVICE}\n({cause})\n")
                }
                Ok(Err(cause)) => format!("{}\n{LIBRARY_ADVICE}", without_source_path(&cause.to_string())),
                Err(message) => format!("{message}\n{LIBRARY_ADVICE}"),
            };
        Err(Error::failed(format!("cannot open the window: {cause}{WITHOUT_A_WINDOW}")))
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

/// winit panics when a system library is missing. Until `opened`, a panic is turned into its message.
fn catch_early_panic<T>(opened: &Arc<AtomicBool>, work: impl FnOnce() -> T) -> Result<T, String> {
    let usual = Arc::new(panic::take_hook());
    let (is_open, report) = (Arc::clone(opened), Arc::clone(&usual));
    panic::set_hook(Box::new(move |info| {
        if is_open.load(Ordering::Relaxed) {
            report(info);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(Box::new(move |info| usual(info)));
    outcome.map_err(|payload| {
        if opened.load(Ordering::Relaxed) {
            panic::resume_unwind(payload);
        }
        let text =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        text.unwrap_or("the window system failed").to_owned()
    })
}

/// winit starts its messages with a place in its own source, as in `os error at .../mod.rs:765: `.
fn without_source_path(message: &str) -> &str {
    message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(message, |(_, cause)| cause)
}
