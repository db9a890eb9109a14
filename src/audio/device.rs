//! What microphones and loudspeakers have in common: finding one by name, and noticing that it is gone.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{BufferSize, Device, ErrorKind, StreamConfig, SupportedBufferSize, SupportedStreamConfig};

/// The name that asks for no device at all.
pub const NO_DEVICE: &str = "none";
/// How long to leave a missing device before looking again.
pub const RETRY_AFTER: Duration = Duration::from_secs(1);
pub(super) const OPENING_TIME: Option<Duration> = Some(Duration::from_secs(5));
/// A device that moves no samples for this long is gone, though it may never say so.
const LONGEST_STALL: Duration = Duration::from_secs(4);

/// The state of a microphone or a loudspeaker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Health {
    /// None was asked for.
    Off,
    /// With the device's name.
    Working(String),
    /// With the reason.
    Missing(String),
}

impl fmt::Display for Health {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => out.write_str("off"),
            Self::Working(device) => write!(out, "using {device}"),
            Self::Missing(reason) => out.write_str(reason),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    In,
    Out,
}

/// The default device, or the one with this id or name, or else the first whose name has these words in it.
pub(super) fn find(name: &str, direction: Direction) -> Result<(Device, SupportedStreamConfig)> {
    quieten_alsa();
    let host = cpal::default_host();
    let usable = |device: Device| {
        let config = match direction {
            Direction::In => device.default_input_config(),
            Direction::Out => device.default_output_config(),
        };
        Some((device, config.ok()?))
    };
    let (kind, default) = match direction {
        Direction::In => ("microphone", host.default_input_device()),
        Direction::Out => ("speaker", host.default_output_device()),
    };
    if name == "default" {
        return default.and_then(usable).ok_or_else(|| anyhow::anyhow!("no {kind} was found; plug one in"));
    }
    let mut devices: Vec<_> = host.devices().into_iter().flatten().filter_map(usable).collect();
    let id = |device: &Device| device.id().map(|id| id.id().to_owned()).unwrap_or_default();
    let is_like = |device: &Device| format!("{} {device}", id(device)).to_lowercase().contains(&name.to_lowercase());
    let exact = devices.iter().position(|(device, _)| id(device) == name || device.to_string() == name);
    match exact.or_else(|| devices.iter().position(|(device, _)| is_like(device))) {
        Some(index) => Ok(devices.swap_remove(index)),
        None => {
            let known: String = devices.iter().map(|(device, _)| format!("\"{}\", ", id(device))).collect();
            bail!("there is no {kind} \"{name}\"; plug it in, or use one of {known}\"default\", \"{NO_DEVICE}\"")
        }
    }
}

/// Asks for a buffer of 32 ms: left to itself, a sound server delivers two seconds at a time.
pub(super) fn stream_config(supported: &SupportedStreamConfig) -> StreamConfig {
    let frames = supported.sample_rate() * 32 / 1000;
    let frames = match *supported.buffer_size() {
        SupportedBufferSize::Range { min, max } => frames.min(max).max(min),
        SupportedBufferSize::Unknown => frames,
    };
    StreamConfig { buffer_size: BufferSize::Fixed(frames), ..supported.config() }
}

/// Calls a function that is generic over the type of a sample, with the type that a device uses.
macro_rules! with_sample_type {
    ($format:expr, $function:ident $arguments:tt) => {
        match $format {
            cpal::SampleFormat::U8 => $function::<u8> $arguments,
            cpal::SampleFormat::I16 => $function::<i16> $arguments,
            cpal::SampleFormat::I24 => $function::<cpal::I24> $arguments,
            cpal::SampleFormat::I32 => $function::<i32> $arguments,
            _ => $function::<f32> $arguments,
        }
    };
}
pub(super) use with_sample_type;

/// What a stream's callbacks tell the thread that owns it.
#[derive(Default)]
pub(super) struct Signs {
    pub callbacks: AtomicUsize,
    pub overran: AtomicBool,
    failure: OnceLock<cpal::Error>,
}

pub(super) struct Watchdog {
    pub signs: Arc<Signs>,
    last_sign: Instant,
}

impl Watchdog {
    pub fn new() -> Self {
        Self { signs: Arc::default(), last_sign: Instant::now() }
    }

    pub fn error_callback(&self) -> impl FnMut(cpal::Error) + Send + use<> {
        let signs = Arc::clone(&self.signs);
        move |error| match error.kind() {
            ErrorKind::Xrun => signs.overran.store(true, Relaxed),
            ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
            _ => {
                // ALSA reports a lost device again at once, without end, until the stream is dropped.
                if signs.failure.set(error).is_err() {
                    std::thread::sleep(Duration::from_millis(20));
                }
            }
        }
    }

    pub fn check(&mut self, device: &str) -> Result<()> {
        if self.signs.overran.swap(false, Relaxed) {
            tracing::debug!("{device} dropped some sound");
        }
        if self.signs.callbacks.swap(0, Relaxed) > 0 {
            self.last_sign = Instant::now();
        }
        match self.signs.failure.get() {
            Some(error) => bail!("{device} stopped working ({error}); check its cable"),
            None if self.last_sign.elapsed() > LONGEST_STALL => bail!("{device} stopped working; check its cable"),
            None => Ok(()),
        }
    }
}

/// ALSA prints several lines to standard error for each device that it fails to open.
#[expect(unsafe_code)]
fn quieten_alsa() {
    use std::ffi::{c_char, c_int, c_void};
    type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
    unsafe extern "C" {
        fn snd_lib_error_set_local(handler: Handler) -> *mut c_void;
    }
    extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {}
    // SAFETY: the handler has ALSA's `snd_local_error_handler_t` signature, reads nothing, and is set for this thread.
    unsafe { snd_lib_error_set_local(ignore) };
}
