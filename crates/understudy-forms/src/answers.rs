//! An owner's answers: from a sheet, or from scenes that are one question and its reply.

use std::collections::BTreeMap;

use understudy_problem::{Problems, Source};
use understudy_script::{Act, Mode, Performance, PlayedBy, Scenario, slug};
use understudy_sheet::Layout;

/// The event that holds a question and the owner's answer, and nothing else.
pub const ANSWER_EVENT: &str = "answer";

const MOST_ANSWERS: usize = 1000;
const MOST_WORDINGS: usize = 20;
const LONGEST_QUESTION: usize = 300;
const LONGEST_ANSWER: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct OwnAnswer {
    /// Wordings of one question. The screen shows the first.
    pub questions: Vec<String>,
    pub answer: String,
    pub file: String,
    pub line: usize,
    /// The question's utterance set, if the answer was performed.
    pub set: Option<Act>,
}

impl OwnAnswer {
    pub const LAYOUT: Layout = Layout { columns: &["question", "answer"], lists: &["question"] };

    pub fn parse(source: &Source) -> Result<Vec<Self>, Problems> {
        let (mut answers, mut problems) = (Vec::<Self>::new(), Problems::default());
        let mut known: BTreeMap<String, usize> = BTreeMap::new();
        for row in understudy_sheet::rows(source, &Self::LAYOUT, &mut problems)? {
            let mut report = |(message, cure): (String, &str)| problems.push(source.problem(row.line, message, cure));
            if answers.len() == MOST_ANSWERS {
                report((format!("there are more than {MOST_ANSWERS} answers"), "take out those that nobody asks for"));
                break;
            }
            let wordings = row.cell("question").split('|').map(str::trim).filter(|it| !slug(it).is_empty());
            let (questions, answer) = (wordings.map(str::to_owned).collect(), row.cell("answer").to_owned());
            let own = Self { questions, answer, file: source.name.clone(), line: row.line, set: None };
            let earlier = own.questions.iter().find_map(|it| Some((it, &answers[*known.get(&slug(it))?])));
            match earlier.filter(|(_, earlier)| earlier.answer != own.answer) {
                Some((question, Self { answer, .. })) => {
                    report((format!("\"{question}\" already has the answer \"{answer}\""), "keep one of the two"))
                }
                None => own.mistake().into_iter().for_each(report),
            }
            known.extend(own.questions.iter().map(|it| (slug(it), answers.len())));
            answers.push(own);
        }
        problems.or(answers)
    }

    /// What is wrong, and the cure.
    fn mistake(&self) -> Option<(String, &'static str)> {
        Some(if self.questions.is_empty() {
            ("this answer has no question".to_owned(), "write what a guest would ask")
        } else if self.answer.is_empty() {
            ("this question has no answer".to_owned(), "write what the kiosk should say")
        } else if self.questions.len() > MOST_WORDINGS {
            (format!("this question has over {MOST_WORDINGS} wordings"), "keep those that differ most")
        } else if self.questions.iter().any(|it| it.chars().count() > LONGEST_QUESTION) {
            (format!("this question is over {LONGEST_QUESTION} characters"), "shorten it")
        } else if self.answer.chars().count() > LONGEST_ANSWER {
            (format!("this answer is over {LONGEST_ANSWER} characters"), "shorten it")
        } else {
            return None;
        })
    }

    /// An answer for each undeclared set of the guest's that is only ever performed in an answer event, with a plain reply.
    pub fn performed(scenario: &Scenario) -> Vec<Self> {
        let mut sets: BTreeMap<Act, Option<Self>> = BTreeMap::new();
        for performance in &scenario.performances {
            for (at, step) in performance.steps.iter().enumerate() {
                if scenario.is_declared(step.act) || !scenario.is_by(step.act, PlayedBy::Guest) {
                    continue;
                }
                let found = Self::performed_at(performance, at, scenario);
                let known = sets.entry(step.act).or_insert_with(|| found.clone());
                *known = known.take().zip(found).map(|(mut known, mut found)| {
                    found.questions.retain(|it| !known.questions.contains(it));
                    known.questions.extend(found.questions);
                    known
                });
            }
        }
        sets.into_values().flatten().collect()
    }

    fn performed_at(performance: &Performance, at: usize, scenario: &Scenario) -> Option<Self> {
        let (question, reply) = (&performance.steps[at], performance.steps.get(at + 1)?);
        let (kind, event) = (scenario.kind(reply.act), question.event?);
        let is_alone = reply.event == Some(event)
            && performance.steps.iter().filter(|step| step.event == Some(event)).count() == 2;
        let is_plain = !scenario.is_declared(reply.act) && reply.to.is_none() && reply.text.gaps().next().is_none();
        let is_answer = scenario.events[performance.events[event].0].name == ANSWER_EVENT;
        (is_alone && is_plain && is_answer && kind.played_by == PlayedBy::Kiosk && kind.mode == Mode::Speech).then(
            || Self {
                questions: vec![question.text.as_written()],
                answer: reply.text.as_written(),
                file: performance.file.clone(),
                line: question.line,
                set: Some(question.act),
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<(Vec<String>, String)>, String> {
        let answers = OwnAnswer::parse(&Source::new("answers.csv", text)).map_err(|it| it.0[0].message.clone())?;
        Ok(answers.into_iter().map(|it| (it.questions, it.answer)).collect())
    }

    #[test]
    fn a_sheet_reads_the_same_however_it_was_saved() {
        let clean = read("question,answer\nAny hooks?|Where do coats go?,\"Yes, by the {stairs}.\"\n").unwrap();
        assert_eq!(clean, [(vec!["Any hooks?".into(), "Where do coats go?".into()], "Yes, by the {stairs}.".into())]);
        for saved in [
            "Our answers;\nAnswer;Question\n;\nYes, by the {stairs}.;Any hooks? | Where do coats go?|\n",
            "QUESTION\tANSWER\n\"Any hooks?\nWhere do coats go?\"\t\"Yes, by\nthe {stairs}.\"",
        ] {
            assert_eq!(read(saved).unwrap(), clean);
        }
    }

    #[test]
    fn a_row_that_cannot_be_used_is_named() {
        for (rows, message) in [
            ("Any hooks?,", "has no answer"),
            ("?,Yes.", "has no question"),
            ("Any hooks?,Yes.\nany hooks,No.", "already has the answer \"Yes.\""),
            ("Any hooks?,Yes, by the stairs.", "under no column"),
        ] {
            assert!(read(&format!("question,answer\n{rows}")).unwrap_err().contains(message), "{rows}");
        }
    }
}
