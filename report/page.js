"use strict";

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const isText = heading.classList.contains("text");
    const previous = heading.getAttribute("aria-sort");
    const ascending = previous ? previous === "descending" : isText;
    for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => parseFloat(text(row).replace(/[<,]/g, ""));
    const sign = ascending ? 1 : -1;
    const compare = isText
      ? (a, b) => sign * text(a).localeCompare(text(b), "en", { numeric: true })
      : (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0;
    for (const group of table.tBodies) group.append(...[...group.rows].sort(compare));
  });
}

for (const map of document.querySelectorAll(".map")) {
  const input = map.querySelector("input");
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    let found = 0;
    for (const dot of map.querySelectorAll("circle")) {
      found += dot.classList.toggle("found", wanted !== "" && dot.textContent.toLowerCase().includes(wanted));
    }
    map.classList.toggle("searching", wanted !== "");
    map.querySelector("output").textContent = wanted ? `${found} on the map` : "";
  });
}
