//! What has happened in a visit, as steps, events and open causal chains.

use super::{Repertoire, Subject};
use crate::ledger::EntryId;
use crate::memory::{Place, Sequence, Tally};
use crate::scenario::{Label, Token};

#[derive(Clone, Debug)]
pub struct Observed {
    pub token: Token,
    pub subject: Subject,
    /// The recorded step that this one replays.
    pub source: Option<Place>,
}

/// One event of this visit.
#[derive(Clone, Debug)]
pub struct Event {
    /// The kinds of event that it may be, the likeliest first. Later steps narrow them down.
    pub labels: Vec<Label>,
    pub sequence: Sequence,
    /// Its latest step's place in the history.
    pub touched: usize,
    pub subject: Subject,
    /// Drawn at each step, so that asking twice what comes next gives one answer.
    pub luck: u64,
    /// A later event of its kind has taken its place.
    pub abandoned: bool,
}

impl Event {
    pub fn label(&self) -> Label {
        self.labels[0]
    }

    pub fn last(&self) -> Token {
        self.sequence.tokens[self.sequence.tokens.len() - 1]
    }

    /// What followed this sequence in the performances that match it best.
    pub fn precedent<'a>(&self, repertoire: &'a Repertoire) -> Option<&'a Tally> {
        repertoire.memory.dictionary.after(self.label(), &self.sequence).next()
    }

    /// Whether events that went this way mostly ended here.
    pub fn is_complete(&self, repertoire: &Repertoire) -> bool {
        self.precedent(repertoire).is_none_or(|tally| tally.share_of_ends() >= 0.5)
    }
}

/// Where a step goes in the hierarchy.
#[derive(Clone, Debug, PartialEq)]
pub enum Attach {
    Extend(usize),
    /// Extends an event from an earlier point, dropping the steps after its first `keep`.
    Resume {
        event: usize,
        keep: usize,
    },
    Begin(Vec<Label>),
    /// Begins an event at a step that is not its opening.
    Join(Label),
    /// Fits nothing.
    SetAside,
}

impl Attach {
    pub fn event(&self) -> Option<usize> {
        match *self {
            Self::Extend(event) | Self::Resume { event, .. } => Some(event),
            _ => None,
        }
    }
}

/// A cause that still awaits its effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub cause: Token,
    pub entry: Option<EntryId>,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    pub steps: Vec<Observed>,
    pub events: Vec<Event>,
    pub links: Vec<Link>,
}

impl History {
    /// The events that can go on, the most recently touched first.
    pub fn by_recency(&self) -> Vec<(usize, &Event)> {
        let mut events: Vec<_> = self.events.iter().enumerate().filter(|(_, event)| !event.abandoned).collect();
        events.sort_by_key(|(_, event)| std::cmp::Reverse(event.touched));
        events
    }

    pub fn latest(&self) -> Option<(usize, &Event)> {
        self.events.iter().enumerate().max_by_key(|(_, event)| event.touched)
    }

    /// Where the story stands: the latest event that is no aside.
    pub fn latest_in_story(&self, repertoire: &Repertoire) -> Option<Label> {
        let in_story = self.events.iter().filter(|event| repertoire.scenario.phase(event.label()).is_some());
        in_story.max_by_key(|event| event.touched).map(Event::label)
    }

    pub fn tokens(&self) -> impl DoubleEndedIterator<Item = Token> {
        self.steps.iter().map(|step| step.token)
    }

    pub fn count(&self, token: Token) -> usize {
        self.tokens().filter(|&seen| seen == token).count()
    }

    /// The step that one attached like this would follow, and what that step was about.
    pub fn before(&self, attach: &Attach) -> Option<(Token, &Subject)> {
        match *attach {
            Attach::Extend(event) => Some((self.events[event].last(), &self.events[event].subject)),
            Attach::Resume { event, keep } => {
                Some((self.events[event].sequence.tokens[keep - 1], &self.events[event].subject))
            }
            // Without tags there are no events, and the step before is all that there is to go by.
            _ if self.events.is_empty() => self.steps.last().map(|step| (step.token, &step.subject)),
            _ => None,
        }
    }

    /// Adds a step, and gives the event that holds it. The event `busy` is never abandoned.
    pub fn record(
        &mut self,
        repertoire: &Repertoire,
        step: Observed,
        attach: Attach,
        luck: u64,
        busy: Option<usize>,
    ) -> Option<usize> {
        let (token, subject, touched) = (step.token, step.subject.clone(), self.steps.len());
        self.steps.push(step);
        let (labels, midway) = match attach {
            Attach::SetAside => return None,
            Attach::Begin(labels) => (labels, false),
            Attach::Join(label) => (vec![label], true),
            Attach::Extend(index) | Attach::Resume { event: index, .. } => {
                let event = &mut self.events[index];
                if let Attach::Resume { keep, .. } = attach {
                    event.sequence.tokens.truncate(keep);
                }
                let dictionary = &repertoire.memory.dictionary;
                let fits = |label: &Label| dictionary.after(*label, &event.sequence).any(|it| it.share(token) > 0.0);
                if event.labels.iter().any(fits) {
                    event.labels = event.labels.iter().copied().filter(fits).collect();
                }
                event.sequence.tokens.push(token);
                (event.touched, event.luck) = (touched, luck);
                if !subject.lines.is_empty() {
                    event.subject = subject;
                }
                return Some(index);
            }
        };
        for (index, event) in self.events.iter_mut().enumerate() {
            event.abandoned |= event.label() == labels[0] && Some(index) != busy;
        }
        let sequence = Sequence { tokens: vec![token], midway };
        self.events.push(Event { labels, sequence, touched, subject, luck, abandoned: false });
        Some(self.events.len() - 1)
    }
}
