// Keys, menus and error messages. The pages work without it, and it sends nothing unless a person acts.

const UNREACHABLE = "Vedette cannot be reached, so nothing was saved. Try again.";
const voted = []; // the ids of the stories that `u` goes back through
const stories = () => [...document.querySelectorAll(".story")];
const current = () => document.querySelector(".story.current");

function select(story, reveal) {
  if (!story) return;
  current()?.classList.remove("current");
  story.classList.add("current");
  if (reveal) {
    story.focus({ preventScroll: true });
    story.scrollIntoView({ block: "nearest" });
  }
}

function move(step) {
  const all = stories();
  select(all[current() ? all.indexOf(current()) + step : 0], true);
}

function vote(key) {
  if (!current()) return move(1);
  current().querySelector(`[data-key="${key}"]:not([aria-pressed="true"])`)?.click();
  move(1);
}

function undo() {
  const story = document.getElementById(voted.at(-1)) ?? current();
  select(story, true);
  story?.querySelector(".undo")?.click();
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  y: () => vote("y"),
  n: () => vote("n"),
  u: undo,
  o: () => current()?.querySelector(".headline a")?.click(),
  Escape: closeMenus,
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, textarea, select");
  const heldVote = event.repeat && !"jk".includes(event.key);
  if (typing || heldVote || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
  keys[event.key]();
});

document.addEventListener("click", (event) => {
  select(event.target.closest(".story"));
  closeMenus(event.target.closest(".menu"));
  if (event.target.id === "alert") warn("");
  if (event.target.matches("[data-print]")) print();
});

document.addEventListener("change", (event) => {
  const field = event.target;
  if (!field.closest("[data-live]")) return;
  if (field.matches(".filters select:not([name=period])")) field.classList.toggle("set", field.value !== "");
  field.form.requestSubmit();
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".votes")) return;
  const id = event.target.closest(".story").id;
  if (voted.includes(id)) voted.splice(voted.indexOf(id), 1);
  if (!event.submitter?.matches(".undo")) voted.push(id);
}, true);

document.addEventListener("toggle", (event) => {
  if (event.target.matches(".menu[open]")) event.target.lastElementChild.scrollIntoView({ block: "nearest" });
}, true);

function warn(message) {
  document.getElementById("alert").textContent = message;
}

document.addEventListener("submit", () => warn(""), true);
document.addEventListener("htmx:error", () => warn(UNREACHABLE));
document.addEventListener("htmx:response:error", ({ detail: { ctx } }) => {
  const ours = ctx.response.headers.get("Content-Type")?.startsWith("text/plain"); // a proxy sends a page, or nothing
  warn((ours && ctx.text) || UNREACHABLE);
});

document.addEventListener("htmx:after:swap", () => {
  const tally = document.querySelector(".tally");
  if (!tally) return;
  const done = document.querySelectorAll("[data-vote]").length;
  tally.querySelector("progress").value = tally.querySelector("output").value = done;
});

const opened = document.querySelector(".story:target") ?? current();
select(opened);
if (!location.hash) opened?.scrollIntoView({ block: "nearest" }); // some mail gateways drop the fragment
