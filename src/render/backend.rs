//! Chooses between the CPU and the GPU, and gives the two one interface.

use std::collections::VecDeque;
use std::sync::Arc;

#[cfg(feature = "gpu")]
use super::gpu;
use super::{cpu, post};
#[cfg(not(feature = "gpu"))]
use crate::base::error::Error;
use crate::base::error::Result;
use crate::base::picture::Picture;
use crate::draw::{Assets, DrawList, PostEffects};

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
            Backend::Gpu => Ok(Self::Gpu(gpu::Uploads::new(assets)?.into())),
            #[cfg(not(feature = "gpu"))]
            Backend::Gpu => Err(Error::failed(
                "this rigreel was built without the GPU renderer; use `--backend cpu`, or build it with `--features gpu`",
            )),
        }
    }

    /// The processor or adapter that draws, in words.
    pub fn name(&self) -> String {
        match self {
            Self::Cpu(_) => "the CPU".to_owned(),
            #[cfg(feature = "gpu")]
            Self::Gpu(uploads) => uploads.adapter_name(),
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
        let backend = match self {
            Self::Cpu(assets) => {
                BackendRenderer::Cpu(cpu::Renderer::new(parallel).into(), Arc::clone(assets))
            }
            #[cfg(feature = "gpu")]
            Self::Gpu(uploads) => BackendRenderer::Gpu(gpu::Renderer::new(Arc::clone(uploads))),
        };
        Renderer {
            backend,
            picture: Picture::EMPTY,
            old_shot: Picture::EMPTY,
            pending_effects: VecDeque::new(),
        }
    }
}

enum BackendRenderer {
    Cpu(Box<cpu::Renderer>, Arc<Assets>),
    #[cfg(feature = "gpu")]
    Gpu(gpu::Renderer),
}

/// One thread's buffers. Frames come out of `take` in the order in which they went into `submit`.
pub struct Renderer {
    backend: BackendRenderer,
    /// The post effects of each frame in flight, oldest first.
    pending_effects: VecDeque<PostEffects>,
    picture: Picture,
    /// The other picture of a dissolve.
    old_shot: Picture,
}

impl Renderer {
    /// See [`Picture::recycle`].
    pub fn recycle(&mut self, spare: &mut Vec<u8>) {
        self.picture.recycle(spare);
    }

    /// Starts a frame. At most [`PreparedAssets::frames_in_flight`] may be waiting to be taken.
    pub fn submit(&mut self, list: &DrawList) -> Result<()> {
        let old_shot = list.post.dissolve.as_ref().map(|dissolve| (&dissolve.old_shot, &mut self.old_shot));
        for (list, picture) in [(list, &mut self.picture)].into_iter().chain(old_shot) {
            match &mut self.backend {
                BackendRenderer::Cpu(renderer, assets) => renderer.draw(assets, list, picture),
                #[cfg(feature = "gpu")]
                BackendRenderer::Gpu(renderer) => renderer.submit(list)?,
            }
        }
        self.pending_effects.push_back(list.post.clone());
        Ok(())
    }

    /// Waits for the oldest frame in flight, and applies its post effects.
    pub fn take(&mut self) -> Result<&mut Picture> {
        let effects = self.pending_effects.pop_front().unwrap_or_default();
        #[cfg(feature = "gpu")]
        if let BackendRenderer::Gpu(renderer) = &mut self.backend {
            renderer.take(&mut self.picture)?;
            if effects.dissolve.is_some() {
                renderer.take(&mut self.old_shot)?;
            }
        }
        post::apply(&effects, &mut self.picture, &mut self.old_shot);
        Ok(&mut self.picture)
    }

    /// Draws one frame and waits for it. No other may be in flight.
    pub fn draw(&mut self, list: &DrawList) -> Result<&mut Picture> {
        self.submit(list)?;
        self.take()
    }
}

/// Draws one frame on the CPU, with its post effects.
pub fn draw_once(assets: &Assets, list: &DrawList) -> Picture {
    let mut picture = Picture::EMPTY;
    let mut old_shot = Picture::EMPTY;
    let mut renderer = cpu::Renderer::new(true);
    renderer.draw(assets, list, &mut picture);
    if let Some(dissolve) = &list.post.dissolve {
        renderer.draw(assets, &dissolve.old_shot, &mut old_shot);
    }
    post::apply(&list.post, &mut picture, &mut old_shot);
    picture
}
