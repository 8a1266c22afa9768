//! Asks for files with the system's own dialog, while the window goes on drawing.

use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use eframe::egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

const MODEL_ENDINGS: [&str; 9] = ["glb", "gltf", "fbx", "obj", "vrm", "bbmodel", "vox", "bvh", "json"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DialogPurpose {
    Open,
    SaveAs,
    AddModel { is_actor: bool },
}

#[derive(Default)]
pub struct DialogWorker {
    open: Option<(DialogPurpose, Receiver<Vec<PathBuf>>)>,
}

impl DialogWorker {
    /// Starts in the folder of the file `near`. Does nothing while another dialog is open.
    pub fn ask(&mut self, purpose: DialogPurpose, near: &Path, context: &Context) {
        if self.open.is_some() {
            return;
        }
        let near = path::absolute(Path::new(".").join(near)).unwrap_or_default();
        let folder = if near.is_dir() { &near } else { near.parent().unwrap_or(&near) };
        let dialog = AsyncFileDialog::new().set_directory(folder);
        // macOS needs the dialog to be made on this thread, and lets any other wait for it.
        let answer = match purpose {
            DialogPurpose::Open => wait_for(dialog.set_title("Open").pick_files(), context),
            DialogPurpose::AddModel { .. } => wait_for(
                dialog.set_title("Add Model").add_filter("Models", &MODEL_ENDINGS).pick_files(),
                context,
            ),
            DialogPurpose::SaveAs => {
                let name = near.with_extension("json");
                let dialog = dialog.set_file_name(name.file_name().unwrap_or_default().to_string_lossy());
                let chosen = dialog.set_title("Save As").add_filter("Scenes", &["json", "jsonc"]).save_file();
                wait_for(async { Some(vec![chosen.await?]) }, context)
            }
        };
        self.open = Some((purpose, answer));
    }

    /// The files that were chosen, once, when the dialog has closed.
    pub fn poll(&mut self) -> Option<(DialogPurpose, Vec<PathBuf>)> {
        let paths = match self.open.as_ref()?.1.try_recv() {
            Err(TryRecvError::Empty) => return None,
            answer => answer.unwrap_or_default(),
        };
        self.open.take().map(|(purpose, _)| (purpose, paths))
    }
}

fn wait_for(
    chosen: impl Future<Output = Option<Vec<FileHandle>>> + Send + 'static,
    context: &Context,
) -> Receiver<Vec<PathBuf>> {
    let (sender, receiver) = mpsc::channel();
    let context = context.clone();
    thread::spawn(move || {
        let files = pollster::block_on(chosen).unwrap_or_default();
        // Sending fails only if the window has gone.
        _ = sender.send(files.iter().map(|file| file.path().to_owned()).collect());
        context.request_repaint();
    });
    receiver
}
