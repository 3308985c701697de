const table = document.getElementById("students");
const headers = [...table.tHead.rows[0].cells];
const students = [...table.tBodies[0].rows];
const byText = new Intl.Collator(undefined, { numeric: true }).compare;
const byNumber = (a, b) => Number(a || -1) - Number(b || -1);

function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const compare = header.classList.contains("number") ? byNumber : byText;
  const value = (row) => {
    const cell = row.cells[header.cellIndex];
    return cell.dataset.value ?? cell.textContent;
  };
  students.sort((a, b) => sign * compare(value(a), value(b)));
  table.tBodies[0].append(...students);
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

function filterBy(choice) {
  const all = choice.selectedIndex === 0;
  for (const row of students) row.hidden = !all && row.dataset.section !== choice.value;
  const shown = students.filter((row) => !row.hidden).length;
  const which = choice.value ? `the section “${choice.value}”` : "those with no section";
  document.getElementById("filtered").textContent = all
    ? ""
    : `This table shows only ${which}: ${shown} of ${students.length} students. ` +
      "The rest of the report is about the whole class.";
}

for (const header of headers) {
  header.querySelector("button").addEventListener("click", () => sortBy(header));
}
const section = document.getElementById("section");
if (section) {
  section.addEventListener("change", () => filterBy(section));
  // Coming back from a student's page, the browser restores the choice without a change event.
  addEventListener("pageshow", () => setTimeout(() => filterBy(section)));
}
