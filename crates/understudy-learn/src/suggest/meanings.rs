//! What lines mean, as vectors in which every dish is just "something".

use std::collections::HashMap;
use std::sync::Arc;

use understudy_english::Lexicon;
use understudy_meaning::{Context, Reading};
use understudy_menu::Menu;
use understudy_orders::OrderSlot;
use understudy_script::Template;
use understudy_visit::Embed;
use understudy_visit::options::{direction, is_pronoun, normalize};

pub type Vector = Arc<[f32]>;

pub struct Meanings<'a> {
    menu: Menu,
    lexicon: Lexicon,
    embed: Embed<'a>,
    /// By the words as they were given, and by the text that was embedded.
    known: HashMap<String, Vector>,
    embedded: HashMap<String, Vector>,
}

impl<'a> Meanings<'a> {
    pub fn new(menu: &Menu, embed: Embed<'a>) -> Self {
        Self { menu: menu.clone(), lexicon: Lexicon::new(menu), embed, known: HashMap::new(), embedded: HashMap::new() }
    }

    pub fn menu(&self) -> &Menu {
        &self.menu
    }

    /// Forgets what it knows if this is another menu.
    pub fn use_menu(&mut self, menu: &Menu) {
        if *menu != self.menu {
            (self.menu, self.lexicon, self.known) = (menu.clone(), Lexicon::new(menu), HashMap::new());
        }
    }

    pub fn read(&self, words: &str) -> Reading {
        self.lexicon.read(&self.menu, words, &Context::default())
    }

    /// For words that answer the question for a name.
    pub fn read_as_name(&self, words: &str) -> Reading {
        self.lexicon.read(&self.menu, words, &Context { wants_name: true, ..Context::default() })
    }

    pub fn of(&mut self, words: &str) -> Vector {
        self.of_each(&[words.to_owned()]).remove(0)
    }

    pub fn of_each(&mut self, lines: &[String]) -> Vec<Vector> {
        let new: Vec<&String> = lines.iter().filter(|line| !self.known.contains_key(*line)).collect();
        let frames: Vec<String> = new.iter().map(|line| normalize(&self.read(line).frame)).collect();
        let vectors = self.vectors(&frames);
        self.known.extend(new.into_iter().cloned().zip(vectors));
        lines.iter().map(|line| Arc::clone(&self.known[line])).collect()
    }

    pub fn of_line(&mut self, line: &Template) -> Vector {
        self.of(&without_particulars(line))
    }

    /// Embeds texts as they stand, each only once.
    pub fn embed(&mut self, texts: &[String]) -> Vec<Vec<f32>> {
        self.vectors(texts).iter().map(|vector| vector.to_vec()).collect()
    }

    fn vectors(&mut self, texts: &[String]) -> Vec<Vector> {
        let new: Vec<String> = texts.iter().filter(|text| !self.embedded.contains_key(*text)).cloned().collect();
        let mut vectors = (self.embed)(&new).into_iter();
        self.embedded.extend(new.into_iter().map(|text| (text, vectors.next().unwrap_or_default().into())));
        texts.iter().map(|text| Arc::clone(&self.embedded[text])).collect()
    }
}

/// A performed line's dishes may be another menu's, so only its slots can say where they are.
pub fn without_particulars(line: &Template) -> String {
    let stand_in = |slot: &str, example: &str| {
        let is_guests_own =
            matches!(slot.parse(), Ok(OrderSlot::Unknown | OrderSlot::Allergy | OrderSlot::Allergen | OrderSlot::Note));
        Some(if is_guests_own || is_pronoun(example) { example } else { "something" }.to_owned())
    };
    line.fill(stand_in).unwrap_or_default()
}

/// The direction of some vectors' mean.
pub fn center<'a>(vectors: impl IntoIterator<Item = &'a Vector>) -> Vec<f32> {
    direction(vectors.into_iter().map(|vector| &**vector))
}
