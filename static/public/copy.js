// Adds the copy buttons. Without scripts or a secure origin there are none, and one click selects the whole command.
function addCopyButtons() {
  if (!navigator.clipboard) return;
  for (const box of document.querySelectorAll(".edition .copyable:not(:has(button))")) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", async () => {
      const copying = navigator.clipboard.writeText(box.querySelector("code").textContent);
      button.textContent = await copying.then(() => "Copied", () => "Failed");
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
    box.append(button);
  }
}

addCopyButtons();
document.addEventListener("htmx:afterSettle", addCopyButtons);
