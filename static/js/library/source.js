// Keeps the marked passage in view. On a phone a whole page is too small to read, so it opens zoomed in.

const zoom = document.querySelector("#zoom");
const mark = document.querySelector("[data-mark]");

function showMark() {
  mark?.scrollIntoView({ block: "center", inline: "start" });
  mark?.closest(".paper")?.scrollBy(-16, 0);
}

function applyZoom() {
  document.querySelector(".paper").classList.toggle("zoomed", zoom.checked);
  showMark();
}

if (zoom) {
  zoom.checked = Boolean(mark) && matchMedia("(max-width: 600px)").matches;
  zoom.addEventListener("change", applyZoom);
  applyZoom();
} else {
  showMark();
}
