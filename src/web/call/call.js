// One button, for the table whose key is in the address.

const [heading, button, status] = /** @type {[HTMLElement, HTMLButtonElement, HTMLElement]} */ (
  ["h1", "button", "p"].map((tag) => document.querySelector(tag))
);

/** @type {Record<number, string>} */
const ANSWERS = {
  200: "The robot has your call, and will come as soon as it can.",
  404: "This code is not in use. Please ask a member of staff.",
  429: "The robot has your call already.",
};
const NO_ANSWER = "The robot cannot be reached. Please ask a member of staff.";

/** @param {"GET" | "POST"} method */
const ask = (method) => fetch(`tables/${encodeURIComponent(location.hash.slice(1))}`, { method }).catch(() => null);

/** @param {Response | null} answer */
function tell(answer) {
  status.textContent = ANSWERS[answer?.status ?? 0] ?? NO_ANSWER;
}

button.onclick = async () => tell(await ask("POST"));
addEventListener("hashchange", () => location.reload());

const table = await ask("GET");
if (table?.ok) heading.textContent = await table.text();
else tell(table);
button.disabled = !table?.ok;

export {};
