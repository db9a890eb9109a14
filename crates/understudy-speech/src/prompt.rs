//! What Whisper reads before it writes: the menu, so that it spells and expects the menu's words, and then its task.

use super::tokens::{Token, Tokens};

/// Whisper has room for 448 tokens, and the longest turn needs about 200.
const LONGEST_PROMPT: usize = 220;
/// After a bare list of names, Whisper hears a lone "no" as one more of them.
const ENDING: &str = "What would you like? Yes. No. Stop. Anything else?";

/// It has as many of the names as fit, and stays in the decoder's cache for every turn.
pub(super) fn standing(names: &[String], tokens: &Tokens) -> Vec<Token> {
    let mut prompt = Vec::new();
    if !names.is_empty() {
        let ending = [tokens.spell("x.").split_off(1), tokens.spell(ENDING)].concat();
        let list = format!("Menu: {}", names[..names.len().min(LONGEST_PROMPT)].join(", "));
        prompt = [vec![tokens.previous], tokens.spell(&list)].concat();
        prompt.truncate(LONGEST_PROMPT - ending.len());
        prompt.extend(ending);
    }
    [&prompt[..], &[tokens.start], &tokens.task].concat()
}
