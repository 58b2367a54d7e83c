// The queue's own keys, its focus, and text that was typed but not yet saved.
import { FIELD, find, on, press } from "./page.js";

const DECISIONS = new Set(["a", "i", "d", "s"]);
const links = () => [...document.querySelectorAll("#rows .item a")];
const boxes = () => [...document.querySelectorAll("#rows .item input")];
const current = () => find("#rows [aria-current]");

// While a request is out, the pane is about to change. Keys wait for the story they were meant for.
let out = null;
let waiting = [];
let before = {};

function move(by) {
  const all = links();
  const next = all[all.indexOf(current()) + by];
  (next ?? find(`#rows [rel=${by > 0 ? "next" : "prev"}]`))?.click();
}

function countSelected() {
  const count = find("#selected");
  if (count) count.textContent = `${boxes().filter((box) => box.checked).length} selected`;
}

function selectAll(checked = boxes().some((box) => !box.checked)) {
  for (const box of boxes()) box.checked = checked;
  countSelected();
}

on("radar:key", (event) => {
  const { key, repeat } = event.detail;
  if (!find(".queue")) return;
  const forSelected = find("#rows :checked") && find(`[data-bulk-key="${CSS.escape(key)}"]`);
  if (out && /^\S$/.test(key)) {
    // A second decision would fall on a story that has not been shown.
    if (!repeat && !(out.deciding && DECISIONS.has(key))) waiting.push(key);
  } else if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (key === "o") find("#pane").focus();
  else if (key === "Escape") selectAll(false);
  else if (repeat && key.length === 1) return;
  else if (key === "x") current()?.parentElement.querySelector("input").click();
  else if (key === "X") selectAll();
  else if (forSelected) forSelected.click();
  else return;
  event.preventDefault();
});

// The focus rests in the list, but it is the story that is being read.
on("keydown", (event) => {
  const pane = find("#pane");
  if (event.key !== " " || event.target !== current() || pane.scrollHeight <= pane.clientHeight) return;
  event.preventDefault();
  pane.scrollBy(0, pane.clientHeight * (event.shiftKey ? -0.8 : 0.8));
});

on("change", countSelected);
on("click", ({ target }) => target.closest("[data-select-all]") && selectAll());

on("htmx:beforeRequest", ({ detail }) => {
  if (!["page", "pane"].includes(detail.target.id) || detail.elt.matches("[data-live]")) return;
  const request = { deciding: detail.requestConfig.verb === "post" };
  out = request;
  detail.xhr.addEventListener("loadend", () => {
    if (out !== request) return;
    const keys = find("#trouble > :not([hidden]), #messages .error") ? [] : waiting;
    [out, waiting] = [null, []];
    for (const key of keys) if (!document.activeElement.matches(FIELD)) press(key);
  });
});

// The list's own forms were drawn while another story was in the pane.
on("htmx:configRequest", ({ detail }) => {
  if (detail.elt.matches(".ranking form") && location.search) detail.path = detail.path.split("?")[0] + location.search;
});

// Drafts

const draftKey = (form) => `draft:${form.closest("#pane").dataset.story}:${form.dataset.draft}`;
const typedIn = (form) => [...form.querySelectorAll("textarea, [type=text]")];

on("input", ({ target: { form } }) => {
  if (form?.dataset.draft) sessionStorage.setItem(draftKey(form), JSON.stringify(typedIn(form).map(({ value }) => value)));
});

on("click", ({ target }) => {
  if (target.closest("[data-discard]")) sessionStorage.removeItem(draftKey(target.closest("form")));
});

on("htmx:beforeSwap", ({ detail }) => {
  const form = detail.requestConfig.elt;
  const saved = form.dataset.draft && !detail.serverResponse.includes("data-draft");
  if (saved) sessionStorage.removeItem(draftKey(form));
});

function restoreDraft(form) {
  const draft = JSON.parse(sessionStorage.getItem(draftKey(form)));
  if (!draft) return;
  typedIn(form).forEach((field, index) => (field.value = draft[index]));
  form.querySelector("textarea").dispatchEvent(new Event("input", { bubbles: true }));
}

// Arriving

on("htmx:beforeSwap", ({ detail }) => {
  if (!["page", "pane"].includes(detail.target.id)) return;
  before = { story: find("#pane")?.dataset.story, list: find("#rows")?.scrollTop, pane: find("#pane")?.scrollTop };
});

function arrive() {
  const shown = find("#pane")?.dataset.story;
  find("#rows")?.scrollTo(0, before.list);
  for (const link of links()) link.ariaCurrent = link.dataset.story === shown ? "true" : null;
  current()?.focus({ preventScroll: true });
  if (shown === before.story) find("#pane")?.scrollTo(0, before.pane);
  else current()?.parentElement.scrollIntoView({ block: "nearest" });
  const editor = find("[data-draft]");
  if (editor) restoreDraft(editor);
  find("#pane [aria-invalid=true], #pane [autofocus]")?.focus();
}

on("htmx:afterSettle", ({ target }) => {
  if (["page", "pane"].includes(target.id)) arrive();
});

arrive();
