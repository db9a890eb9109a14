//! An effect needs its cause: nothing is served that was not ordered, or served twice.

use super::Candidate;

pub fn object(candidate: &Candidate) -> Option<String> {
    let Candidate { repertoire, scene, token, .. } = *candidate;
    let cause = *repertoire.memory.causes.of(token).first()?;
    let is_uncalled_for = !scene.calls_for(repertoire, token);
    is_uncalled_for.then(|| format!("nothing calls for it, as \"{}\" would", repertoire.scenario.kind(cause)))
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_the_kiosk_serves_what_nobody_asked_for() {
        let asking = "== aside ==|guest: Soup, please. [ask]|host: Right. [agree]";
        let table = Table::staged(
            "",
            &[&format!(
                "== first ==|guest: Hello. [hello]|host: Hi. [hi]|{asking}|== second ==|host: Your soup. [serve, because ask]"
            )],
        );
        assert!(!table.clone().say("Hello.", "hello").has_taken("serve"));
        assert!(table.clone().say("Soup, please.", "ask").has_taken("serve"));
        assert!(table.without(Critic::CausalChain).say("Hello.", "hello").has_taken("serve"));
    }
}
