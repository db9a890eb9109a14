//! An effect needs its cause: nothing is served that was not ordered, or served twice.

use super::Candidate;

pub fn object(candidate: &Candidate) -> Option<String> {
    let Candidate { repertoire, scene, token, .. } = *candidate;
    let cause = *repertoire.memory.causes.of(token).first()?;
    let is_uncalled_for = !scene.calls_for(repertoire, token);
    is_uncalled_for.then(|| format!("nothing calls for it, as \"{}\" would", repertoire.scenario.kind(cause)))
}
