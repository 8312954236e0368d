// Painting scatter traces on a canvas, which takes a tenth of the time that Plotly's SVG does.
// The shapes follow Plotly's, since it still draws the legend and the saved figure.

const ring = (corners, radius, turn = 0) => Array.from({ length: corners }, (_, corner) => {
  const angle = 2 * Math.PI * (corner / corners + turn);
  const reach = typeof radius === "function" ? radius(corner) : radius;
  return [reach * Math.sin(angle), -reach * Math.cos(angle)];
});
const ARM = [[-0.4, -1.2], [0.4, -1.2], [0.4, -0.4]];
const CROSS = [[1, 0], [0, 1], [-1, 0], [0, -1]].flatMap(([cos, sin]) => ARM.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]));
const POLYGONS = {
  square: ring(4, Math.SQRT2, 1 / 8),
  diamond: ring(4, 1.3),
  "triangle-up": ring(3, 1.2),
  "triangle-down": ring(3, 1.2, 1 / 2),
  cross: CROSS,
  x: CROSS.map(([x, y]) => [(x - y) / Math.SQRT2, (x + y) / Math.SQRT2]),
  star: ring(10, (corner) => (corner % 2 ? 0.54 : 1.4)),
};

function trace(context, shape, [across, down], radius) {
  context.beginPath();
  if (shape === "circle") context.arc(across, down, radius, 0, 2 * Math.PI);
  else for (const [x, y] of POLYGONS[shape]) context.lineTo(across + radius * x, down + radius * y);
  context.closePath();
}

function paintMarkers(context, spots, { symbol, size, color, opacity = 1, line }) {
  spots.forEach((spot, index) => {
    const own = (setting) => (Array.isArray(setting) ? setting[index] : setting);
    const open = own(symbol).endsWith("-open");
    trace(context, own(symbol).replace("-open", ""), spot, own(size) / 2);
    Object.assign(context, { globalAlpha: own(opacity), fillStyle: color });
    if (!open) context.fill();
    if (!line?.width) return;
    Object.assign(context, { lineWidth: line.width, strokeStyle: open ? color : line.color });
    context.stroke();
  });
  context.globalAlpha = 1;
}

function paintLine(context, spots, { color, width }) {
  Object.assign(context, { strokeStyle: color, lineWidth: width });
  context.setLineDash([2 * width, 2 * width]);
  context.beginPath();
  for (const spot of spots) context.lineTo(...spot);
  context.stroke();
  context.setLineDash([]);
}

function paintText(context, spots, { text, textposition, textfont: { size, weight } }, theme) {
  const font = `${weight} ${size}px ${theme.family}`;
  Object.assign(context, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(context, { fillStyle: theme.ink, strokeStyle: theme.paper, lineWidth: 4 });
  spots.forEach(([across, down], index) => {
    const at = [across, down + 1.5 * size * (textposition[index].startsWith("top") ? -1 : 1)];
    context.strokeText(text[index], ...at);
    context.fillText(text[index], ...at);
  });
}

export function paintMarks(context, traces, toScreen, theme) {
  for (const each of traces.filter(({ meta }) => meta !== "key")) {
    const spots = each.x.map((x, index) => toScreen([x, each.y[index]]));
    if (each.line) paintLine(context, spots, each.line);
    paintMarkers(context, spots, each.marker);
    if (each.text) paintText(context, spots, each, theme);
  }
}

// The legend's entries, without their points.
export function legendOnly(traces) {
  return traces.filter(({ showlegend }) => showlegend !== false).map(({ customdata, marker, ...rest }) => (
    { ...rest, x: [null], y: [null], ...(marker && { marker: { ...marker, opacity: 1 } }) }
  ));
}
