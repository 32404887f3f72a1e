// Narrows a long list of ticks to what is typed above it. Ticked lines always stay.

for (const search of document.querySelectorAll("[data-filter]")) {
  const lines = [...search.parentElement.querySelectorAll("label")];
  search.hidden = lines.length < 10;
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const line of lines) line.hidden = !line.control.checked && !line.textContent.toLowerCase().includes(wanted);
  });
  lines.find((line) => line.control.checked)?.scrollIntoView({ block: "nearest" });
}
