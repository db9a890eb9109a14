//! Reads `house_topics.txt`: the things that guests commonly ask about a place.

pub struct HouseTopic {
    pub wordings: Vec<&'static str>,
    pub is_common: bool,
    /// The other topics that an answer to this one mostly settles, by their places in the list.
    pub serves: Vec<usize>,
}

pub fn house_topics() -> Vec<HouseTopic> {
    let lines = include_str!("house_topics.txt").lines().filter(|line| !line.starts_with('#'));
    let lines: Vec<(&str, &str)> = lines.filter_map(|line| line.split_once(':')).collect();
    let place =
        |name: &str| lines.iter().position(|(head, _)| head.trim_start_matches('*').split(' ').next() == Some(name));
    let topic = |&(head, wordings): &(&str, &'static str)| HouseTopic {
        wordings: wordings.split('|').map(str::trim).collect(),
        is_common: head.starts_with('*'),
        serves: head.split(' ').skip(2).filter_map(place).collect(),
    };
    lines.iter().map(topic).collect()
}

#[test]
fn every_topic_that_is_served_is_in_the_list() {
    let heads = include_str!("house_topics.txt").lines().filter_map(|line| line.split_once(':'));
    let named: usize = heads.filter(|it| !it.0.starts_with('#')).map(|it| it.0.split(' ').skip(2).count()).sum();
    assert_eq!(house_topics().iter().map(|topic| topic.serves.len()).sum::<usize>(), named);
}
