use super::*;

fn steps(text: &str, speaker: Option<&str>) -> Result<Vec<String>, Problem> {
    let (mut import, casting) = (Import::default(), Casting { speaker, kiosk: "host", guest: "guest" });
    read(&Source::decode("talk.txt", text.as_bytes()), &mut import, &casting)?;
    Ok(import.scripts[0].cues.iter().map(|cue| format!("{}: {}", cue.role, cue.text)).collect())
}

#[test]
fn each_way_of_saving_a_talk_reads_like_the_clean_one() {
    let clean =
        ["guest: When do you shut?", "host: At 6:30, but on Saturday: four o'clock.", "guest: Thanks.", "host: Bye."];
    let talk = |[a, b, c, d]: [&str; 4]| {
        format!("{a}When do you shut?\n{b}At 6:30, but on\nSaturday: four o'clock.\n{c}Thanks.\n{d}Bye.\n")
    };
    let mut saved: Vec<String> = [
        ["Guest: ", "Clerk: ", "Guest: ", "Clerk: "],
        ["Customer 1: ", "Waiter 1: ", "Customer2: ", "Waiter: "],
        ["Ana: ", "Clrek: ", "Ana: ", "Clerk: "],
        ["Geust: ", "\x1b[1;32mClerk:\x1b[0m ", "\x1b[33mGuest: ", "Head clerk: "],
        ["[10:01 AM] Ana: ", "[10:01 AM] Clerk: ", "[10:02 AM] Ben: ", "[10:02\u{202f}AM] Clerk: "],
        [
            "3/5/26, 9:59 - Calls are encrypted.\n3/5/26, 10:01 - Ana: ",
            "3/5/26, 10:01 - Clerk: ",
            "3/5/26, 10:02 - Ana: ",
            "3/5/26, 10:02 - Clerk: ",
        ],
        [
            "Ana Ruiz  10:01 AM\n",
            "\nClerk  10:01 AM\n",
            "\nAna Ruiz — Today at 10:02\n",
            "\nClerk, [03.05.2026 10:02]\n",
        ],
        ["Guest (00:01): ", "Clerk [00:00:03]: ", "10:02 <guest> ", "4. Clerk: "],
        ["Guest: (laughs) ", "Clerk (smiling): [coughs] ", "Guest: *nods* ", "(pause)\nClerk: "],
        [
            "1\n00:00:01,000 --> 00:00:02,000\nGUEST: ",
            "\n2\n00:00:02,000 --> 00:00:04,000\n- <i>Clerk:</i> ",
            "- Guest: ",
            "\n3\n00:00:05,000 --> 00:00:06,000\nClerk: ",
        ],
        [
            "WEBVTT\n\nNOTE taken at noon\n\n00:01.000 --> 00:02.000\n<v Ana>",
            "\nb\n00:02.000 --> 00:04.000 align:start\n<v.loud Clerk>",
            "\n00:04.000 --> 00:05.000\n<v Ana>",
            "\n00:05.000 --> 00:06.000\n<v Clerk>",
        ],
    ]
    .map(talk)
    .into();
    saved.push(saved[0].replace("but on\n", "but (sighs)\nClerk: on ").replace('\n', "\r\n"));
    for text in saved {
        assert_eq!(steps(&text, None).unwrap_or_else(|problem| panic!("{problem}")), clean, "{text}");
    }
    let numbered = talk(["Speaker 1: ", "Speaker 2: ", "Speaker 1: ", "Speaker 2: "]);
    assert_eq!(steps(&numbered, Some("Speaker 2")).unwrap(), clean);
}

#[test]
fn facts_and_turns_are_kept_where_they_look_like_remarks_times_or_speakers() {
    let talk = "Manager: Good morning\nAnna: Is there wifi?\nManager: Ring (020) 555 or press *12* before\n6:30 pm\n\
                for this:\nGuest network: heron22.";
    let reply = "host: Ring (020) 555 or press *12* before 6:30 pm for this: Guest network: heron22.";
    assert_eq!(steps(talk, None).unwrap(), ["host: Good morning", "guest: Is there wifi?", reply]);
}

#[test]
fn what_could_be_read_in_two_ways_names_its_line() {
    let unclear = steps("Guest: Is there a code?\nClerk: Here it is.\nDoor: 1234\n", None).unwrap_err();
    assert!(unclear.line == 3 && unclear.message.contains("\"door\""), "{unclear}");
    let broken = steps("1\n00:00:01,000 --> 00:00:02,000\nClerk: Hi.\n\n2\n00:00:02 --> later\nGuest: Hi.\n", None);
    assert_eq!(broken.unwrap_err().line, 6);
}
