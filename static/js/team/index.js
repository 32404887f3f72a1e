import "../live/index.js";
import "./composer.js";
import "./folds.js";
import "./speech.js";
