//! The loop deals with one post at a time: a table, or the aisle between them. The others are parked meanwhile.

use understudy_visit::{Floor, Input, Post, Purpose};

use super::Live;
use super::reloading::Successor;
use crate::runtime::Kiosk;
use crate::runtime::recorder::Recording;

/// All that the loop keeps for each post.
pub struct Parked {
    kiosk: Kiosk,
    recording: Recording,
    successor: Option<Successor>,
}

impl From<Kiosk> for Parked {
    fn from(kiosk: Kiosk) -> Self {
        Self { kiosk, recording: Recording::default(), successor: None }
    }
}

impl Live {
    pub(super) fn floors(&self) -> impl Iterator<Item = &Floor> {
        [&self.kiosk].into_iter().chain(self.parked.iter().map(|it| &it.kiosk)).map(|kiosk| &kiosk.floor)
    }

    /// `None` for the post in hand, and for one that there is not.
    pub(super) fn find_parked(&self, is_it: impl Fn(&Floor) -> bool) -> Option<usize> {
        self.parked.iter().position(|parked| is_it(&parked.kiosk.floor))
    }

    pub(super) fn find_table(&self, place: &str) -> Option<usize> {
        let layout = self.dispatch.site.layout.as_ref()?;
        let post = Post::Table(layout.tables[layout.table(place).ok()?].name.clone());
        self.find_parked(|floor| *floor.post() == post)
    }

    fn swap(&mut self, index: Option<usize>) {
        let Some(parked) = index.map(|index| &mut self.parked[index]) else { return };
        std::mem::swap(&mut self.kiosk, &mut parked.kiosk);
        std::mem::swap(&mut self.recorder.recording, &mut parked.recording);
        std::mem::swap(&mut self.reloading.successor, &mut parked.successor);
    }

    /// Does something at a parked post or, with `None`, at the one in hand.
    pub(super) fn at<T>(&mut self, index: Option<usize>, act: impl FnOnce(&mut Self) -> T) -> T {
        self.swap(index);
        let outcome = act(self);
        self.swap(index);
        outcome
    }

    pub(super) fn at_each(&mut self, mut act: impl FnMut(&mut Self)) {
        act(self);
        (0..self.parked.len()).for_each(|index| self.at(Some(index), &mut act));
    }

    pub(super) fn tell_table(&mut self, place: &str, input: Input) {
        self.at(self.find_table(place), |live| live.tell(input));
    }

    /// Takes leave of wherever the kiosk was, and gives this post the screen, the microphone and the voice.
    pub(super) fn stand(&mut self, post: &Post, purpose: Purpose) {
        let arrival = self.kiosk.floor.arrival(purpose);
        self.at_each(|live| {
            if live.kiosk.floor.post() != post && !live.kiosk.floor.is_away() {
                live.tell(Input::Leave);
            }
        });
        if let Some(index) = self.find_parked(|floor| floor.post() == post) {
            self.swap(Some(index));
            self.sound.set_volume(None);
        }
        self.tell(arrival);
    }
}
