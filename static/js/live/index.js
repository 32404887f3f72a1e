import "./clocks.js";
import "./drafts.js";
import "./forms.js";
