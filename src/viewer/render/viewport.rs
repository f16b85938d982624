use glam::UVec2;
use wgpu::TextureUsages as Usage;

use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT, Gpu, RenderError};
use super::pipeline::Pass;

/// A texture to draw into: `Rgba8Unorm`, holding gamma-encoded colour.
pub struct Viewport {
    gpu: Gpu,
    color: wgpu::TextureView,
    working: Option<Working>,
}

/// The textures that are needed only while drawing.
#[derive(Clone)]
pub(super) struct Working {
    pub depth: wgpu::TextureView,
    /// The samples of each pixel or, with only one, a copy for the edge filter to read.
    pub color: wgpu::TextureView,
}

impl Viewport {
    /// `size` is in pixels, and is brought within what the device can draw.
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let size = size.clamp(UVec2::ONE, UVec2::splat(gpu.largest_side()));
        let usage = Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        Self { gpu: gpu.clone(), color: gpu.texture(size, COLOR_FORMAT, 1, usage), working: None }
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.color.texture().width(), self.color.texture().height())
    }

    /// The picture, for egui or another pass to show.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.color
    }

    /// Copies `other`, which must fit, with its top left corner at `origin`.
    pub(crate) fn paste(&self, other: &Self, origin: UVec2) {
        let (source, origin) = (other.color.texture(), wgpu::Origin3d { x: origin.x, y: origin.y, z: 0 });
        let target = wgpu::TexelCopyTextureInfo { origin, ..self.color.texture().as_image_copy() };
        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        commands.copy_texture_to_texture(source.as_image_copy(), target, source.size());
        self.gpu.queue.submit([commands.finish()]);
    }

    /// A pass that keeps the picture, for another renderer to add to.
    pub(crate) fn paint_over(&self, commands: &mut wgpu::CommandEncoder) -> wgpu::RenderPass<'static> {
        Pass { color: Some((&self.color, wgpu::LoadOp::Load)), ..Pass::default() }
            .begin(commands)
            .forget_lifetime()
    }

    /// Waits for the picture and copies it from the GPU.
    pub fn read(&self) -> Result<image::RgbaImage, RenderError> {
        let (size, device) = (self.size(), &self.gpu.device);
        let row_bytes = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut commands = device.create_command_encoder(&Default::default());
        let (texture, target) = (self.color.texture(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout });
        commands.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        self.gpu.queue.submit([commands.finish()]);

        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(read_back_error)?;
        // Another thread that polls the same device may be the one to run the callback.
        mapped.recv().map_err(read_back_error)?.map_err(read_back_error)?;
        let rows = buffer.get_mapped_range(..).map_err(read_back_error)?;
        let mut picture = image::RgbaImage::new(size.x, size.y);
        for (target, row) in picture.chunks_mut(size.x as usize * 4).zip(rows.chunks(row_bytes as usize)) {
            target.copy_from_slice(&row[..target.len()]);
        }
        Ok(picture)
    }

    pub(super) fn working(&mut self, samples: u32) -> Working {
        let (gpu, size) = (&self.gpu, self.size());
        self.working.take_if(|working| working.depth.texture().sample_count() != samples);
        let usage =
            if samples > 1 { Usage::RENDER_ATTACHMENT } else { Usage::TEXTURE_BINDING | Usage::COPY_DST };
        let working = self.working.get_or_insert_with(|| Working {
            depth: gpu.texture(size, DEPTH_FORMAT, samples, Usage::RENDER_ATTACHMENT),
            color: gpu.texture(size, COLOR_FORMAT, samples, usage),
        });
        working.clone()
    }
}

fn read_back_error(error: impl ToString) -> RenderError {
    RenderError::ReadBack(error.to_string())
}
