//! Draws frames and reads them back. Each frame in flight has its own buffers, so the adapter draws one while
//! the one before is copied out and encoded.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::Uploads;
use super::device::Gpu;
use super::frame_buffers::{BufferSizes, FrameBuffers};
use super::frame_data::FrameData;
use super::passes::Passes;
use crate::base::error::Result;
use crate::base::picture::Picture;
use crate::draw::DrawList;

pub const FRAMES_IN_FLIGHT: u32 = 3;

/// A frame that has been submitted, and not yet taken.
struct InFlight {
    buffers: FrameBuffers,
    submission: wgpu::SubmissionIndex,
    /// Says when the pixels can be read.
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl InFlight {
    fn wait(&self, gpu: &Gpu) -> Result<()> {
        // Another thread's wait can finish this frame before its mapping is asked for, so wait until that comes.
        loop {
            gpu.wait_for(&self.submission)?;
            match self.mapped.recv_timeout(Duration::from_millis(1)) {
                Ok(mapping) => return mapping.map_err(|cause| gpu.failure(cause)),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(cause) => return Err(gpu.failure(cause)),
            }
        }
    }
}

pub struct Renderer {
    uploads: Arc<Uploads>,
    /// The buffers of frames that have been taken, to be used again.
    spare: Vec<FrameBuffers>,
    /// Oldest first.
    in_flight: VecDeque<InFlight>,
}

impl Renderer {
    pub fn new(uploads: Arc<Uploads>) -> Self {
        Self { uploads, spare: Vec::new(), in_flight: VecDeque::new() }
    }

    /// Starts to draw a frame, and does not wait for it.
    pub fn submit(&mut self, list: &DrawList) -> Result<()> {
        let gpu = self.uploads.gpu;
        let mut data = FrameData::new(&self.uploads, list);
        let sizes = BufferSizes::for_frame(list, &data);
        let reusable = self.spare.pop().filter(|buffers| buffers.can_hold(sizes));
        let buffers = match reusable {
            Some(buffers) => buffers,
            None => FrameBuffers::new(gpu, sizes)?,
        };
        buffers.upload(gpu, &mut data);

        let mut commands = gpu.device.create_command_encoder(&Default::default());
        let passes = Passes { uploads: &self.uploads, buffers: &buffers, list };
        passes.record_shadow_maps(&data.atlas, &mut commands);
        passes.record_picture(&mut commands);
        buffers.record_readback(&mut commands);
        let submission = gpu.queue.submit([commands.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffers.readback.map_async(wgpu::MapMode::Read, .., move |result| {
            // Nothing is listening if the renderer has been dropped.
            let _ = sender.send(result);
        });
        gpu.check()?;
        self.in_flight.push_back(InFlight { buffers, submission, mapped });
        Ok(())
    }

    /// Waits for the oldest frame in flight, and copies it to `picture`.
    pub fn take(&mut self, picture: &mut Picture) -> Result<()> {
        let gpu = self.uploads.gpu;
        let frame = self.in_flight.pop_front().expect("a frame was submitted");
        frame.wait(gpu)?;
        frame.buffers.read_pixels(gpu, picture)?;
        self.spare.push(frame.buffers);
        Ok(())
    }
}
