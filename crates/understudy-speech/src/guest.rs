//! How loud this visit's guest is, so that a softer voice between their turns is not taken for theirs.
//!
//! That one number is all that is kept of a voice, and it goes when the visit does.

use understudy_wire::VisitId;

use super::talker::OTHER_VOICE;
use super::{FRAME, RATE};

/// A turn that is this many decibels softer than the guest's earlier ones may be somebody else's.
const DOUBTFUL_VOICE: f32 = 8.0;
/// The level fades by this much each second, so that nobody is shut out for long by one shout.
const FADING: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Whose {
    Guest,
    Doubtful,
    Other,
}

#[derive(Default)]
pub(super) struct Guest {
    visit: Option<VisitId>,
    level: Option<f32>,
    /// While a recording is heard, the level of its loudest voice.
    pub loudest_in_recording: Option<f32>,
}

impl Guest {
    /// `None` between visits. The turn that begins a visit is heard before the visit is known.
    pub fn serve(&mut self, visit: Option<VisitId>) {
        if self.visit.is_some() && self.visit != visit {
            self.level = None;
        }
        self.visit = visit;
    }

    pub fn note_turn(&mut self, level: f32) {
        self.level = Some(self.remembered().map_or(level, |before| before.max(level)));
    }

    pub fn pass_frame(&mut self) {
        self.level = self.level.map(|level| level - FADING * FRAME as f32 / RATE as f32);
    }

    pub fn whose(&self, level: f32) -> Whose {
        let is_below = |other: Option<f32>, by: f32| other.is_some_and(|other| level < other - by);
        if is_below(self.remembered(), OTHER_VOICE) || is_below(self.loudest_in_recording, DOUBTFUL_VOICE) {
            Whose::Other
        } else if is_below(self.remembered(), DOUBTFUL_VOICE) {
            Whose::Doubtful
        } else {
            Whose::Guest
        }
    }

    fn remembered(&self) -> Option<f32> {
        self.level.filter(|_| self.visit.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_a_turn() -> Guest {
        let mut guest = Guest::default();
        guest.note_turn(-20.0);
        guest.serve(Some(VisitId("first".into())));
        guest
    }

    #[test]
    fn a_voice_is_judged_by_the_turn_that_began_the_visit_and_by_no_other_visit() {
        let judged = [-10.0, -25.0, -30.0, -40.0].map(|level| after_a_turn().whose(level));
        assert_eq!(judged, [Whose::Guest, Whose::Guest, Whose::Doubtful, Whose::Other]);
        for next in [None, Some(VisitId("second".into()))] {
            let mut guest = after_a_turn();
            guest.serve(next);
            assert_eq!(guest.level, None);
        }
    }

    #[test]
    fn a_shout_shuts_nobody_out_for_long() {
        let mut guest = after_a_turn();
        (0..crate::frames(60_000)).for_each(|_| guest.pass_frame());
        assert_eq!(guest.whose(-35.0), Whose::Guest);
    }
}
