import "./clocks.js";
import "./drafts.js";
import "./forms.js";
import "./hints.js";
import "./starters.js";
