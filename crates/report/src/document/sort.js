// A click on a heading sorts by its column, and another reverses it. Blank numbers stay last.
const words = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = (a, b) => {
      if (!heading.classList.contains("number")) return sign * words.compare(a.textContent, b.textContent);
      const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
      return isNaN(x) || isNaN(y) ? isNaN(x) - isNaN(y) : sign * (x - y);
    };
    const column = heading.cellIndex;
    body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column])));
  });
}
