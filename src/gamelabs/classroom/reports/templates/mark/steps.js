// Stepping through the work of the chosen section and lab.

import { allWork, labs, students } from "./data.js";
import { byId } from "./dom.js";
import { isLeft, rowsFor } from "./progress.js";
import { tabStorage } from "./storage.js";
import { WorkView } from "./work.js";

const workKey = (work) => JSON.stringify([work.student.name, work.lab.name]);

function fillFilter(select, title, values, chosen) {
  const options = values.map((value) => new Option(value || "No section", value));
  select.replaceChildren(new Option(title), ...options);
  select.selectedIndex = values.indexOf(chosen) + 1;
  select.hidden = values.length < 2;
}

/** Returns the filter's value, or null if it lets everything through. */
const filterValue = (id) => (byId(id).selectedIndex > 0 ? byId(id).value : null);

export class Steps {
  constructor(sheet) {
    this.sheet = sheet;
    const place = tabStorage.read("place") ?? {};
    const sections = [...new Set(students.flatMap((student) => student.sections))];
    sections.sort(new Intl.Collator(undefined, { numeric: true }).compare);
    const labNames = labs.map((lab) => lab.name);
    fillFilter(byId("section"), "All sections", sections, place.section);
    fillFilter(byId("lab"), "All labs", labNames, place.lab);
    this.filter(allWork.find((work) => workKey(work) === place.work));
  }

  /** Lists the work that passes the filters. Shows `wanted` if it does, or else the first left. */
  filter(wanted) {
    const section = filterValue("section");
    const lab = filterValue("lab");
    this.list = allWork
      .filter((work) => section === null || work.student.sections.includes(section))
      .filter((work) => lab === null || work.lab.name === lab);
    this.byCriteria = this.list.some((work) => work.lab.criteria.length > 0);
    const hasManyLabs = lab === null && labs.length > 1;
    const title = (work) => work.student.label + (hasManyLabs ? ` · ${work.lab.name}` : "");
    byId("student").replaceChildren(...this.list.map((work) => new Option(title(work))));
    const firstLeft = () => this.list.find((work) => this.isLeft(work));
    this.show(this.list.includes(wanted) ? wanted : (firstLeft() ?? this.list[0]));
  }

  isLeft(work, rows = rowsFor(this.sheet, work)) {
    return isLeft(rows, work, this.byCriteria);
  }

  show(work) {
    this.place = this.list.indexOf(work);
    this.view = new WorkView(this.sheet, work);
    byId("student").selectedIndex = this.place;
    byId("previous").disabled = this.place === 0;
    byId("next").disabled = this.place === this.list.length - 1;
    const place = { section: filterValue("section"), lab: filterValue("lab"), work: workKey(work) };
    tabStorage.write("place", place);
  }

  /** Shows the work, even if the filters hide it, and makes ready for its marks. */
  goTo(work) {
    if (!work) return;
    if (this.list.includes(work)) {
      this.show(work);
    } else {
      byId("section").selectedIndex = 0;
      byId("lab").selectedIndex = 0;
      this.filter(work);
    }
    this.view.focusMarks();
  }

  step(distance) {
    this.goTo(this.list[this.place + distance]);
  }

  nextLeft() {
    const ahead = [...this.list.slice(this.place + 1), ...this.list.slice(0, this.place + 1)];
    const found = ahead.find((work) => this.isLeft(work));
    if (found) this.goTo(found);
    else byId("save").focus();
  }
}
