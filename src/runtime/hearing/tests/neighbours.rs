//! Whose words are taken when somebody else talks nearby.

use understudy_speech::audio::resample;

use super::*;

const THEIR_ORDER: &str = "One large cortado for me, please.";
const SURE: f32 = 0.7;

fn softer(sound: &[f32], decibels: f32) -> Vec<f32> {
    sound.iter().map(|sample| sample * 10_f32.powf(-decibels / 20.0)).collect()
}

fn neighbour(words: &str, decibels: f32) -> Vec<f32> {
    softer(&resample(&say(words), RATE, RATE * 9 / 8), decibels)
}

fn during(visit: &str) -> Hints {
    Hints { visit: Some(understudy_wire::VisitId(visit.into())), ..Hints::default() }
}

#[test]
fn a_neighbours_order_before_and_after_the_guests_is_left_out() {
    let theirs = neighbour(THEIR_ORDER, 16.0);
    let sound = between_silences([&theirs[..], &silence(0.3), &say(ORDER), &silence(0.3), &theirs].concat());
    let live = turns(&mut ears(), &sound).remove(0).1;
    for hearing in [live, ears().hear_recording(&sound).unwrap().unwrap()] {
        assert_says(&hearing, ORDER);
        assert!(hearing.confidence > SURE, "{hearing:?}");
    }
}

#[test]
fn a_voice_that_may_be_either_leaves_both_readings_and_no_certainty() {
    let mut ears = ears();
    ears.expect(during("first"));
    let sound = between_silences([say(ORDER), silence(0.2), neighbour(THEIR_ORDER, 10.0)].concat());
    let heard = turns(&mut ears, &sound);
    assert_says(&heard[0].1, ORDER);
    assert!(heard[0].1.rivals.iter().any(|(words, _)| words.contains("cortado")), "{heard:?}");
    assert!(heard.iter().all(|(_, hearing)| hearing.confidence < 0.5), "{heard:?}");
}

#[test]
fn a_guests_softer_afterthought_is_not_lost() {
    let afterthought = "And also a large cortado.";
    let sound = between_silences([say(ORDER), silence(0.4), softer(&say(afterthought), 10.0)].concat());
    assert_says(&only_turn(&sound).1, &format!("{ORDER} {afterthought}"));
}

#[test]
fn between_a_guests_turns_a_softer_voice_is_doubted_or_ignored_until_the_visit_ends() {
    let (mut ears, theirs) = (ears(), |decibels| between_silences(softer(&say(THEIR_ORDER), decibels)));
    ears.expect(during("first"));
    assert_eq!(turns(&mut ears, &between_silences(say(ORDER))).len(), 1);
    assert_eq!(listen(&mut ears, &theirs(20.0)), []);
    assert!(turns(&mut ears, &theirs(12.5))[0].1.confidence < 0.5);
    ears.expect(during("second"));
    assert!(turns(&mut ears, &theirs(20.0))[0].1.confidence > SURE);
}

#[test]
fn anybody_can_stop_a_robot() {
    let mut ears = new_ears();
    ears.expect(during("first"));
    assert_eq!(turns(&mut ears, &between_silences(say(ORDER))).len(), 1);
    ears.watch_for_stop(true);
    let hearing = turns(&mut ears, &between_silences(softer(&say("Stop!"), 20.0))).remove(0).1;
    assert_says(&hearing, "stop");
    assert!(hearing.confidence > SURE, "{hearing:?}");
}
