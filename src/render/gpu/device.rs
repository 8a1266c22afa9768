//! Finds an adapter, once for the process, and puts its failures and limits into words.

use std::env;
use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use wgpu::DeviceType;

use super::failures::Failures;
use super::pipelines::Pipelines;
use crate::base::diagnostic::{listed, quoted};
use crate::base::error::{Error, Result};

/// What to tell someone whose machine has no graphics adapter.
pub const DRIVER_ADVICE: &str = if cfg!(target_os = "linux") {
    "install your card's Vulkan driver, or Mesa's software one (Debian and Ubuntu: `apt install mesa-vulkan-drivers \
     libvulkan1`; Fedora: `dnf install mesa-vulkan-drivers`)"
} else {
    "install or update your graphics driver"
};

/// An open adapter, which every renderer in the process shares.
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub pipelines: Pipelines,
    pub limits: wgpu::Limits,
    /// The adapter, in words that fit into a sentence.
    pub name: String,
    failures: Arc<Failures>,
}

/// An error that also says how to do without a GPU.
fn gpu_error(cause: impl Display) -> Error {
    Error::failed(format!("{cause}\n`--backend cpu` works on any machine"))
}

/// The most capable adapter, or the one whose name holds `WGPU_ADAPTER_NAME`.
fn find_adapter() -> Result<wgpu::Adapter> {
    // Validation layers are for developing wgpu itself, so a debug build does not look for them.
    let flags = wgpu::InstanceFlags::empty();
    let options =
        wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() }
            .with_env();
    let backends = options.backends;
    let adapters = pollster::block_on(wgpu::Instance::new(options).enumerate_adapters(backends));
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    let wanted = env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let matching =
        adapters.into_iter().filter(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
    matching.min_by_key(rank).ok_or_else(|| {
        if names.is_empty() {
            return gpu_error(format!("no graphics adapter was found; {DRIVER_ADVICE}"));
        }
        let names = listed(names.iter().map(String::as_str));
        gpu_error(format!("WGPU_ADAPTER_NAME is {}, but the adapters are {names}", quoted(&wanted)))
    })
}

/// The least is the best: hardware before software, then any API before OpenGL, then discrete before integrated.
fn rank(adapter: &wgpu::Adapter) -> [bool; 4] {
    let info = adapter.get_info();
    [
        info.device_type == DeviceType::Cpu,
        info.backend == wgpu::Backend::Gl,
        info.device_type != DeviceType::DiscreteGpu,
        info.device_type != DeviceType::IntegratedGpu,
    ]
}

impl Gpu {
    /// Opens the adapter at the first call. If that fails, every call gives the same error.
    pub fn shared() -> Result<&'static Self> {
        static SHARED: OnceLock<Result<Gpu>> = OnceLock::new();
        SHARED.get_or_init(Self::open).as_ref().map_err(Error::clone)
    }

    fn open() -> Result<Self> {
        let adapter = find_adapter()?;
        let info = adapter.get_info();
        let limits = adapter.limits();
        let kind = if info.device_type == DeviceType::Cpu { "the software adapter" } else { "the GPU" };
        let name = format!("{kind} {} through {:?}", info.name, info.backend);
        let options = wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&options))
            .map_err(|cause| gpu_error(format!("{name} cannot be used: {cause}")))?;

        let failures = Arc::<Failures>::default();
        let [for_loss, for_errors] = [&failures; 2].map(Arc::clone);
        device.set_device_lost_callback(move |_, message| for_loss.record_loss(&message));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            for_errors.record_error(error.to_string())
        }));
        let gpu = Self { pipelines: Pipelines::new(&device), device, queue, limits, name, failures };
        gpu.check()?;
        Ok(gpu)
    }

    /// Fails if the device is lost, or with the first error that wgpu has reported since the last check.
    pub fn check(&self) -> Result<()> {
        self.failures.check().map_err(|cause| self.failure(cause))
    }

    /// Waits until the adapter has finished a submission.
    pub fn wait_for(&self, submission: &wgpu::SubmissionIndex) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: Some(submission.clone()), timeout: None };
        let polled =
            self.failures.catch_loss(|| self.device.poll(wait)).map_err(|cause| self.failure(cause))?;
        polled.map(drop).map_err(|cause| self.failure(cause))
    }

    /// An error that names this adapter.
    pub fn failure(&self, cause: impl Display) -> Error {
        gpu_error(format!("{} failed: {cause}", self.name))
    }

    /// Fails if the adapter cannot make a texture of this size. `what` names the texture in the error.
    pub fn check_texture_size(&self, what: &str, width: u32, height: u32) -> Result<()> {
        let limit = self.limits.max_texture_dimension_2d;
        check_limit(what, width.max(height).into(), "pixels a side", limit.into(), &self.name)
    }

    /// A texture with one level. Its size must have passed [`Self::check_texture_size`].
    pub fn create_texture(
        &self,
        width: u32,
        height: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// A buffer that can be copied to. Fails if it is too large for the adapter; `what` names it in the error.
    pub fn create_buffer(&self, what: &str, bytes: usize, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        check_limit(what, bytes as u64, "bytes in one buffer", self.limits.max_buffer_size, &self.name)?;
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let options = wgpu::BufferDescriptor {
            label: Some(what),
            size: bytes as u64,
            usage,
            mapped_at_creation: false,
        };
        Ok(self.device.create_buffer(&options))
    }

    /// Fills a texture from tightly packed rows, a slab at a time, since each passes through a buffer.
    pub fn write_texture(&self, texture: &wgpu::Texture, bytes: &[u8]) {
        const SLAB_BYTES: usize = 64 << 20;
        let row_bytes = bytes.len() / texture.height() as usize;
        let slab_rows = (SLAB_BYTES / row_bytes).max(1);
        for (y, slab) in (0..).step_by(slab_rows).zip(bytes.chunks(slab_rows * row_bytes)) {
            let to = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
                ..texture.as_image_copy()
            };
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes as u32), ..Default::default() };
            self.queue.write_texture(
                to,
                slab,
                layout,
                wgpu::Extent3d { height: (slab.len() / row_bytes) as u32, ..texture.size() },
            );
        }
    }
}

fn check_limit(what: &str, needed: u64, unit: &str, limit: u64, adapter: &str) -> Result<()> {
    if needed > limit {
        return Err(gpu_error(format!(
            "{what} needs {needed} {unit}, and the limit of {adapter} is {limit}"
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_that_is_passed_is_named() {
        assert!(check_limit("a texture", 8192, "pixels a side", 8192, "the GPU X").is_ok());
        let message =
            check_limit("a texture", 9000, "pixels a side", 8192, "the GPU X").unwrap_err().to_string();
        assert!(message.starts_with(
            "a texture needs 9000 pixels a side, and the limit of the GPU X is 8192\n`--backend cpu`"
        ));
    }
}
