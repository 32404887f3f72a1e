import { drawCharts } from "../charts.js";
import { onEachRender } from "../live/region.js";

onEachRender(drawCharts);
