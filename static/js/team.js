import "./live/index.js";
import { onEachRender, region } from "./live/region.js";

// A device that has typed nothing follows the team's latest wording, so any tablet can revise it.
onEachRender(() => {
  const box = region.querySelector("textarea[data-follows]");
  if (!box) return;
  const latest = box.form.dataset.latest;
  const hasDraft = !box.form.querySelector("[data-draft-saved]").hidden;
  if (!hasDraft && box.value !== latest) box.value = latest;
});
