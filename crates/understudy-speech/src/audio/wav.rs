//! WAV files.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hound::{SampleFormat, WavReader, WavSpec};

use super::mono::Downmix;
use super::{RATE, resample};

const LONGEST_SECONDS: u64 = 300;
const MOST_MEBIBYTES: u64 = 64;

/// Any rate, channels and sample format, as mono at [`RATE`].
pub fn read_wav(path: &Path) -> Result<Vec<f32>> {
    let unopened = || format!("cannot open {}; check the path", path.display());
    let file = std::fs::metadata(path).with_context(unopened)?;
    // Opening a pipe or a device could wait for ever.
    ensure!(file.is_file(), "{} is not a file; give the path of a WAV file", path.display());
    decode(std::io::BufReader::new(std::fs::File::open(path).with_context(unopened)?), file.len())
        .with_context(|| format!("cannot use {}; save one turn of speech as an uncompressed WAV file", path.display()))
}

/// Whatever is too large or too odd is refused by its size and its header.
fn decode(bytes: impl Read, size: u64) -> Result<Vec<f32>> {
    ensure!(size <= MOST_MEBIBYTES << 20, "it is larger than {MOST_MEBIBYTES} MiB");
    let reader = WavReader::new(bytes)?;
    let WavSpec { channels, sample_rate, bits_per_sample, sample_format } = reader.spec();
    ensure!((4_000..=384_000).contains(&sample_rate), "it has {sample_rate} samples a second");
    ensure!((1..=32).contains(&channels), "it has {channels} channels");
    ensure!([8, 16, 24, 32].contains(&bits_per_sample), "it has {bits_per_sample} bits in a sample");
    let frames = u64::from(reader.duration()).min(size / u64::from(channels * bits_per_sample / 8));
    ensure!(frames <= LONGEST_SECONDS * u64::from(sample_rate), "it is longer than {LONGEST_SECONDS} seconds");
    let full_scale = 2_f32.powi(i32::from(bits_per_sample) - 1);
    let samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match sample_format {
        SampleFormat::Float => Box::new(reader.into_samples()),
        SampleFormat::Int => Box::new(reader.into_samples::<i32>().map(|sample| Ok(sample? as f32 / full_scale))),
    };
    let mut interleaved = Vec::new();
    for sample in samples {
        match sample {
            Ok(sample) => interleaved.push(sample),
            // A recorder that is interrupted leaves a header that promises more than there is.
            Err(hound::Error::IoError(_)) if !interleaved.is_empty() => break,
            Err(error) => return Err(error.into()),
        }
    }
    Ok(resample(&Downmix::new(channels).mono(&interleaved), sample_rate, RATE))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use hound::WavWriter;
    use proptest::prelude::*;

    use super::*;

    /// A tenth of a second at half of full scale.
    fn wav(channels: u16, sample_rate: u32, bits_per_sample: u16, sample_format: SampleFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        let spec = WavSpec { channels, sample_rate, bits_per_sample, sample_format };
        let mut writer = WavWriter::new(&mut bytes, spec).unwrap();
        for _ in 0..sample_rate / 10 * u32::from(channels) {
            match sample_format {
                SampleFormat::Float => writer.write_sample(0.5_f32).unwrap(),
                SampleFormat::Int => writer.write_sample(1_i32 << (bits_per_sample - 2)).unwrap(),
            }
        }
        writer.finalize().unwrap();
        bytes.into_inner()
    }

    fn decoded(bytes: &[u8]) -> Result<Vec<f32>> {
        decode(bytes, bytes.len() as u64)
    }

    #[test]
    fn a_huge_long_or_endless_file_is_refused_before_a_sample_is_read() {
        let mut header = wav(1, RATE, 16, SampleFormat::Int)[..44].to_vec();
        header[40..].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
        for (size, cause) in [(4_000_000_044, "larger than 64 MiB"), (20_000_000, "longer than 300 seconds")] {
            assert!(decode(&header[..], size).unwrap_err().to_string().contains(cause));
        }
        assert!(read_wav(Path::new("/dev/zero")).unwrap_err().to_string().contains("is not a file"));
    }

    #[test]
    fn every_usual_format_reads_the_same() {
        use SampleFormat::{Float, Int};
        for bytes in [wav(1, 8_000, 8, Int), wav(2, 44_100, 16, Int), wav(6, 48_000, 24, Int), wav(1, RATE, 32, Float)]
        {
            let samples = decoded(&bytes).unwrap();
            assert_eq!(samples.len(), 1600);
            assert!((samples[800] - 0.5).abs() < 0.01);
        }
    }

    #[test]
    fn a_recording_that_was_cut_short_gives_what_it_has() {
        let bytes = wav(1, RATE, 16, SampleFormat::Int);
        assert_eq!(decoded(&bytes[..bytes.len() - 200]).unwrap().len(), 1500);
    }

    #[test]
    fn a_file_of_another_kind_is_named() {
        assert!(read_wav(Path::new("Cargo.toml")).unwrap_err().to_string().contains("Cargo.toml; save"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_header_gives_an_error_or_sound_samples(place in 0..44_usize, byte: u8) {
            let mut bytes = wav(2, RATE, 16, SampleFormat::Int);
            bytes[place] = byte;
            prop_assert!(decoded(&bytes).unwrap_or_default().iter().all(|sample| sample.is_finite()));
        }
    }
}
