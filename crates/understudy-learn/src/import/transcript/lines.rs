//! The lines of a transcript, chat export or subtitle file, without their times, markup and remarks.

use std::sync::LazyLock;

use regex_lite::Regex;
use subtp::srt::SubRip;
use subtp::vtt::{VttBlock, WebVtt};
use understudy_problem::{Problem, Source};
use understudy_script::slug;

use crate::pattern;

const LONGEST_NAME: usize = 3;
const TIME: &str =
    r"(?:\d{1,4}[./-]\d\d?[./-]\d{1,4},?[\sT]*)?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[AaPp]\.?[Mm]\b\.?)?";

/// A bullet, a number or a time before the speaker.
static LEAD: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^(?:[\s•>*–—-]|[\[(]?{TIME}[\])]?|\d+[.)\t])*")));
static STAMP: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^(?:[\[(]{TIME}[\])]\s*|{TIME}(?:\s+[-–—]\s|\s*$))")));
/// A speaker and a time, on a line of their own or before the colon.
static TIMED_SPEAKER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"^([^:\[(]+?)[\s,—–-]*(?:[\[(]{TIME}[\])]:?\s*(.*)|(?:(?:Today|Yesterday) at )?{TIME}(?::\s+(.*))?)$"
    ))
});
static VOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"<v(?:\.\S+)? ([^>]+)>"));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"</?(?:[ibuvc]|font)\b[^>]*>|<\d[^>]*>|\{\\[^}]*\}|\*\*"));
static REMARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\s*(?:\([^()\d]*\)|\[[^\[\]]*\]|\*[^*\s\d][^*\d]*\*|<[^<>]* [^<>]*>)"));

pub struct Line {
    pub number: usize,
    /// What stands before a colon and is short enough to be a name, as a slug.
    pub label: Option<String>,
    /// What follows the label.
    pub words: String,
    /// The label and the words, for a line that only carries on from the one above.
    pub whole: String,
    /// It has a time of its own, so it is not the rest of the line above.
    pub is_stamped: bool,
    /// All that it has is a time, which may be a stamp or the end of a sentence.
    pub time_alone: Option<String>,
}

pub fn read(file: &Source) -> Result<Vec<Line>, Problem> {
    let text = anstream::adapter::strip_str(&file.text).to_string().replace(['\u{202f}', '\u{a0}'], " ");
    let text = text.replace(['\u{200e}', '\u{feff}'], "").lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let all = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    if !text.lines().any(|line| line.contains("-->") && line.contains(|c: char| c.is_ascii_digit())) {
        return Ok(all.map(|(number, line)| Line::of(number, line)).collect());
    }
    let mut spoken = subtitles(&format!("{}\n", text.trim())).map_err(|error| {
        let skipped = text.lines().take_while(|line| line.is_empty()).count();
        let line = error.location.split(':').next().and_then(|it| it.parse().ok()).unwrap_or(1) + skipped;
        file.problem(
            line,
            "this is no part of a subtitle",
            "give each its times and its words, with an empty line after",
        )
    })?;
    spoken.reverse();
    let is_spoken = |(_, line): &(usize, &str)| spoken.pop_if(|next| next.trim() == *line).is_some();
    Ok(all.filter(is_spoken).map(|(number, line)| Line::of(number, line.trim_start_matches("- "))).collect())
}

fn subtitles(text: &str) -> Result<Vec<String>, subtp::ParseError> {
    if !text.starts_with("WEBVTT") {
        return Ok(SubRip::parse(text)?.subtitles.into_iter().flat_map(|it| it.text).collect());
    }
    let words = |block| if let VttBlock::Que(cue) = block { cue.payload } else { Vec::new() };
    Ok(WebVtt::parse(text)?.blocks.into_iter().flat_map(words).collect())
}

impl Line {
    fn of(number: usize, text: &str) -> Self {
        let text = MARKUP.replace_all(&VOICE.replace(text, "$1: "), "").replace("&amp;", "&").replace("&nbsp;", " ");
        let (label, words) = label_and_words(&LEAD.replace(&text, "")).unzip();
        let whole = without_remarks(&STAMP.replace(&text, ""));
        let time_alone = (whole.is_empty() && text.starts_with(|c: char| c.is_ascii_digit())).then(|| text.clone());
        Self { time_alone, number, label, words: words.unwrap_or_default(), whole, is_stamped: STAMP.is_match(&text) }
    }
}

fn label_and_words(text: &str) -> Option<(String, String)> {
    // "Open until 9:30" has a time too, but a name has capitals or stands alone.
    let is_name = |name: &str| name.split(' ').skip(1).all(|word| !word.starts_with(char::is_lowercase));
    let timed = TIMED_SPEAKER.captures(text).filter(|it| is_name(&it[1]));
    let (speaker, words) = match timed {
        Some(it) => (it.get(1)?.as_str(), it.get(2).or(it.get(3)).map_or("", |words| words.as_str())),
        None => {
            text.strip_prefix('<').and_then(|rest| rest.split_once('>')).or_else(|| text.split_once([':', '\t']))?
        }
    };
    let is_clock = speaker.ends_with(|c: char| c.is_ascii_digit()) && words.starts_with(|c: char| c.is_ascii_digit());
    let name = speaker.split('(').next().unwrap_or_default();
    let is_short = name.split_whitespace().count() <= LONGEST_NAME && !name.contains([',', '?', '!']);
    Some((slug(name), without_remarks(words))).filter(|(name, _)| is_short && !is_clock && !name.is_empty())
}

fn without_remarks(words: &str) -> String {
    REMARK.replace_all(words, "").split_whitespace().collect::<Vec<_>>().join(" ")
}
