use std::io::Write;

use glam::UVec2;
use image::RgbaImage;
use muxide::api::{Muxer, MuxerBuilder, VideoCodec};
use openh264::OpenH264API;
use openh264::encoder::{
    Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, MatrixCoefficients, RateControlMode,
    VuiConfig,
};
use openh264::formats::{RgbaSliceU8, YUVBuffer};

use super::RecordError;

/// H.264 at constant quality. Only the compressed frames are kept until the end.
pub(super) struct Mp4<W: Write> {
    encoder: Encoder,
    muxer: Muxer<W>,
    planes: YUVBuffer,
    fps: f64,
    frames_written: u32,
}

impl<W: Write> Mp4<W> {
    /// Both sides of `size` are even.
    pub fn new(writer: W, size: UVec2, fps: f64) -> Result<Self, RecordError> {
        let config = EncoderConfig::new()
            .skip_frames(false)
            .rate_control_mode(RateControlMode::Off)
            .max_frame_rate(FrameRate::from_hz(fps as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(fps.ceil() as u32))
            // The crate converts from RGB with the BT.601 matrix.
            .vui(VuiConfig::bt709().matrix_coefficients(MatrixCoefficients::Smpte170M));
        Ok(Self {
            encoder: Encoder::with_api_config(OpenH264API::from_source(), config)
                .map_err(RecordError::encoding)?,
            muxer: MuxerBuilder::new(writer)
                .video(VideoCodec::H264, size.x, size.y, fps)
                .build()
                .map_err(RecordError::encoding)?,
            planes: YUVBuffer::new(size.x as usize, size.y as usize),
            fps,
            frames_written: 0,
        })
    }

    pub fn push(&mut self, picture: &RgbaImage) -> Result<(), RecordError> {
        self.planes
            .read_rgba8(RgbaSliceU8::new(picture, (picture.width() as usize, picture.height() as usize)));
        let encoded = self.encoder.encode(&self.planes).map_err(RecordError::encoding)?;
        let (seconds, is_key) =
            (f64::from(self.frames_written) / self.fps, encoded.frame_type() == FrameType::IDR);
        self.frames_written += 1;
        self.muxer.write_video(seconds, &encoded.to_vec(), is_key).map_err(RecordError::encoding)
    }

    pub fn finish(mut self) -> Result<(), RecordError> {
        self.muxer.finish_in_place().map_err(RecordError::encoding)?;
        Ok(self.muxer.into_writer().flush()?)
    }
}
