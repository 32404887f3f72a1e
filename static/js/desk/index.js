import "../live/index.js";
import "./attention.js";
import "./chats.js";
import "./connections.js";
import "./keyboard.js";
import "./several.js";
