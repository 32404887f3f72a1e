import "../live/index.js";
import "./composer.js";
import "./chat.js";
import "./folds.js";
