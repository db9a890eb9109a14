// Each robot with its queue, which is put together from the kiosks that share it.

/** @import { Task } from "./types.js" */

import { confirm } from "./dialog.js";
import { button, chip, element, setText, when } from "./dom.js";
import { kiosks, nameOf, presenceOf, robots } from "./fleet.js";
import { forgetButton } from "./forget.js";
import { icon, listed, presenceLabel, settle, showList } from "./parts.js";
import { control } from "./requests.js";
import { release, stop } from "./stop.js";

export function showRobots() {
  const all = robots().map(({ id, device, users, held, confirmed }) => {
    const queue = users.flatMap((user) => user.kiosk.tasks.map((task) => ({ ...task, from: user.id })));
    queue.sort((one, other) => Number(other.state === "running") - Number(one.state === "running"));
    return { id, presence: presenceOf(device), held, confirmed, queue, serves: users.map((user) => nameOf(user.id)) };
  });
  showList("robots", all, ({ id, presence, held, confirmed, queue, serves }) => {
    const name = element("div", "name", element("h2", "", id), presenceLabel(presence));
    if (held) name.append(confirmed ? chip("stopped", "warning") : chip("stop unconfirmed", "bad"));
    const hold = held ? button("Release", "", () => release(id)) : button("Stop", "danger", () => stop(id));
    const tasks = element("ol", "queue", ...queue.map(drawTask));
    tasks.dataset.empty = "Nothing to do.";
    return element(
      "article",
      "robot card",
      element("div", "head", icon("robot"), name, ...when(presence === "offline", () => forgetButton(id)), hold),
      element("p", "serves", serves.length > 0 ? `Works for ${listed(serves)}` : "No kiosk uses it."),
      tasks,
    );
  });
}

/** The tab counts the tasks that need a person. */
export function showRobotNews() {
  const stuck = kiosks().flatMap(({ kiosk }) => kiosk.tasks.filter((task) => task.unknown || task.state === "blocked"));
  setText("robots-count", stuck.length > 0 ? String(stuck.length) : null);
}

/** @param {Task} task */
function stateChip({ state, unknown, cancelling }) {
  if (unknown) return chip("unknown", "bad");
  if (cancelling) return chip("cancelling", "warning");
  if (state === "blocked") return chip(state, "bad");
  return chip(state ?? "sent", state === "running" ? "good" : "");
}

/** @param {Task & { from: string }} task */
function drawTask(task) {
  const { id, text, from, reason, unknown } = task;
  const ask = (/** @type {string} */ command, /** @type {string} */ what) => () => {
    settle("robots");
    control([from], { command, task: id }, `${what} “${text}”`);
  };
  const cancel = () =>
    confirm("Cancel this task?", [`${text}, for ${nameOf(from)}.`], {
      label: "Cancel the task",
      grave: true,
      act: ask("cancel", "Cancel"),
    });
  const detail = unknown ? "The robot has gone quiet. See what it has done, then choose." : reason;
  const choices = unknown
    ? [button("Done", "", ask("done", "Done")), button("Retry", "primary", ask("retry", "Retry"))]
    : [];
  return element(
    "li",
    unknown ? "task unknown" : "task",
    element(
      "div",
      "what",
      element("strong", "", text),
      element("p", "chips", stateChip(task), nameOf(from)),
      ...when(detail, () => element("p", "detail", `${detail}`)),
    ),
    element("div", "buttons", button("Cancel", "plain", cancel), ...choices),
  );
}
