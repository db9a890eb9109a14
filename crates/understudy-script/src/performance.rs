//! Reads one performance: a header, then one step a line under event headings.

use understudy_problem::{Problems, Source, did_you_mean};

use super::template::Mistake;
use super::{Act, FORMAT, Label, Mode, PlayedBy, Rule, Scenario, StepKind, Template, Test};
use crate::OWN_FACT;

#[derive(Clone, Debug, Default)]
pub struct Performance {
    pub file: String,
    pub title: String,
    /// Who wrote or played it.
    pub source: String,
    pub steps: Vec<Step>,
    /// The label of each event, in the order in which they begin.
    pub events: Vec<Label>,
    /// The comments after the last step.
    pub notes: Vec<String>,
}

impl Performance {
    /// Whether a person played, wrote or imported it, as opposed to its having come with the program.
    pub fn is_owners(&self) -> bool {
        self.source != "model-written"
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub act: Act,
    pub line: usize,
    pub text: Template,
    /// The absent role that the words are for.
    pub to: Option<String>,
    pub attitude: Option<String>,
    /// An index into [`Performance::events`].
    pub event: Option<usize>,
    /// The earlier steps that caused this one.
    pub because: Vec<usize>,
    /// The earlier step that this one refers to.
    pub about: Option<usize>,
    /// Seconds of quiet before it.
    pub after: Option<u32>,
    /// False for speech that no tag puts in a set.
    pub is_named: bool,
    pub is_junk: bool,
    pub is_suggested: bool,
    /// The comments above it.
    pub notes: Vec<String>,
}

/// The tags that are neither a set nor an attitude.
pub(crate) const MARKS: [&str; 2] = [JUNK, "suggested"];
pub(crate) const JUNK: &str = "junk";

struct Parser<'a> {
    scenario: &'a mut Scenario,
    performance: Performance,
    event: Option<usize>,
    has_format: bool,
    keeps_junk: bool,
}

pub fn parse(source: &Source, scenario: &mut Scenario, problems: &mut Problems, keeps_junk: bool) -> Performance {
    let performance = Performance { file: source.name.clone(), ..Performance::default() };
    let mut parser = Parser { scenario, performance, event: None, has_format: false, keeps_junk };
    for (index, text) in source.text.lines().enumerate() {
        if let Err(Mistake(message, cure)) = parser.line(index + 1, text.trim()) {
            problems.push(source.problem(index + 1, message, cure));
        }
    }
    if !parser.has_format || parser.performance.source.is_empty() {
        let cure = format!("begin with the lines `format: {FORMAT}` and `source: WHO WROTE OR PLAYED IT`");
        problems.push(source.problem(1, "the header is incomplete", cure));
    }
    parser.performance
}

