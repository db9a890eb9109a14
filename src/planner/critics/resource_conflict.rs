//! The robot does one thing at a time, and takes nothing up while what it needs for that is in use.

use super::Candidate;
use crate::scenario::By;

pub fn object(candidate: &Candidate) -> Option<String> {
    let (scene, rule) = (candidate.scene, &candidate.kind().rule);
    if rule.by == Some(By::Robot) && scene.held {
        return Some("the robot has been stopped".to_owned());
    }
    if rule.by == Some(By::Robot) && scene.underway.is_some() {
        return Some("the robot is busy".to_owned());
    }
    rule.takes
        .as_ref()
        .filter(|&resource| scene.resources.contains(resource))
        .map(|resource| format!("the {resource} is in use"))
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_the_robot_is_sent_for_a_second_tray() {
        let play = |table: Table| table.order("a lemonade").order("a cola").ready(0).ready(1).actions();
        assert_eq!(play(Table::bundled("restaurant")), ["pick-up"]);
        assert_eq!(play(Table::bundled("restaurant").without(Critic::ResourceConflict)), ["pick-up", "pick-up"]);
    }
}
