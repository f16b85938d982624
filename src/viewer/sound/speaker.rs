//! The sound device. It calls miniaudio directly, since that library's safe wrapper does not compile for MinGW.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use maudio_sys::ffi;

use super::voice::{Mixer, SAMPLES_PER_SECOND};

const CHANNELS: u32 = 2;
/// Left to itself, miniaudio would fall back on a device that plays nothing.
const BACKENDS: [ffi::ma_backend; 4] = [
    ffi::ma_backend_ma_backend_wasapi,
    ffi::ma_backend_ma_backend_coreaudio,
    ffi::ma_backend_ma_backend_pulseaudio,
    ffi::ma_backend_ma_backend_alsa,
];

/// What the device's thread has to itself.
struct Source {
    steps: Receiver<usize>,
    mixer: Mixer,
}

/// Plays until it is dropped. It owns both pointers, which another thread uses meanwhile.
pub(super) struct Speaker {
    device: *mut ffi::ma_device,
    source: *mut Source,
    is_open: bool,
    steps: SyncSender<usize>,
}

impl Speaker {
    /// `None` where there is no sound device.
    pub fn open() -> Option<Self> {
        let (steps, heard) = sync_channel(16);
        let mut speaker = Self {
            device: Box::into_raw(Box::new(MaybeUninit::<ffi::ma_device>::zeroed())).cast(),
            source: Box::into_raw(Box::new(Source { steps: heard, mixer: Mixer::default() })),
            is_open: false,
            steps,
        };
        // SAFETY: the device and the source stay where they are until `drop` has closed the device.
        unsafe {
            let mut config = ffi::ma_device_config_init(ffi::ma_device_type_ma_device_type_playback);
            (config.playback.format, config.playback.channels) = (ffi::ma_format_ma_format_f32, CHANNELS);
            config.sampleRate = SAMPLES_PER_SECOND as u32;
            config.dataCallback = Some(fill);
            config.pUserData = speaker.source.cast();
            let (backends, count) = (BACKENDS.as_ptr(), BACKENDS.len() as u32);
            speaker.is_open =
                ffi::ma_device_init_ex(backends, count, std::ptr::null(), &config, speaker.device)
                    == ffi::ma_result_MA_SUCCESS;
            (speaker.is_open && ffi::ma_device_start(speaker.device) == ffi::ma_result_MA_SUCCESS)
                .then_some(speaker)
        }
    }

    pub fn step(&self, leg: usize) {
        // A device that has stalled drops the step.
        _ = self.steps.try_send(leg);
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        // SAFETY: closing the device ends its thread, and both pointers came from boxes.
        unsafe {
            if self.is_open {
                ffi::ma_device_uninit(self.device);
            }
            drop(Box::from_raw(self.device.cast::<MaybeUninit<ffi::ma_device>>()));
            drop(Box::from_raw(self.source));
        }
    }
}

unsafe extern "C" fn fill(device: *mut ffi::ma_device, output: *mut c_void, _: *const c_void, frames: u32) {
    // SAFETY: one thread at a time calls this, with room for `frames` in the format that `open` asked for.
    let (Source { steps, mixer }, samples) = unsafe {
        let samples = std::slice::from_raw_parts_mut(output.cast::<f32>(), (frames * CHANNELS) as usize);
        (&mut *(*device).pUserData.cast::<Source>(), samples)
    };
    steps.try_iter().for_each(|leg| mixer.step(leg));
    mixer.fill(samples);
}
