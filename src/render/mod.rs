//! From a draw list to a picture, on either back end.

pub mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod id_buffer;
mod post;

use std::collections::VecDeque;
use std::sync::Arc;

pub use id_buffer::IdBuffer;

use crate::base::error::Result;
use crate::base::picture::Picture;
use crate::draw::{Assets, DrawList, PostEffects};

#[cfg(feature = "gpu")]
pub const DRIVER_ADVICE: &str = if cfg!(target_os = "linux") {
    "install your card's Vulkan driver, or Mesa's software one (Debian and Ubuntu: `apt install mesa-vulkan-drivers \
     libvulkan1`; Fedora: `dnf install mesa-vulkan-drivers`)"
} else {
    "install or update your graphics driver"
};

/// What draws the frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The software rasteriser, whose frames are the same bits on every machine.
    #[default]
    Cpu,
    /// wgpu, offscreen. A few pixels differ from the CPU's, and between adapters. Needs the `gpu` feature.
    Gpu,
}

/// A scene's assets, made ready for one back end. All the drawing threads share one.
pub enum PreparedAssets {
    Cpu(Arc<Assets>),
    #[cfg(feature = "gpu")]
    Gpu(Arc<gpu::Uploads>),
}

impl PreparedAssets {
    pub fn new(backend: Backend, assets: &Arc<Assets>) -> Result<Self> {
        match backend {
            Backend::Cpu => Ok(Self::Cpu(Arc::clone(assets))),
            #[cfg(feature = "gpu")]
            Backend::Gpu => Ok(Self::Gpu(gpu::Uploads::upload(assets)?.into())),
            #[cfg(not(feature = "gpu"))]
            Backend::Gpu => Err(crate::Error::failed(
                "this rigreel was built without the GPU renderer; use `--backend cpu`, or build it with `--features gpu`",
            )),
        }
    }

    /// What draws, in words.
    pub fn name(&self) -> String {
        match self {
            Self::Cpu(_) => "the CPU".to_owned(),
            #[cfg(feature = "gpu")]
            Self::Gpu(stage) => stage.adapter_name(),
        }
    }

    /// How many frames a renderer can be given before the first is taken.
    pub fn frames_in_flight(&self) -> u32 {
        match self {
            Self::Cpu(_) => 1,
            #[cfg(feature = "gpu")]
            Self::Gpu(_) => gpu::FRAMES_IN_FLIGHT,
        }
    }

    /// With `parallel`, the CPU shares each large frame among rayon's threads.
    pub fn renderer(&self, parallel: bool) -> Renderer {
        let engine = match self {
            Self::Cpu(assets) => Engine::Cpu(cpu::Renderer::new(parallel).into(), Arc::clone(assets)),
            #[cfg(feature = "gpu")]
            Self::Gpu(stage) => Engine::Gpu(gpu::Renderer::new(Arc::clone(stage))),
        };
        Renderer { engine, picture: Picture::EMPTY, grades: VecDeque::new() }
    }
}

enum Engine {
    Cpu(Box<cpu::Renderer>, Arc<Assets>),
    #[cfg(feature = "gpu")]
    Gpu(gpu::Renderer),
}

/// One thread's buffers. Frames come out of `take` in the order in which they went into `submit`.
pub struct Renderer {
    engine: Engine,
    /// Of the frames in flight.
    grades: VecDeque<PostEffects>,
    picture: Picture,
}

impl Renderer {
    /// See [`Picture::recycle`].
    pub fn recycle(&mut self, spare: &mut Vec<u8>) {
        self.picture.recycle(spare);
    }

    pub fn submit(&mut self, list: &DrawList) -> Result<()> {
        match &mut self.engine {
            Engine::Cpu(renderer, assets) => renderer.draw(assets, list, &mut self.picture),
            #[cfg(feature = "gpu")]
            Engine::Gpu(renderer) => renderer.submit(list)?,
        }
        self.grades.push_back(list.grade.clone());
        Ok(())
    }

    pub fn take(&mut self) -> Result<&mut Picture> {
        #[cfg(feature = "gpu")]
        if let Engine::Gpu(renderer) = &mut self.engine {
            renderer.take(&mut self.picture)?;
        }
        self.grades.pop_front().inspect(|own| post::apply(own, &mut self.picture));
        Ok(&mut self.picture)
    }

    pub fn draw(&mut self, list: &DrawList) -> Result<&mut Picture> {
        self.submit(list)?;
        self.take()
    }
}

/// One finished picture, on the CPU.
pub fn draw_once(assets: &Assets, list: &DrawList) -> Picture {
    let mut picture = Picture::EMPTY;
    cpu::Renderer::new(true).draw(assets, list, &mut picture);
    post::apply(&list.grade, &mut picture);
    picture
}
