//! Finds an adapter, once for the process, and puts its failures and limits into words.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::pipelines::Pipelines;
use crate::base::diagnostic::{listed, quoted};
use crate::base::error::{Error, Result};
use crate::render::DRIVER_ADVICE;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub pipelines: Pipelines,
    pub limits: wgpu::Limits,
    pub name: String,
    /// wgpu reports errors to a callback, and would otherwise panic.
    failure: Arc<Mutex<Option<String>>>,
}

fn refusal(cause: impl std::fmt::Display) -> Error {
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
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let fitting =
        adapters.into_iter().filter(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
    let rank = |adapter: &wgpu::Adapter| {
        use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
        let info = adapter.get_info();
        (
            info.device_type == Cpu,
            info.backend == wgpu::Backend::Gl,
            info.device_type != DiscreteGpu,
            info.device_type != IntegratedGpu,
        )
    };
    fitting.min_by_key(rank).ok_or_else(|| match names[..] {
        [] => refusal(format!("no graphics adapter was found; {DRIVER_ADVICE}")),
        _ => refusal(format!(
            "WGPU_ADAPTER_NAME is {}, but the adapters are {}",
            quoted(&wanted),
            listed(names.iter().map(String::as_str))
        )),
    })
}

impl Gpu {
    pub fn shared() -> Result<&'static Self> {
        static SHARED: OnceLock<Result<Gpu>> = OnceLock::new();
        SHARED.get_or_init(Self::open).as_ref().map_err(Error::clone)
    }

    fn open() -> Result<Self> {
        let adapter = find_adapter()?;
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let kind = if info.device_type == wgpu::DeviceType::Cpu { "the software adapter" } else { "the GPU" };
        let name = format!("{kind} {} through {:?}", info.name, info.backend);
        let options = wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&options))
            .map_err(|cause| refusal(format!("{name} cannot be used: {cause}")))?;

        let failure = Arc::new(Mutex::new(None));
        let record = {
            let failure = Arc::clone(&failure);
            move |message: String| {
                _ = failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(message)
            }
        };
        let on_loss = record.clone();
        device.set_device_lost_callback(move |_, message| on_loss(format!("it was lost: {message}")));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| record(error.to_string())));
        let gpu = Self { pipelines: Pipelines::new(&device), device, queue, limits, name, failure };
        gpu.check()?;
        Ok(gpu)
    }

    /// The first error since the last check.
    pub fn check(&self) -> Result<()> {
        let failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        failure.map_or(Ok(()), |cause| Err(self.failed(cause)))
    }

    pub fn failed(&self, cause: impl std::fmt::Display) -> Error {
        refusal(format!("{} failed: {cause}", self.name))
    }

    pub fn allow_sides(&self, what: &str, width: u32, height: u32) -> Result<()> {
        allow(
            what,
            width.max(height).into(),
            "pixels a side",
            self.limits.max_texture_dimension_2d.into(),
            &self.name,
        )
    }

    fn allow_bytes(&self, what: &str, bytes: usize) -> Result<()> {
        allow(what, bytes as u64, "bytes in one buffer", self.limits.max_buffer_size, &self.name)
    }

    /// A texture with one level. Its sides must be within the limit.
    pub fn texture(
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

    pub fn buffer(&self, what: &str, bytes: usize, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        self.allow_bytes(what, bytes)?;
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
    pub fn fill(&self, texture: &wgpu::Texture, bytes: &[u8]) {
        const SLAB_BYTES: usize = 64 << 20;
        let row = bytes.len() / texture.height() as usize;
        let slab_rows = (SLAB_BYTES / row).max(1);
        for (y, slab) in (0..).step_by(slab_rows).zip(bytes.chunks(slab_rows * row)) {
            let to = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
                ..texture.as_image_copy()
            };
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row as u32), ..Default::default() };
            self.queue.write_texture(
                to,
                slab,
                layout,
                wgpu::Extent3d { height: (slab.len() / row) as u32, ..texture.size() },
            );
        }
    }
}

fn allow(what: &str, needed: u64, unit: &str, limit: u64, adapter: &str) -> Result<()> {
    if needed > limit {
        return Err(refusal(format!("{what} needs {needed} {unit}, and the limit of {adapter} is {limit}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_that_is_passed_is_named() {
        assert!(allow("a texture", 8192, "pixels a side", 8192, "the GPU X").is_ok());
        let said = allow("a texture", 9000, "pixels a side", 8192, "the GPU X").unwrap_err().to_string();
        assert!(said.starts_with(
            "a texture needs 9000 pixels a side, and the limit of the GPU X is 8192\n`--backend cpu`"
        ));
    }
}
