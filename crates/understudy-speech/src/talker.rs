//! Tells the guest from other voices by level and timing: the guest is whoever is loudest at the microphone.
//!
//! Speech is split into phrases at its gaps. Phrases about as loud as the loudest are the guest's. Softer ones beside
//! them may be a neighbour's or the guest's own afterthought, so they are marked for the recognizer to settle.

use std::ops::Range;

use super::frames;

// Levels, in decibels.
/// A voice's level is that of its loud syllables, and not of its one loudest: this many frames are louder.
const LOUDER_FRAMES: usize = 8;
pub(super) const LOUD_RANGE: f32 = 10.0;
/// A voiced frame counts when it is this far above the room, or less if the detector is certain of it.
const ABOVE_ROOM: f32 = 7.0;
const ABOVE_ROOM_IF_CERTAIN: f32 = 1.5;
/// The detector is seldom this certain of babble.
const CERTAIN_CHANCE: f32 = 0.95;
// All that follow are distances below the guest's level.
/// Whatever the room, a frame always counts above the first of these, and never under the second.
const ALWAYS_COUNTS: f32 = 10.0;
const NEVER_COUNTS: f32 = 20.0;
/// A phrase within this is the guest's. A lone word, such as "please", may be softer.
const SAME_VOICE: f32 = 7.5;
const SAME_VOICE_IN_A_WORD: f32 = 10.0;
/// Beyond this it is somebody else's.
pub(super) const OTHER_VOICE: f32 = 13.0;
/// A guest comes within this soon after starting, and within the next until shortly before stopping.
const OPENING: f32 = 5.0;
const CLOSING: f32 = 9.0;

const LONGEST_SOFT_OPENING: usize = frames(480);
const LONGEST_SOFT_CLOSING: usize = frames(870);
const GAP_BETWEEN_PHRASES: usize = frames(260);
const LONGEST_WORD: usize = frames(610);
/// How far doubtful speech is followed, on either side of the guest's.
const LONGEST_DOUBT: usize = frames(2500);

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub level: f32,
    pub chance: f32,
    pub is_voiced: bool,
}

/// Where the guest spoke, in frames.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Talker {
    pub near: Range<usize>,
    /// The same with the softer speech on either side that may be theirs too.
    pub wide: Range<usize>,
    pub level: f32,
    pub peak: f32,
}

/// Phrases that lie further apart than `longest_gap` are not of one turn.
pub(super) fn find(all: &[Frame], room: f32, longest_gap: usize) -> Option<Talker> {
    let voiced: Vec<usize> = (0..all.len()).filter(|&at| all[at].is_voiced).collect();
    let loudest = *voiced.iter().max_by(|&&a, &&b| all[a].level.total_cmp(&all[b].level))?;
    let level = level_of(voiced.iter().map(|&at| all[at].level));
    let counts = |&at: &usize| {
        let above = if all[at].chance >= CERTAIN_CHANCE { ABOVE_ROOM_IF_CERTAIN } else { ABOVE_ROOM };
        all[at].level >= (room + above).clamp(level - NEVER_COUNTS, level - ALWAYS_COUNTS)
    };
    let spoken: Vec<usize> = voiced.into_iter().filter(counts).collect();
    let phrases: Vec<&[usize]> = spoken.chunk_by(|a, b| b - a <= GAP_BETWEEN_PHRASES).collect();
    let main = phrases.iter().position(|phrase| phrase.contains(&loudest))?;

    // The frames from the first to the last of the phrases that can be reached from the main one.
    let reach = |below: f32, below_in_a_word: f32| {
        let mut span = span_of(phrases[main]);
        for phrase in phrases[main + 1..].iter().chain(phrases[..main].iter().rev()) {
            let (other, least) = (span_of(phrase), if phrase.len() <= LONGEST_WORD { below_in_a_word } else { below });
            let gap = other.start.saturating_sub(span.end).max(span.start.saturating_sub(other.end));
            if gap < longest_gap && level_of(phrase.iter().map(|&at| all[at].level)) >= level - least {
                span = span.start.min(other.start)..span.end.max(other.end);
            }
        }
        span
    };
    let (own, wide) = (reach(SAME_VOICE, SAME_VOICE_IN_A_WORD), reach(OTHER_VOICE, OTHER_VOICE));

    // A neighbour who talks across either end leaves no gap, but makes a long soft stretch there.
    let loud = |below: f32| own.clone().filter(move |&at| all[at].is_voiced && all[at].level >= level - below);
    let (first, end) = (loud(OPENING).next()?, loud(CLOSING).next_back()? + 1);
    let near = if first - own.start > LONGEST_SOFT_OPENING { first } else { own.start }
        ..if own.end - end > LONGEST_SOFT_CLOSING { end } else { own.end };
    let wide = wide.start.max(near.start.saturating_sub(LONGEST_DOUBT))..wide.end.min(near.end + LONGEST_DOUBT);
    Some(Talker { near, wide, level, peak: all[loudest].level })
}

/// The level of the loudest voice among some frames' levels.
pub(super) fn level_of(levels: impl Iterator<Item = f32>) -> f32 {
    let mut levels: Vec<f32> = levels.collect();
    levels.sort_unstable_by(|a, b| b.total_cmp(a));
    let loud = levels.partition_point(|level| *level > levels[0] - LOUD_RANGE);
    levels.get(LOUDER_FRAMES.min(loud / 3)).copied().unwrap_or(f32::MIN)
}

fn span_of(phrase: &[usize]) -> Range<usize> {
    phrase[0]..phrase[phrase.len() - 1] + 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const ROOM: f32 = -70.0;

    /// Runs of frames, each with its level. Those above the room are voiced.
    fn find_in(runs: &[(usize, f32)], gain: f32) -> Option<Talker> {
        let frame = |level: f32| Frame { level: level + gain, chance: 0.9, is_voiced: level > ROOM };
        let all: Vec<Frame> = runs.iter().flat_map(|&(count, level)| vec![frame(level); count]).collect();
        find(&all, ROOM + gain, frames(700))
    }

    fn spans(runs: &[(usize, f32)]) -> [Range<usize>; 2] {
        find_in(runs, 0.0).map(|talker| [talker.near, talker.wide]).unwrap()
    }

    #[test]
    fn a_phrase_beside_the_loudest_is_the_guests_or_doubtful_or_left_out_by_its_level() {
        let beside = |level| spans(&[(40, -20.0), (10, ROOM), (40, level)]);
        assert_eq!([-25.0, -31.0, -36.0].map(beside), [[0..90, 0..90], [0..40, 0..90], [0..40, 0..40]]);
    }

    #[test]
    fn a_soft_voice_that_runs_into_the_guests_is_doubtful_unless_it_is_brief() {
        assert_eq!(spans(&[(40, -31.0), (40, -20.0)]), [40..80, 0..80]);
        assert_eq!(spans(&[(10, -31.0), (40, -20.0)]), [0..50, 0..50]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_voice_is_found_within_its_doubtful_span_whatever_the_gain(
            runs in prop::collection::vec((1..40_usize, (-90..-10_i8).prop_map(f32::from)), 0..12),
        ) {
            let [found, louder] = [0.0, 8.0].map(|gain| find_in(&runs, gain).map(|it| (it.near, it.wide)));
            prop_assert_eq!(found.is_some(), runs.iter().any(|run| run.1 > ROOM));
            prop_assert_eq!(&found, &louder);
            if let Some((near, wide)) = found {
                prop_assert!(wide.start <= near.start && near.start < near.end && near.end <= wide.end);
            }
        }
    }
}
