// The tagging view: the list of performances, and opening, suggesting and saving one.

import { ask, field, linkTo, refresh, scenario, showTrouble } from "./desk.js";
import { byId, chip, element, setText, when } from "./dom.js";
import { change, editor, isChanged, tag, undo } from "./editor.js";
import { drawInspector } from "./inspector.js";
import { drawTimeline } from "./timeline.js";

/** An import may have thousands. The search box finds the rest. */
const MOST_LISTED = 300;

/** @param {string} file */
export async function showTag(file) {
  const wanted = file || editor.file;
  const keepsChanges = isChanged() && (wanted === editor.file || !confirm(`Drop the changes to ${editor.file}?`));
  const opened = wanted && !keepsChanges ? await ask("open", { file: wanted }) : undefined;
  if (opened) {
    const [script, version] = opened;
    const saved = JSON.stringify(script);
    Object.assign(editor, { file: wanted, version, script, saved, history: [], anchor: 0, cursor: 0, linking: null });
  }
  showFiles();
  editor.draw();
  byId("cues").focus();
}

function showFiles() {
  const words = field("find").value.toLowerCase();
  const found = scenario.performances.filter(({ file, title }) => `${file} ${title}`.toLowerCase().includes(words));
  found.sort((one, other) => Math.sign(other.untagged + other.suggested) - Math.sign(one.untagged + one.suggested));
  const rows = found.slice(0, MOST_LISTED).map(({ file, title, untagged, suggested }) => {
    const link = element(
      "a",
      "",
      element("span", "", title || file),
      ...when(untagged, () => chip("untagged", "bad")),
      ...when(suggested && !untagged, () => chip("to review", "warning")),
    );
    return element("li", "", Object.assign(link, { href: linkTo(file), ariaCurrent: String(file === editor.file) }));
  });
  byId("files").replaceChildren(...rows);
}

editor.draw = () => {
  const { script, file, history } = editor;
  if (file) setText("opened", script.title || file);
  const enabled = {
    suggest: script.cues.some((cue) => !cue.junk && (!cue.name || cue.event === null)),
    "accept-all": script.cues.some((cue) => cue.suggested),
    undo: history.length > 0,
    save: isChanged(),
    "save-copy": isChanged(),
  };
  for (const [id, isEnabled] of Object.entries(enabled)) field(id).disabled = !isEnabled;
  drawTimeline();
  drawInspector();
};

async function save() {
  const { file, version, script } = editor;
  const saved = JSON.stringify(script);
  const next = await ask("save", { file, version, script });
  if (!next) return;
  showTrouble(null);
  if (editor.file === file) Object.assign(editor, { version: next, saved });
  await refresh();
  showFiles();
  editor.draw();
}

byId("find").oninput = showFiles;
byId("undo").onclick = undo;
byId("save").onclick = save;
byId("accept-all").onclick = () => tag(() => ({}), [...editor.script.cues.keys()]);
byId("suggest").onclick = async () => {
  const asked = JSON.stringify(editor.script);
  const suggested = await ask("suggest", { script: editor.script });
  if (asked === JSON.stringify(editor.script)) change(() => suggested);
};
byId("save-copy").onclick = async () => {
  const file = await ask("save_copy", { script: editor.script });
  if (!file) return;
  editor.file = "";
  location.assign(linkTo(file));
};
byId("tag-view").onkeydown = (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  const act = { s: save, z: isTyping ? undefined : undo }[event.key];
  if (!act || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  // A field gives up its words when it loses the focus.
  byId("cues").focus();
  act();
};
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());
addEventListener("resize", drawTimeline);
