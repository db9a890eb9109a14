//! Whisper's tokens: what each one spells, and how a text is spelled in them.

use std::collections::HashMap;

use whisper_rs::WhisperContext;

pub(super) type Token = whisper_rs::WhisperTokenId;

/// What a token does in a transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    StartsWord,
    ContinuesWord,
    Punctuation,
    End,
    /// Brackets, music notes, other scripts: what Whisper writes for sounds that are not English words.
    Unwanted,
}

pub(super) struct Tokens {
    spellings: Vec<Box<[u8]>>,
    kinds: Vec<Kind>,
    /// Introduces a prompt.
    pub previous: Token,
    /// Opens a transcript, and is followed by a language or by `no_speech`.
    pub start: Token,
    pub no_speech: Token,
    pub end: Token,
    /// English is the first. A model that knows only English has none.
    pub languages: std::ops::Range<Token>,
    /// After `start`, asks for English words as they are said. A model that knows only English needs none.
    pub task: Vec<Token>,
    /// The last token before the words.
    pub no_timestamps: Token,
}

impl Tokens {
    pub fn of(context: &WhisperContext) -> Self {
        let spelling = |token| context.token_to_bytes(token).unwrap_or_default().into();
        let spellings: Vec<Box<[u8]>> = (0..context.token_eot()).map(spelling).collect();
        let english = context.token_lang(0);
        let languages = english..if context.is_multilingual() { context.token_translate() } else { english };
        Self {
            kinds: spellings.iter().map(|spelling| kind_of(spelling)).chain([Kind::End]).collect(),
            spellings,
            previous: context.token_prev(),
            start: context.token_sot(),
            no_speech: context.token_nosp(),
            end: context.token_eot(),
            languages,
            no_timestamps: context.token_not(),
            task: if context.is_multilingual() { vec![english, context.token_transcribe()] } else { Vec::new() },
        }
    }

    pub fn kind(&self, token: Token) -> Kind {
        self.kinds.get(token as usize).copied().unwrap_or(Kind::Unwanted)
    }

    pub fn text(&self, tokens: &[Token]) -> String {
        let bytes = tokens.iter().filter_map(|&token| self.spellings.get(token as usize)).flatten();
        String::from_utf8_lossy(&bytes.copied().collect::<Vec<u8>>()).into_owned()
    }

    /// Byte-pair encoding, as in Whisper's training; a token's number is the rank of its merge. whisper.cpp takes the
    /// longest match instead, and a prompt spelled that way teaches the model to misspell.
    pub fn spell(&self, text: &str) -> Vec<Token> {
        let ranks: HashMap<&[u8], Token> = self.spellings.iter().map(|spelling| &spelling[..]).zip(0..).collect();
        let mut tokens = Vec::new();
        for word in text.split_whitespace().map(|word| format!(" {word}").into_bytes()) {
            let mut cuts: Vec<usize> = (0..=word.len()).collect();
            let merge = |cuts: &[usize], at: usize| Some((ranks.get(&word[cuts[at - 1]..cuts[at + 1]])?, at));
            while let Some((_, at)) = (1..cuts.len() - 1).filter_map(|at| merge(&cuts, at)).min() {
                cuts.remove(at);
            }
            tokens.extend(cuts.windows(2).filter_map(|part| ranks.get(&word[part[0]..part[1]])));
        }
        tokens
    }
}

fn kind_of(spelling: &[u8]) -> Kind {
    let is_latin = |letter: char| letter.is_alphanumeric() && letter < '\u{250}';
    let is_word = |text: &str| !text.is_empty() && text.chars().all(is_latin);
    match str::from_utf8(spelling).unwrap_or_default() {
        "," | "." | "?" | "!" | "-" | "..." => Kind::Punctuation,
        " &" | " $" => Kind::StartsWord,
        "%" | "'" => Kind::ContinuesWord,
        text if text.strip_prefix(' ').is_some_and(is_word) => Kind::StartsWord,
        text if is_word(text.strip_prefix('\'').unwrap_or(text)) => Kind::ContinuesWord,
        _ => Kind::Unwanted,
    }
}
