//! A recording as one turn. If it holds several, they are joined, as a guest would have meant them.

use understudy_wire::Hearing;

use super::readings::{loudest_of, with_softer_speech};
use super::vocabulary::Vocabulary;

/// Each turn comes with the level of its voice.
pub(super) fn join(mut turns: Vec<(Hearing, f32)>, vocabulary: &Vocabulary) -> Option<Hearing> {
    let was_spoken = !turns.is_empty();
    turns.retain(|(hearing, _)| !hearing.words.is_empty());
    if turns.len() < 2 {
        return was_spoken.then(|| turns.pop().map(|(hearing, _)| hearing).unwrap_or_default());
    }
    let confidence = turns.iter().map(|(hearing, _)| hearing.confidence).product();
    let parts: Vec<(String, f32)> = turns.into_iter().map(|(hearing, level)| (hearing.words, level)).collect();
    let all = parts.iter().map(|part| part.0.as_str()).collect::<Vec<_>>().join(" ");
    let [near, wide] = [loudest_of(&parts, " "), all].map(|words| Hearing { words, confidence, rivals: Vec::new() });
    Some(with_softer_speech(near, wide, vocabulary))
}
