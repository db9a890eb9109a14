//! The latest ids, so that a repeated message has no second effect.

use std::collections::VecDeque;

const REMEMBERED: usize = 4096;

/// What each of the latest ids was answered with.
pub struct Recent<T>(VecDeque<(String, T)>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Recent<T> {
    pub fn get(&self, id: &str) -> Option<&T> {
        self.0.iter().rev().find(|(known, _)| known == id).map(|(_, answer)| answer)
    }

    pub fn insert(&mut self, id: &str, answer: T) {
        self.0.retain(|(known, _)| known != id);
        self.0.push_back((id.to_owned(), answer));
        if self.0.len() > REMEMBERED {
            self.0.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_oldest_id_is_forgotten() {
        let mut recent = Recent::default();
        for id in 0..=REMEMBERED {
            recent.insert(&id.to_string(), id);
        }
        recent.insert("2", 0);
        assert_eq!([recent.get("0"), recent.get("1"), recent.get("2")], [None, Some(&1), Some(&0)]);
    }
}
