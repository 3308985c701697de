// The only script that a page loads by itself. The rest waits until the student wants it.
import { showScores } from "./scores.js";
import { storageKey } from "./site.js";

const OPENED = storageKey(":opened");
const root = document.querySelector(".workbench");

showScores();
addEventListener("storage", showScores);
addEventListener("pageshow", showScores); // The Back button brings a page back as it was.
if (root) offerWorkbench();

function offerWorkbench() {
  for (const button of document.querySelectorAll("[data-part=open], .to-the-bench")) {
    button.hidden = false;
    button.addEventListener("click", () => open(button));
  }
  const hasOpened = withStorage(() => localStorage.getItem(OPENED));
  if (hasOpened && !navigator.connection?.saveData) {
    import("./workbench.js").then((workbench) => workbench.warmUp(), console.warn);
  }
}

async function open(button) {
  const status = root.querySelector("[data-part=opening]");
  button.ariaDisabled = "true";
  status.textContent = "Opening…";
  try {
    (await import("./workbench.js")).open(root, button);
    status.textContent = "";
    withStorage(() => localStorage.setItem(OPENED, "yes"));
  } catch (error) {
    console.error(error);
    status.textContent =
      location.protocol === "file:"
        ? "The workbench cannot run from a file on this computer. Open the course's web address."
        : "The workbench did not load. Check your connection, then reload this page.";
    status.scrollIntoView({ block: "center" });
  }
  button.ariaDisabled = null;
}

function withStorage(action) {
  try {
    return action();
  } catch {
    return null; // It is blocked, and Python only starts later for that.
  }
}
