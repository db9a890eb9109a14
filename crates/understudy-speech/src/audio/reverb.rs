//! Takes a room's late echo out of a clip, by weighted prediction error (Nakatani et al., 2010).
//!
//! At each frequency, the echo is whatever can be predicted from the sound of a moment before. One linear filter is
//! fitted to the whole clip and its prediction is subtracted, which leaves none of the holes that a noise gate does.

use std::f32::consts::PI;

use anyhow::Result;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex32 as Complex;

const WINDOW: usize = 1024;
const HOP: usize = WINDOW / 4;
/// The filter skips this many hops, which hold the voice itself, and then spans `TAPS` more, or a fifth of a second.
const DELAY: usize = 2;
const TAPS: usize = 12;
/// Up to 3.5 kHz. Higher echoes die quickly by themselves.
const BINS: usize = WINDOW * 7 / 32;
/// Quiet moments weigh most in the fit, down to this share of the mean power.
const QUIETEST: f32 = 0.1;
/// Keeps the fit solvable where a frequency is silent.
const STIFFNESS: f32 = 1e-2;
/// In fewer hops than this, the filter would fit the voice and not the room.
const LEAST_HOPS: usize = 8 * TAPS;
/// Where a loud sound falls to this share of its power within so many hops, there is no room to take out. That is 35 dB
/// in 64 ms, and a small furnished room needs three times as long.
const DRY_FALL: f32 = 3e-4;
const DRY_HOPS: usize = 4;
const LOUD_SHARE: f32 = 0.03;

pub fn without_reverb(clip: &[f32]) -> Result<Vec<f32>> {
    if clip.len() < LEAST_HOPS * HOP || is_dry(clip) {
        return Ok(clip.to_vec());
    }
    let mut planner = RealFftPlanner::new();
    let (forward, inverse) = (planner.plan_fft_forward(WINDOW), planner.plan_fft_inverse(WINDOW));
    let hann: Vec<f32> = (0..WINDOW).map(|at| (PI * at as f32 / WINDOW as f32).sin().powi(2)).collect();
    let padded = [&[0.0; WINDOW], clip, &[0.0; 2 * WINDOW]].concat();
    let mut spectra = Vec::new();
    for frame in padded.windows(WINDOW).step_by(HOP) {
        let mut windowed: Vec<f32> = frame.iter().zip(&hann).map(|(sample, weight)| sample * weight).collect();
        let mut spectrum = forward.make_output_vec();
        forward.process(&mut windowed, &mut spectrum)?;
        spectra.push(spectrum);
    }
    for bin in 1..BINS {
        let track: Vec<Complex> = spectra.iter().map(|spectrum| spectrum[bin]).collect();
        spectra.iter_mut().zip(echo_in(&track)).for_each(|(spectrum, echo)| spectrum[bin] -= echo);
    }
    // The squares of overlapping Hann windows add up to 1.5.
    let scale = 1.0 / (1.5 * WINDOW as f32);
    let (mut dry, mut frame) = (vec![0.0; padded.len()], inverse.make_output_vec());
    for (index, spectrum) in spectra.iter_mut().enumerate() {
        inverse.process(spectrum, &mut frame)?;
        for ((sum, sample), weight) in dry[index * HOP..].iter_mut().zip(&frame).zip(&hann) {
            *sum += sample * weight * scale;
        }
    }
    Ok(dry[WINDOW..WINDOW + clip.len()].to_vec())
}

fn is_dry(clip: &[f32]) -> bool {
    let powers: Vec<f32> = clip.chunks_exact(HOP).map(|hop| dot(hop, hop)).collect();
    let loud = LOUD_SHARE * powers.iter().copied().fold(0.0, f32::max);
    powers.windows(DRY_HOPS + 1).any(|run| run[0] > loud && run[DRY_HOPS] < run[0] * DRY_FALL)
}

