// The tagging view: the list of performances, and opening, suggesting and saving one.

/** @import { Refusal, Script } from "./types.js" */

import { action, ask, edit, field, linkTo, once, refresh, scenario, showRefusal, showSaved, view } from "./desk.js";
import { byId, chip, element, when } from "./dom.js";
import { change, choose, editor, isChanged, tag, typeInto, undo } from "./editor.js";
import { clearMistakes, drafts, showBeside } from "./forms.js";
import { drawInspector } from "./inspector.js";
import { hideNews, showNews } from "./news.js";
import { drawTimeline } from "./timeline.js";

/** An import may have thousands. The search box finds the rest. */
const MOST_LISTED = 300;
/** How many changes can still be undone after a reload. */
const MOST_STORED = 20;
/** The address of a performance that is not in the folder yet starts with this. */
const UNSAVED = "unsaved ";

/** The open performance's file, or its name as an unsaved one. */
let address = "";

const draftOf = (/** @type {string} */ address) => drafts.get(`scene ${address}`);

/** @returns {string[]} */
const unsaved = () => (drafts.get("unsaved") ?? []).filter(draftOf);

/** @param {Script | undefined} script */
export function openUnsaved(script) {
  if (!script) return;
  const name = UNSAVED + script.title;
  if (!draftOf(name)) drafts.set(`scene ${name}`, { file: "", version: "", script, saved: "", history: [] });
  drafts.set("unsaved", [...new Set([name, ...unsaved()])]);
  hideNews();
  location.assign(linkTo(name));
}

/** @param {string} file */
export async function showTag(file) {
  const wanted = file || address;
  const isThere = scenario.performances.some((it) => it.file === wanted);
  const opened = draftOf(wanted) ?? (isThere ? await read(wanted) : undefined);
  const nothing = { file: "", saved: "", script: { title: "", source: "", events: [], cues: [], notes: [] } };
  const start = wanted === address && opened ? {} : { history: [], anchor: 0, cursor: 0, linking: null };
  address = opened ? wanted : "";
  Object.assign(editor, start, opened ?? nothing);
  showFiles();
  choose(editor.cursor, true);
  if (!byId("tag-view").contains(document.activeElement) || document.activeElement?.closest("#files"))
    byId("cues").focus();
}

/** @param {string} file */
async function read(file) {
  const [script, version] = (await ask("open", { file })) ?? [];
  return script && { file, version, script, saved: JSON.stringify(script) };
}

function showFiles() {
  const row = (/** @type {string} */ file, /** @type {string} */ title, /** @type {Node[]} */ ...chips) => {
    const link = element("a", "", element("span", "", title), ...chips);
    return element("li", "", Object.assign(link, { href: linkTo(file), ariaCurrent: String(file === address) }));
  };
  const words = field("find").value.toLowerCase();
  const found = scenario.performances.filter(({ file, title }) => `${file} ${title}`.toLowerCase().includes(words));
  const urgency = (/** @type {(typeof found)[0]} */ it) => Math.sign(it.untagged + it.suggested) + Number(it.is_own);
  const listed = found.sort((one, other) => urgency(other) - urgency(one)).slice(0, MOST_LISTED);
  const broken = [...new Set(scenario.mistakes.map(({ file }) => file))].map((file) => {
    const link = element("a", "", element("span", "", file.replace("performances/", "")), chip("has a mistake", "bad"));
    return element("li", "", Object.assign(link, { href: "#changes" }));
  });
  byId("files").replaceChildren(
    ...broken,
    ...unsaved().map((name) => row(name, name.slice(UNSAVED.length), chip("not saved", "warning"))),
    ...listed.map(({ file, title, untagged, suggested }) => {
      const state = draftOf(file) ? "not saved" : untagged ? "untagged" : suggested ? "to review" : "";
      return row(file, title || file, ...when(state, () => chip(state, "warning")));
    }),
  );
}

editor.draw = () => {
  const { script, file, version, saved, history } = editor;
  const draft = { file, version, script, saved, history: history.slice(-MOST_STORED) };
  if (address) drafts.set(`scene ${address}`, isChanged() ? draft : null);
  if (document.activeElement !== byId("opened")) field("opened").value = script.title;
  const enabled = {
    opened: address !== "",
    suggest: script.cues.some((cue) => cue.suggested || (!cue.junk && (!cue.name || cue.event === null))),
    "accept-all": script.cues.some((cue) => cue.suggested),
    undo: history.length > 0,
    save: isChanged(),
    delete: address !== "",
  };
  for (const [id, isEnabled] of Object.entries(enabled)) field(id).disabled = !isEnabled;
  for (const id of ["save-copy", "reopen"]) byId(id).hidden = !file || !isChanged();
  drawTimeline();
  drawInspector();
};

/** @param {Refusal} refusal */
function refuse(refusal) {
  if (refusal.step !== null) choose(refusal.step, false);
  if (refusal.is_conflict) showRefusal({ ...refusal, details: ["Save a copy, or drop your changes to see the file."] });
  else showBeside(byId("inspector"), refusal);
}

/** @param {boolean} asCopy */
async function save(asCopy) {
  const [from, { file, version, script }] = [address, editor];
  const sent = JSON.stringify(script);
  clearMistakes(byId("inspector"));
  const done = await ask("save", { opened: file && !asCopy ? [file, version] : null, script }, refuse);
  if (!done) return;
  const [saved, newFile, newVersion] = done;
  drafts.set(`scene ${from}`, null);
  showSaved(saved);
  if (address === from) {
    address = newFile;
    Object.assign(editor, { file: newFile, version: newVersion, saved: sent });
    if (location.hash.startsWith("#tag")) history.replaceState(null, "", linkTo(newFile));
  }
  editor.draw();
  await refresh();
  showFiles();
}

/** What was dropped comes back with Undo. */
async function reopen() {
  const opened = await read(editor.file);
  if (!opened) return;
  hideNews();
  Object.assign(editor, { version: opened.version, saved: opened.saved });
  change(() => opened.script);
}

async function remove() {
  const [key, draft, { file, script }] = [`scene ${address}`, draftOf(address), editor];
  if (file && !(await edit({ delete: { file } }))) return;
  drafts.set(key, null);
  if (!file) showNews("good", `Dropped “${script.title}”.`, [], [action("Take back", () => openUnsaved(draft.script))]);
  address = "";
  history.replaceState(null, "", "#tag");
  await view.show();
}

byId("find").oninput = showFiles;
byId("opened").oninput = () => typeInto("opened", () => change((it) => ({ ...it, title: field("opened").value })));
byId("undo").onclick = undo;
byId("save").onclick = once(() => save(false));
byId("save-copy").onclick = once(() => save(true));
byId("reopen").onclick = once(reopen);
byId("delete").onclick = once(remove);
byId("accept-all").onclick = () => tag(() => ({}), [...editor.script.cues.keys()]);
byId("suggest").onclick = async () => {
  const asked = JSON.stringify(editor.script);
  const suggested = await ask("suggest", { script: editor.script });
  if (asked === JSON.stringify(editor.script)) change(() => suggested);
};
byId("tag-view").onkeydown = (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  const act = { s: () => byId("save").click(), z: isTyping ? undefined : undo }[event.key];
  if (!act || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  act();
};
addEventListener("resize", drawTimeline);
