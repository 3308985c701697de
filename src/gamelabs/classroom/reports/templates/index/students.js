const table = document.getElementById("students");
const headers = [...table.tHead.rows[0].cells];
const students = [...table.tBodies[0].rows];
const section = document.getElementById("section");
const byText = new Intl.Collator(undefined, { numeric: true }).compare;
const byNumber = (a, b) => Number(a || -1) - Number(b || -1);
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const pageOf = (link) => link?.getAttribute("href").split("#")[0];

const FIRST_NAMES = 4;
const common = document.getElementById("common");
const rare = document.getElementById("rare");
const howManyCommon = common.children.length;
const mistakes = [...document.querySelectorAll("#misconceptions .mistake")].map((box) => ({
  box,
  everyone: [...box.querySelectorAll(".names a")],
}));

// The browser keeps this with the page's place in its history, so Back and Reload find it again.
// `sorts` has a column's title and direction, in the order they were chosen.
const view = history.state ?? { sorts: [], section: null };
const remember = () => history.replaceState(view, "");

function sortBy([title, sign]) {
  const header = headers.find((each) => each.textContent === title);
  if (!header) return;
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

function filter() {
  const choice = section.selectedIndex; // 0 is the whole class.
  for (const row of students) {
    row.hidden = choice > 0 && !row.dataset.sections.split(" ").includes(`${choice}`);
  }
  const shown = students.filter((row) => !row.hidden);
  filterMistakes(new Set(shown.map((row) => pageOf(row.querySelector("a")))));
  filterPassRates(choice);

  const which = section.value ? `the section “${section.value}”` : "those with no section";
  document.getElementById("filtered").textContent = choice
    ? `Mistakes, pass rates and the table show only ${which}: ${shown.length} of ` +
      `${students.length} students. The rest of the report is about the whole class.`
    : "";
  for (const label of document.querySelectorAll(".only")) {
    label.textContent = choice ? `: ${section.value || "no section"}` : "";
  }
}

function filterMistakes(pages) {
  const found = [];
  for (const { box, everyone } of mistakes) {
    const links = everyone.filter((link) => pages.has(pageOf(link)));
    box.remove();
    if (!links.length) continue;
    found.push({ box, count: links.length });
    box.querySelector(".how-many").textContent = counted(links.length, "student");
    const isHere = pages.has(pageOf(box.querySelector(".example a")));
    box.querySelector(".elsewhere").textContent = isHere ? "" : " (in another section)";
    listNames(box.querySelector(".names"), links);
  }
  const boxes = found.sort((a, b) => b.count - a.count).map(({ box }) => box);
  document.getElementById("no-mistakes").hidden = boxes.length > 0;
  common.append(...boxes.splice(0, howManyCommon));
  if (rare) {
    rare.hidden = !boxes.length;
    rare.querySelector("summary").textContent = counted(boxes.length, "rarer mistake");
    rare.querySelector(".folded").append(...boxes);
  }
}

// As `in_line` in lists.html does. A list that was short to begin with has no fold.
function listNames(names, links) {
  const pieces = links.flatMap((link) => [link, "; "]).slice(0, -1);
  const more = links.length > FIRST_NAMES + 2 ? pieces.splice(2 * FIRST_NAMES) : [];
  names.querySelector(".first").replaceChildren(...pieces);
  const fold = names.querySelector("details");
  if (!fold) return;
  fold.hidden = !more.length;
  fold.firstChild.textContent = `${links.length - FIRST_NAMES} more`;
  fold.nextElementSibling.replaceChildren(...more);
}

function filterPassRates(choice) {
  const count = (element) => Number(element.dataset.counts.split(" ")[choice]);
  for (const lab of document.querySelectorAll(".labs > div")) {
    const handedIn = count(lab);
    lab.querySelector("h3 .soft").textContent = `${handedIn || "nobody"} handed in`;
    for (const rate of lab.querySelectorAll(".rate")) {
      const passed = count(rate);
      let percent = Math.round((100 * passed) / handedIn);
      if (passed > 0 && passed < handedIn) percent = Math.min(Math.max(percent, 1), 99);
      rate.hidden = !handedIn;
      rate.title = `${passed} of ${handedIn}`;
      rate.querySelector(".bar").style.width = `${percent}%`;
      rate.querySelector(".number").textContent = `${percent}%`;
    }
  }
}

for (const header of headers) {
  header.querySelector("button").addEventListener("click", () => {
    const sort = [header.textContent, header.getAttribute("aria-sort") === "ascending" ? -1 : 1];
    view.sorts = [...view.sorts.filter(([title]) => title !== sort[0]), sort];
    sortBy(sort);
    remember();
  });
}
section?.addEventListener("change", () => {
  view.section = section.selectedIndex ? section.value : null;
  filter();
  remember();
});
// A link within the page makes a new place in the history, which starts with nothing kept.
addEventListener("hashchange", remember);

view.sorts.forEach(sortBy);
const chosen = [...(section?.options ?? [])].findLastIndex(({ value }) => value === view.section);
if (chosen > 0) {
  section.selectedIndex = chosen;
  filter();
}