/// The part of one frequency's sound that its past predicts, by weighted least squares.
fn echo_in(track: &[Complex]) -> Vec<Complex> {
    let floor = QUIETEST * track.iter().map(Complex::norm_sqr).sum::<f32>() / track.len() as f32 + 1e-12;
    let weights: Vec<f32> = track.iter().map(|value| 1.0 / value.norm_sqr().max(floor)).collect();
    let history = [&[Complex::ZERO; DELAY + TAPS], track].concat();
    let parts: Vec<f32> = history.iter().flat_map(|value| [value.re, value.im]).collect();
    let delayed = |hops: usize| &parts[2 * (DELAY + TAPS - hops)..][..2 * track.len()];

    // The normal equations, each with its right-hand side in the last column.
    let mut equations = [[Complex::ZERO; TAPS + 1]; TAPS];
    for (row, equation) in equations.iter_mut().enumerate() {
        // A sum of `conj(a) * b` is two real dot products: with `a`, and with `a` turned by a quarter.
        let weighted = history[TAPS - row..].iter().zip(&weights).map(|(value, weight)| value * weight);
        let (plain, turned): (Vec<_>, Vec<_>) = weighted.map(|it| ([it.re, it.im], [-it.im, it.re])).unzip();
        let with = |other| Complex::new(dot(plain.as_flattened(), other), dot(turned.as_flattened(), other));
        for (column, value) in equation.iter_mut().enumerate().skip(row) {
            *value = with(delayed(if column < TAPS { DELAY + column } else { 0 }));
        }
        equation[row] += STIFFNESS;
    }

    let mut echo = vec![Complex::ZERO; track.len()];
    for (tap, gain) in solve(equations).into_iter().enumerate() {
        echo[DELAY + tap..].iter_mut().zip(track).for_each(|(sum, earlier)| *sum += gain * earlier);
    }
    echo
}

/// Summed in lanes, which the processor adds several at a time. What fills no lane is the padding's silence.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}

/// Gaussian elimination. The matrix is Hermitian and positive definite, so its upper half is enough, with no pivoting.
fn solve(mut equations: [[Complex; TAPS + 1]; TAPS]) -> [Complex; TAPS] {
    for pivot in 0..TAPS {
        let known = equations[pivot];
        for row in pivot + 1..TAPS {
            let factor = known[row].conj() / known[pivot].re;
            equations[row].iter_mut().zip(known).skip(row).for_each(|(value, known)| *value -= factor * known);
        }
    }
    let mut gains = [Complex::ZERO; TAPS];
    for (row, equation) in equations.iter().enumerate().rev() {
        let known: Complex = equation.iter().zip(gains).skip(row + 1).map(|(factor, gain)| factor * gain).sum();
        gains[row] = (equation[TAPS] - known) / equation[row].re;
    }
    gains
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three seconds of low rumble, in bursts as long as syllables.
    fn bursts() -> Vec<f32> {
        let (mut dice, mut last) = (fastrand::Rng::with_seed(0), 0.0);
        let mut sample = |at: usize| {
            last = 0.9 * last + dice.f32() - 0.5;
            if at % 8000 < 2000 { last } else { 0.0 }
        };
        (0..48_000).map(&mut sample).collect()
    }

    fn distance(one: &[f32], other: &[f32]) -> f32 {
        one.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum()
    }

    #[test]
    fn most_of_an_echo_goes_and_a_dry_sound_stays() {
        let dry = bursts();
        let mut wet = dry.clone();
        (1500..wet.len()).for_each(|at| wet[at] += 0.6 * wet[at - 1500]);
        let echo = distance(&wet, &dry);
        assert!(distance(&without_reverb(&wet).unwrap(), &dry) < echo / 3.0);
        assert_eq!(without_reverb(&dry).unwrap(), dry);
    }

    #[test]
    fn silence_of_any_length_stays_silence() {
        for length in [0, 1, LEAST_HOPS * HOP, 40_001] {
            assert_eq!(without_reverb(&vec![0.0; length]).unwrap(), vec![0.0; length]);
        }
    }
}
