import "../live/index.js";
import "./attention.js";
import "./connections.js";
import "./keyboard.js";
