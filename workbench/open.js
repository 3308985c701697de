// The only script that a lab's page loads by itself. The rest waits for the student's click.
for (const root of document.querySelectorAll(".workbench")) {
  const button = root.querySelector("[data-part=open]");
  const status = root.querySelector("[data-part=opening]");
  button.addEventListener("click", async () => {
    button.disabled = true;
    status.textContent = "Opening…";
    try {
      (await import("./workbench.js")).open(root);
    } catch (error) {
      console.error(error);
      status.textContent =
        location.protocol === "file:"
          ? "The workbench cannot run from a file. In the site's folder, run: python -m http.server"
          : "The workbench did not load. Check your connection, then reload this page.";
    }
  });
}
