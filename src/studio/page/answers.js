// The owner's answers, and trying any words to see what the kiosk would do.

/** @import { AnswerRow, Trial } from "./types.js" */

import { action, ask, edit, field, linkTo, scenario, view } from "./desk.js";
import { button, byId, chip, element, setText, when } from "./dom.js";
import { fill, onSubmit, valuesOf } from "./forms.js";
import { hideNews, showNews } from "./news.js";

export function showAnswers() {
  const [words, { was }] = [field("find-answer").value.toLowerCase(), valuesOf(byId("teach"))];
  const found = scenario.answers.filter((it) => `${it.questions} ${it.answer}`.toLowerCase().includes(words));
  byId("answers").replaceChildren(...found.reverse().map(row));
  setText("teach-title", was ? "Change an answer" : "Teach an answer");
  byId("teach-cancel").hidden = !was;
}

/** @param {Record<string, string>} values */
function startOn(values) {
  const typed = valuesOf(byId("teach"));
  const bringBack = button("Bring it back", "", () => {
    hideNews();
    startOn(typed);
  });
  if (typed.answer && !scenario.answers.some(({ answer }) => answer === typed.answer)) {
    showNews("quiet", `“${typed.answer}” was not saved.`, [], [bringBack]);
  }
  fill(byId("teach"), values);
  showAnswers();
  byId("teach").scrollIntoView();
}

/** @param {AnswerRow} answer */
function row({ questions, answer, scene }) {
  const [question = "", ...others] = questions;
  const buttons = scene
    ? [Object.assign(element("a", "", "Open its scene"), { href: linkTo(scene) })]
    : [
        button("Change", "", () => startOn({ was: question, question: questions.join("\n"), answer })),
        action("Remove", async () => (await edit({ remove_answer: { question } })) && view.show()),
      ];
  const wordings = others.map((other) => element("small", "", other));
  const text = element("div", "", element("strong", "", question), ...wordings, element("p", "", answer));
  return element("li", "card", text, element("div", "buttons", ...buttons));
}

/**
 * @param {string[]} turns
 * @param {Trial} trial
 */
function showTrial(turns, { option, sure, others, replies, order, placed, answer, why, is_miss: isMiss }) {
  const keep = () => edit({ check: { turns, leads_to: answer ?? option } });
  byId("trial").replaceChildren(
    ...when(!isMiss, () =>
      element(
        "p",
        "",
        `It offers “${option}” `,
        chip(sure ? "goes ahead" : "waits for a tap", sure ? "good" : "warning"),
      ),
    ),
    element("p", "reply", replies.join(" ") || "It says nothing."),
    ...when(order.length, () => element("p", "", `${placed ? "Sent" : "On the order"}: ${order.join(", ")}`)),
    ...why.map((line) => element("small", "", line)),
    ...when(others.length, () => element("small", "", `Lower options: ${others.map((it) => `“${it}”`).join(" ")}`)),
    element(
      "div",
      "buttons",
      ...when(!isMiss, () => action("Keep as a check", keep)),
      button("Teach an answer to this", "", () => startOn({ question: turns.at(-1) ?? "" })),
    ),
  );
}

onSubmit("teach", async ({ was, question = "", answer = "" }, refuse) => {
  if (!(await edit({ answer: { was: was || null, questions: question, answer } }, refuse))) return;
  // The owner may have begun the next one while this was being checked.
  const now = valuesOf(byId("teach"));
  if (now.question === question && now.answer === answer) fill(byId("teach"), {});
  await view.show();
});
onSubmit(
  "try",
  async ({ words = "" }, refuse) => {
    const turns = words.split("|").flatMap((turn) => turn.trim() || []);
    const trial = await ask("try", { turns }, refuse);
    if (trial) showTrial(turns, trial);
  },
  false,
);
byId("teach-cancel").onclick = () => startOn({});
byId("find-answer").oninput = showAnswers;
