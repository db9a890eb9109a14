//! Speech to options, stage by stage, with other recognizers timed on each clip in turn.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressIterator;
use understudy_speech::{Ears, Effort, Whisper};
use understudy_visit::Input;
use understudy_wire::Answer;

use super::clips::Clip;
use super::peers::Peer;
use super::{Args, new_visit, options, percentile};
use crate::runtime::Offline;

struct Timing {
    group: &'static str,
    effort: Effort,
    ranking: Duration,
    ours: Duration,
    /// Plain Whisper's time, and then each peer's.
    others: Vec<Duration>,
    /// Whether the first option is the one that the same words get when typed.
    is_right: Option<bool>,
}

struct Others {
    plain: Whisper,
    peers: Vec<Peer>,
}

impl Others {
    fn time(&mut self, clip: &Clip) -> Result<Vec<Duration>> {
        let started = Instant::now();
        self.plain.transcribe_plainly(&clip.samples)?;
        let mut times = vec![started.elapsed()];
        for (peer, path) in self.peers.iter_mut().zip(clip.path.iter().cycle()) {
            let started = Instant::now();
            peer.hear(path)?;
            times.push(started.elapsed());
        }
        Ok(times)
    }
}

pub fn report(kiosk: &mut Offline, ears: &mut Ears, args: &Args, clips: &[Clip], out: &mut impl Write) -> Result<()> {
    let peers = args.peers.iter().map(|peer| Peer::start(peer)).collect::<Result<_>>()?;
    let mut others = Others { plain: args.models.plain_whisper()?, peers };
    // A first run pays for loading, and for touching its memory.
    time(kiosk, ears, &mut others, &clips[0])?;
    let timings: Vec<Timing> =
        clips.iter().progress().map(|clip| time(kiosk, ears, &mut others, clip)).collect::<Result<_>>()?;

    writeln!(out, "\nSpeech to options, in ms; medians unless marked")?;
    writeln!(out, "clips      n right again detect  echo encode decode  rank |   all   p95")?;
    let groups: Vec<&[Timing]> = timings.chunk_by(|a, b| a.group == b.group).collect();
    groups.iter().try_for_each(|group| write_row(group[0].group, group, out))?;
    if groups.len() > 1 {
        write_row("all", &timings, out)?;
    }

    writeln!(
        out,
        "\nOthers on the same clips, to words alone. Plain is this build's whisper.cpp at f16 in a 30 s window."
    )?;
    writeln!(out, "{:24} median   p95  times ours", "recognizer")?;
    let names = std::iter::once("plain").chain(others.peers.iter().map(|peer| peer.name.as_str()));
    for (index, name) in names.enumerate() {
        let [median, slow] = [50, 95].map(|percent| milliseconds(&timings, percent, |it| it.others[index]));
        writeln!(out, "{name:24} {median:6.0} {slow:5.0} {:11.2}", median / milliseconds(&timings, 50, |it| it.ours))?;
    }
    Ok(())
}

fn time(kiosk: &mut Offline, ears: &mut Ears, others: &mut Others, clip: &Clip) -> Result<Timing> {
    ears.expect(new_visit(kiosk)?);
    ears.take_effort();
    let started = Instant::now();
    let hearing = ears.hear_recording(&clip.samples)?;
    let heard = Instant::now();
    let answer = options(kiosk, hearing)?;
    let (ranking, ours) = (heard.elapsed(), started.elapsed());

    let meaning = |answer: &Answer| answer.options.first().map(|first| (first.act.clone(), first.order.clone()));
    let mut is_right = None;
    if let Some(words) = clip.words.clone() {
        new_visit(kiosk)?;
        let typed = kiosk.send(Input::Say { words, may_proceed: false })?;
        is_right = Some(answer.heard.is_some() && meaning(&answer) == meaning(&typed));
    }
    Ok(Timing { group: clip.group, effort: ears.take_effort(), ranking, ours, others: others.time(clip)?, is_right })
}

fn milliseconds(timings: &[Timing], percent: usize, part: impl Fn(&Timing) -> Duration) -> f64 {
    percentile(timings.iter().map(part), percent).as_secs_f64() * 1e3
}

fn write_row(name: &str, timings: &[Timing], out: &mut impl Write) -> std::io::Result<()> {
    let median = |part: fn(&Timing) -> Duration| milliseconds(timings, 50, part);
    let right: Option<usize> = timings.iter().map(|timing| timing.is_right.map(usize::from)).sum();
    let again = timings.iter().filter(|timing| timing.effort.readings > 1).count();
    write!(out, "{name:8} {:3} {:>5} {again:5}", timings.len(), right.map_or("-".into(), |count| count.to_string()))?;
    write!(out, " {:6.0} {:5.0}", median(|it| it.effort.detecting), median(|it| it.effort.removing_reverb))?;
    write!(out, " {:6.0} {:6.0}", median(|it| it.effort.encoding), median(|it| it.effort.decoding))?;
    write!(out, " {:5.0} | {:5.0}", median(|it| it.ranking), median(|it| it.ours))?;
    writeln!(out, " {:5.0}", milliseconds(timings, 95, |it| it.ours))
}