impl Parser<'_> {
    fn line(&mut self, number: usize, text: &str) -> Result<(), Mistake> {
        if text.is_empty() || text.starts_with('#') {
            self.performance.notes.extend(text.strip_prefix('#').map(|note| note.trim().to_owned()));
            return Ok(());
        }
        if text.starts_with("==") {
            return self.heading(&text.trim_matches('=').trim().to_lowercase());
        }
        match text.split_once(':').map(|(key, value)| (key.trim().to_lowercase(), value.trim())) {
            Some((key, value)) if key == "format" => {
                self.has_format = true;
                if value != FORMAT.to_string() {
                    let message = format!("this is format {value}, and this build reads format {FORMAT}");
                    return Err(Mistake(message, "upgrade Understudy".into()));
                }
            }
            Some((key, value)) if key == "source" => self.performance.source = value.to_owned(),
            Some((key, value)) if key == "title" => self.performance.title = value.to_owned(),
            _ => {
                let step = self.step(number, text)?;
                self.performance.steps.extend(step);
            }
        }
        Ok(())
    }

    fn heading(&mut self, text: &str) -> Result<(), Mistake> {
        self.event = None;
        if text.is_empty() {
            return Ok(());
        }
        let (path, remark) = text.split_once(',').map_or((text, ""), |(path, remark)| (path, remark.trim()));
        let (phase, name) = path.split_once('/').map_or((None, path), |(phase, name)| (Some(phase.trim()), name));
        let name = name.trim();
        let kinds = &self.scenario.events;
        let label = kinds.iter().position(|kind| kind.name.eq_ignore_ascii_case(name)).map(Label).ok_or_else(|| {
            Mistake(format!("no event \"{name}\""), did_you_mean(name, kinds.iter().map(|kind| kind.name.as_str())))
        })?;
        let declared = self.scenario.phase(label);
        if let Some(phase) = phase.filter(|phase| !declared.is_some_and(|it| it.eq_ignore_ascii_case(phase))) {
            let right = declared.map_or_else(|| name.to_owned(), |declared| format!("{declared} / {name}"));
            return Err(Mistake(format!("\"{name}\" is not part of \"{phase}\""), format!("write `== {right} ==`")));
        }
        let events = &mut self.performance.events;
        self.event = Some(match remark {
            "" => {
                events.push(label);
                events.len() - 1
            }
            "continued" => events
                .iter()
                .rposition(|&earlier| earlier == label)
                .ok_or_else(|| Mistake(format!("no \"{name}\" event has begun"), "leave out \", continued\"".into()))?,
            _ => return Err(Mistake(format!("\"{remark}\" means nothing here"), "write \", continued\"".into())),
        });
        Ok(())
    }

    /// `None` for junk that is not kept.
    fn step(&mut self, line: usize, text: &str) -> Result<Option<Step>, Mistake> {
        let (body, tags) = text.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).unwrap_or((text, ""));
        let tags = tags.to_lowercase();
        let mut tags: Vec<&str> = tags.split(',').map(str::trim).filter(|tag| !tag.is_empty()).collect();
        let [is_junk, is_suggested] = MARKS.map(|mark| tags.extract_if(.., |tag| *tag == mark).count() > 0);
        let (notes, tag_count) = (std::mem::take(&mut self.performance.notes), tags.len());
        if is_junk && !self.keeps_junk {
            return Ok(None);
        }
        let (head, words) = body.split_at(body.find([':', '{']).unwrap_or(body.len()));
        let text = Template::parse(words.trim_start_matches(':').trim())?;
        text.gaps().try_for_each(|(slot, _)| self.scenario.vocabulary.check_slot(slot))?;
        let head = head.to_lowercase();
        let (act, to) = match (&head.split_whitespace().collect::<Vec<_>>()[..], words.starts_with(':')) {
            ([role, "does", action], false) => (self.action(role, action, &mut tags)?, None),
            ([role], true) => (self.speech(role, &text, &mut tags)?, None),
            ([role, "to", listener], true) => {
                let is_absent = self.role(listener)? == PlayedBy::Device;
                (self.speech(role, &text, &mut tags)?, is_absent.then(|| (*listener).to_owned()))
            }
            _ => {
                let cure = "write `role: words [set]`, `role does action` or `== event ==`";
                return Err(Mistake("this is neither a step nor a heading".into(), cure.into()));
            }
        };
        let (event, is_named) = (self.event, !words.starts_with(':') || tags.len() < tag_count);
        let (attitude, because, about, after) = Default::default();
        let mut step = Step {
            act,
            line,
            text,
            to,
            attitude,
            event,
            because,
            about,
            after,
            is_named,
            is_junk,
            is_suggested,
            notes,
        };
        for tag in tags {
            let attitudes = &self.scenario.direction.attitudes;
            match tag.split_once(' ') {
                Some(("because", name)) => step.because.extend(self.earlier(name.trim())?),
                Some(("about", name)) => step.about = self.earlier(name.trim())?,
                Some(("after", seconds)) => {
                    let mistake =
                        |_| Mistake(format!("\"{seconds}\" is no time"), "write whole seconds: after 20".into());
                    step.after = Some(seconds.trim().parse().map_err(mistake)?);
                }
                _ if attitudes.iter().any(|attitude| attitude == tag) => step.attitude = Some(tag.to_owned()),
                _ => {
                    let known = attitudes
                        .iter()
                        .map(String::as_str)
                        .chain(["because STEP", "about STEP", "after SECONDS"])
                        .chain(MARKS);
                    return Err(Mistake(format!("no tag \"{tag}\""), did_you_mean(tag, known)));
                }
            }
        }
        if !is_junk {
            self.check_slots(&step)?;
        }
        Ok(Some(step))
    }

    fn role(&self, name: &str) -> Result<PlayedBy, Mistake> {
        let roles = &self.scenario.roles;
        let unknown = || Mistake(format!("no role \"{name}\""), did_you_mean(name, roles.keys().map(String::as_str)));
        roles.get(name).copied().ok_or_else(unknown)
    }

    fn action(&self, role: &str, name: &str, tags: &mut Vec<&str>) -> Result<Act, Mistake> {
        self.role(role)?;
        let action = self.scenario.act(role, name, Mode::Action).ok_or_else(|| {
            let known = self.scenario.kinds.iter().filter(|kind| kind.role == role && kind.mode == Mode::Action);
            let cure = did_you_mean(name, known.map(|kind| kind.name.as_str()));
            Mistake(format!("{role} has no action \"{name}\""), cure)
        })?;
        if tags.extract_if(.., |tag| *tag == "failed").count() == 0 {
            return Ok(action);
        }
        let cannot_fail = || Mistake(format!("\"{name}\" cannot fail"), "tag only a robot's action `failed`".into());
        self.scenario.failure_of(action).ok_or_else(cannot_fail)
    }

    /// Utterance sets need no declaration, so that a new behaviour takes only a performance.
    fn speech(&mut self, role: &str, text: &Template, tags: &mut Vec<&str>) -> Result<Act, Mistake> {
        let played_by = self.role(role)?;
        if text.as_written().is_empty() && text.gaps().next().is_none() {
            return Err(Mistake("nothing is said".into(), "put the words after the colon".into()));
        }
        let is_set = |tag: &str| !tag.contains(' ') && !self.scenario.direction.attitudes.iter().any(|it| it == tag);
        let name = match tags.first() {
            Some(tag) if is_set(tag) => tags.remove(0).to_owned(),
            _ => super::slug(&text.fill(|slot, _| Some(slot.to_string())).unwrap_or_default()),
        };
        Ok(self.scenario.act(role, &name, Mode::Speech).unwrap_or_else(|| {
            let role = role.to_owned();
            self.scenario.declare(StepKind { role, played_by, name, mode: Mode::Speech, rule: Rule::default() })
        }))
    }

    /// The latest earlier step of a name, or with `#2` the second one. All junk goes by the name "junk", and a link
    /// to it is `None` unless junk is kept.
    fn earlier(&self, reference: &str) -> Result<Option<usize>, Mistake> {
        let (name, nth) = reference.split_once('#').map_or((reference, None), |(name, nth)| (name, Some(nth)));
        if name == JUNK && !self.keeps_junk {
            return Ok(None);
        }
        let steps = &self.performance.steps;
        let kinds = || steps.iter().map(|step| self.scenario.kind(step.act));
        let is_named = |step: &Step, kind: &StepKind| {
            if step.is_junk { name == JUNK } else { kind.name == name && kind.mode != Mode::Failure }
        };
        let mut named = (0..steps.len()).filter(|&at| is_named(&steps[at], self.scenario.kind(steps[at].act)));
        let found = match nth {
            None => named.next_back(),
            Some(nth) => nth.parse::<usize>().ok().and_then(|nth| named.nth(nth.checked_sub(1)?)),
        };
        found.map(Some).ok_or_else(|| {
            let cure = did_you_mean(reference, kinds().map(|kind| kind.name.as_str()));
            Mistake(format!("no step \"{reference}\" comes before this one"), cure)
        })
    }

    /// A read-back that left out the order would have the guest confirm what was never said.
    fn check_slots(&self, step: &Step) -> Result<(), Mistake> {
        let kind = self.scenario.kind(step.act);
        for (slot, _) in step.text.gaps() {
            if let Some(fact) = slot.strip_prefix(OWN_FACT)
                && !self.scenario.facts.contains_key(fact)
            {
                let cure = did_you_mean(fact, self.scenario.facts.keys().map(String::as_str));
                return Err(Mistake(format!("no fact \"{fact}\""), cure));
            }
        }
        if kind.mode != Mode::Speech || kind.played_by != PlayedBy::Kiosk {
            return Ok(());
        }
        kind.rule.needs.iter().try_for_each(|condition| match (&condition.test, &condition.text) {
            (Test::Filled, slot) if !step.text.has(slot) => {
                let message = format!("a \"{}\" line must say {{{slot}}}", kind.name);
                Err(Mistake(message, format!("put {{{slot}: an example}} into it")))
            }
            _ => Ok(()),
        })
    }
}
