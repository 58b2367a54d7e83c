// What every console page shares: keys, copying, and showing a request that failed.
// Each key presses a control that is on the page, so nothing here is needed to use Radar.
export const FIELD = "input:not([type=checkbox], [type=radio], [type=file]), textarea, select";
const TOAST_SECONDS = 8;

export const find = (selector) => document.querySelector(selector);
export const on = (name, listener) => document.addEventListener(name, listener);

function announce(text) {
  find("#announcer").textContent = text;
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

// Keys

function use(control) {
  const fold = control.closest("details");
  if (fold) fold.open = true;
  if (control.matches(FIELD)) control.focus();
  else control.click();
}

/** A page takes a key for itself by cancelling `radar:key`. */
export function press(key, repeat = false) {
  if (!document.dispatchEvent(new CustomEvent("radar:key", { detail: { key, repeat }, cancelable: true }))) return true;
  const control = find(`[data-key="${CSS.escape(key)}"]`);
  if (key === "?") find("#keys").showModal();
  else if (!control) return false;
  else if (!repeat) use(control);
  return true;
}

on("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing || !key || find("dialog[open]")) return;
  if (key === "Enter" && event.repeat && !target.matches("textarea")) return event.preventDefault();
  if (key === "Escape") closeMenus();
  if (target.matches(FIELD)) {
    if (key === "Escape") (find("#rows [aria-current]") ?? find("#main")).focus();
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.form?.querySelector("button.primary")?.click();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // Caps Lock must not turn one key into another.
  const meant = /^[a-z]$/i.test(key) ? (event.shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  if (press(meant, event.repeat)) event.preventDefault();
});

// Clicks

// By the second click of a double click, the button may already belong to the next story.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
  },
  { capture: true },
);

async function copy(button) {
  const code = button.parentElement.querySelector("code");
  const label = button.firstChild;
  try {
    await navigator.clipboard.writeText(code.textContent);
    label.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from plain HTTP on another machine.
    getSelection().selectAllChildren(code);
    label.textContent = "Selected";
  }
  announce(label.textContent);
  setTimeout(() => (label.textContent = "Copy"), 2000);
}

on("click", ({ target }) => {
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
  if (target.closest("#trouble [data-dismiss]")) showTrouble(null);
  else if (target.closest("[data-dismiss]")) target.closest(".toast").hidden = true;
  if (target.closest("[data-help]")) press("?");
  closeMenus(target.closest(".menu"));
});

// Requests

// A refresh that nobody asked for clears its own trouble, but not that of something the editor did.
let editorWasRefused = false;

function showTrouble(kind, unasked) {
  if (unasked && editorWasRefused) return;
  editorWasRefused = Boolean(kind) && !unasked;
  for (const toast of find("#trouble").children) toast.hidden = toast.dataset.trouble !== kind;
}

function troubleWith({ status, responseURL }) {
  if (status === 403 || new URL(responseURL).pathname === find("#trouble").dataset.login) return "login";
  if (status === 404) return "missing";
  return status >= 400 ? "server" : null;
}

export function isChanged(field) {
  if (field.options) return [...field.options].some((option) => option.selected !== option.defaultSelected);
  return field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

/** Whether a refresh that nobody asked for would take something away from the editor. */
function isInUse(region) {
  const typed = [...region.querySelectorAll(FIELD)].some((field) => field.value && field.value !== field.defaultValue);
  // htmx gives the focus back only to an element that has an id.
  const focused = region.contains(document.activeElement) && document.activeElement.matches(`${FIELD}, :not([id])`);
  return typed || focused || Boolean(region.querySelector("details[open], #rows :checked"));
}

// Signing in again changes the token, and the forms on this page still hold the old one.
on("htmx:configRequest", ({ detail }) => {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token && detail.verb === "post") detail.formData.set("csrfmiddlewaretoken", token);
});

on("htmx:sendError", ({ target }) => showTrouble("network", target.matches("[data-live]")));

on("htmx:beforeOnLoad", (event) => {
  const { xhr, elt, target } = event.detail;
  const trouble = troubleWith(xhr);
  const unasked = elt.matches("[data-live]");
  showTrouble(trouble, unasked);
  if (trouble || (unasked && isInUse(target))) event.preventDefault();
});

function arrive() {
  const toasts = [...document.querySelectorAll("#messages .toast")];
  if (toasts.length) announce(toasts.map((toast) => toast.querySelector("p").textContent).join(" "));
  for (const toast of toasts.filter((toast) => toast.matches(".success"))) {
    setTimeout(() => (toast.hidden = !toast.matches(":hover, :focus-within")), TOAST_SECONDS * 1000);
  }
  find("#page :is([aria-invalid=true], [data-refusal])")?.focus();
}

let shownPath = location.pathname;
let unsaved = [];

// One form's reply redraws the page, which must not cost what was typed into another. A story's pane has drafts.
on("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "page") return;
  const fields = [...detail.target.querySelectorAll("[id]:is(input, textarea, select):not(#pane *)")];
  unsaved = fields.filter((field) => field.form !== detail.requestConfig.elt && isChanged(field));
});

on("htmx:afterSettle", ({ target }) => {
  if (target.id !== "page") return;
  if (shownPath !== location.pathname) scrollTo(0, 0);
  else for (const field of unsaved) document.getElementById(field.id)?.replaceWith(field);
  shownPath = location.pathname;
  if (document.activeElement === document.body) find("#main").focus({ preventScroll: true });
  arrive();
});

arrive();
