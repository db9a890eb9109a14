//! Plays the conversations in `tests/visits`.
//!
//! | line | meaning |
//! |---|---|
//! | `scenario NAME` | the first line |
//! | `say WORDS [act]` | the first option has that act, and is tapped |
//! | `wait SECONDS`, `see ROLE ACTION [ITEM]` | time passes; someone is seen to act |
//! | `steps A B`, `robot A B` | the kiosk then took those steps in that order, among others; sent just those commands |
//! | `says TEXT`, `alerts TEXT` | a reply or an alert had that text |
//! | `order 2 latte large; 1 tea`, `placed`, `not placed`, `ended` | the state of the visit |

use serde_json::{Value, json};

use crate::program::{Chat, each, steps};

fn order(answer: &Value) -> String {
    let line = |line: &Value| {
        let mut options = each(line, "options", "name");
        options.sort_unstable();
        format!("{} {} {}", line["quantity"], line["item"].as_str().unwrap(), options.join(" ")).trim().to_owned()
    };
    answer["order"].as_array().unwrap().iter().map(line).collect::<Vec<_>>().join("; ")
}

fn holds(chat: &mut Chat, answer: &mut Value, line: &str) -> bool {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let words: Vec<&str> = rest.splitn(3, ' ').collect();
    match word {
        "say" => {
            let (said, act) = rest.strip_suffix(']').unwrap().rsplit_once(" [").unwrap();
            *answer = chat.send(json!({ "say": said }));
            if answer["options"][0]["act"] != act {
                return false;
            }
            *answer = chat.send(json!({ "choose": 0 }));
        }
        "wait" => *answer = chat.send(json!({ "wait": rest.parse::<u32>().unwrap() })),
        "see" => {
            let args = words.get(2).map_or(json!({}), |item| json!({ "item": item }));
            *answer = chat.send(json!({ "observe": { "role": words[0], "action": words[1], "args": args } }));
        }
        "steps" => {
            let mut taken = steps(answer).into_iter();
            return rest.split(' ').all(|step| taken.any(|it| it == step));
        }
        "robot" => return each(answer, "commands", "action").join(" ") == rest,
        "says" => return answer["replies"].to_string().to_lowercase().contains(&rest.to_lowercase()),
        "alerts" => return each(answer, "alerts", "text").concat().contains(rest),
        "order" => return order(answer) == rest,
        "placed" | "ended" => return answer[word] == true,
        "not" => return answer[rest] == false,
        _ => panic!("no such line: {line}"),
    }
    answer.get("error").is_none()
}

#[test]
fn every_conversation_goes_as_written() {
    let mut failures = Vec::new();
    let files: Vec<_> = std::fs::read_dir("tests/visits").unwrap().map(|entry| entry.unwrap().path()).collect();
    for path in &files {
        let text = std::fs::read_to_string(path).unwrap();
        let mut lines = text.lines().enumerate().filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let mut chat = Chat::start(lines.next().unwrap().1.strip_prefix("scenario ").unwrap());
        let mut answer = Value::Null;
        if let Some((index, line)) = lines.find(|(_, line)| !holds(&mut chat, &mut answer, line)) {
            let options = each(&answer, "options", "text");
            let seen =
                format!("{:?}\n  {}\n  {}\n  {:?}", steps(&answer), answer["replies"], order(&answer), &options[..3]);
            failures.push(format!("{}:{}: {line}\n  {seen}", path.display(), index + 1));
        }
    }
    assert!(!files.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}
