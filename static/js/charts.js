// Draws each core/chart.html. Lines differ by dash and point shape as well as by colour.

const COLOURS = ["#0f705b", "#1c4f9c", "#7d4a00", "#a8231b", "#525f5a"];
const SHAPES = ["circle", "rect", "triangle", "rectRot", "cross"];
const drawn = new WeakMap();

// Call it again after a live update: only the charts whose numbers changed are redrawn.
export function drawCharts() {
  for (const chart of Object.values(Chart.instances)) if (!chart.canvas.isConnected) chart.destroy();
  for (const figure of document.querySelectorAll("[data-chart]")) {
    const source = figure.querySelector("script").textContent;
    const canvas = figure.querySelector("canvas");
    if (drawn.get(canvas) === source) continue;
    drawn.set(canvas, source);
    const chart = JSON.parse(source);
    const datasets = chart.series.map((series, index) => ({
      label: series.label,
      data: series.points.map(([x, y]) => ({ x, y })),
      borderColor: COLOURS[index % COLOURS.length],
      backgroundColor: COLOURS[index % COLOURS.length],
      pointStyle: SHAPES[index % SHAPES.length],
      pointRadius: series.dashed ? 0 : 3,
      borderDash: series.dashed ? [6, 4] : [],
      borderWidth: 2,
      clip: false,
      captions: series.captions,
      ...(series.crosses && {
        pointStyle: series.crosses.map((isCross) => (isCross ? "crossRot" : "circle")),
        pointRadius: series.crosses.map((isCross) => (isCross ? 6 : 3)),
      }),
    }));
    const wholeNumbers = datasets.every(({ data }) => data.every(({ x }) => Number.isInteger(x)));
    const axis = (text) => ({ type: "linear", title: { display: true, text } });
    Chart.getChart(canvas)?.destroy();
    new Chart(canvas, {
      type: "line",
      data: { datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        plugins: {
          legend: { labels: { boxHeight: 0 } },
          tooltip: { callbacks: { afterLabel: ({ dataset, dataIndex }) => dataset.captions?.[dataIndex] } },
        },
        scales: {
          x: { ...axis(chart.x_label), ticks: wholeNumbers ? { precision: 0 } : {} },
          y: { ...axis(chart.y_label), ...(chart.is_probability && { min: 0, max: 1 }) },
        },
      },
    });
  }
}

drawCharts();
