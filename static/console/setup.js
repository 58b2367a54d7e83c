// Help with setting Radar up: dropped files, the time zone, and the line that connects a mail server.
import { isChanged, on } from "./page.js";

for (const name of ["dragover", "dragleave", "drop"]) {
  on(name, (event) => {
    const zone = event.target.closest?.(".dropzone");
    if (!zone) return;
    event.preventDefault();
    zone.classList.toggle("over", name === "dragover");
    if (name === "drop") zone.querySelector("[type=file]").files = event.dataTransfer.files;
  });
}

function guessZone() {
  const zones = document.querySelector("select[data-guess-zone]");
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zones && [...zones.options].some(({ value }) => value === here)) zones.value = here;
}

on("htmx:afterSettle", guessZone);
guessZone();

// These fields belong to no form, so the password never leaves the browser.
function spellMailLine() {
  const speller = document.querySelector("#smtp");
  if (!speller || ![...speller.querySelectorAll("input")].some(isChanged)) return;
  const [host, port, user, password] = [...speller.querySelectorAll("input")].map(({ value }) => value.trim());
  const login = user ? `${encodeURIComponent(user)}:${encodeURIComponent(password)}@` : "";
  speller.querySelector("code").textContent = `RADAR_SMTP_URL=${port === "465" ? "smtps" : "smtp"}://${login}${host}:${port}`;
}

on("input", spellMailLine);
on("htmx:afterSettle", spellMailLine);
