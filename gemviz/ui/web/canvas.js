// The picture of a classifier: Plotly draws the axes and legend, over canvases of regions and marks.

import { button, element, mounted } from "./dom.js";
import { Layer, paints, unpackLines } from "./layer.js";
import { legendOnly, paintMarks } from "./marks.js";
import { Outbox } from "./outbox.js";
import { CONFIG, currentTheme, plotly, saveButtons, themed, watchLook } from "./plotting.js";
import { Pointer } from "./pointer.js";
import { Replay } from "./replay.js";

const NARROW_PX = 500;
const ROOMY_PX = 500;
const SAVED_DENSITY = 2;
const LEGEND_PX = 152;
const ZOOM_PAUSE_MS = 150;

class Canvas {
  layers = [];
  hovered = null;

  constructor() {
    this.outbox = new Outbox((events) => this.send(events));
    this.underlay = element("canvas", { class: "gv-regions" });
    this.overlay = element("canvas");
    this.plot = element("div", { class: "gv-plot", "aria-hidden": "true" });
    this.stage = element("div", { class: "gv-stage", tabindex: 0, role: "application" }, this.underlay, this.overlay, this.plot);
    this.pointer = new Pointer(this);
    this.replay = new Replay(() => this.draw());
    this.unzoom = button("⤢", "Show everything", () => this.zoomTo(null));
    const bar = element("div", { class: "gv-bar" },
      this.replay.controls,
      button("+", "Zoom in", () => this.magnify(1 / 2)),
      button("−", "Zoom out", () => this.magnify(2)),
      this.unzoom,
      ...saveButtons(() => this.snapshot()),
    );
    this.root = element("div", { class: "gv-canvas" }, this.stage, bar, this.replay.caption);
    this.root.canvas = this;
    watchLook(this.stage, () => this.draw());
  }

  async update(data) {
    if (data.frame !== this.data?.frame) this.zoom = data.zoom;
    this.data = data;
    this.home = [...data.figure.layout.xaxis.range, ...data.figure.layout.yaxis.range];
    this.layers = data.layers.map((layer) => this.layers.find((old) => old.matches(layer)) ?? new Layer(layer));
    this.points = new Map();
    data.figure.data.filter((trace) => trace.meta === "class").forEach(({ customdata, x, y }, label) => {
      customdata.forEach((number, index) => this.points.set(number, { label, place: [x[index], y[index]] }));
    });
    this.replay.update(data, this.points);
    this.stage.style.setProperty("--gv-height", data.height);
    this.stage.dataset.tool = data.tool ?? "";
    this.stage.classList.toggle("gv-with-legend", data.look.legend);
    this.stage.ariaLabel = `${data.title}. The arrow keys move a cursor, and Enter uses the chosen tool.`;
    await this.draw();
    this.root.dataset.title = data.title;
  }

  async draw() {
    const Plotly = await plotly;
    this.theme = currentTheme();
    const { data, layout } = themed(this.data.figure, this.theme, this.stage);
    const crowding = Math.min(1, Math.sqrt(Math.min(layout.width, layout.height) / (ROOMY_PX * this.theme.scale)));
    for (const { meta, marker } of data) if (meta !== "key") marker.size *= crowding;
    const legend = legendOnly(data);
    this.arrange(layout, legend.length);
    this.replay.dress(data, this.theme);
    this.traces = data;
    const request = JSON.stringify([legend, layout]);
    if (request !== this.drawn) {
      this.drawn = request;
      const first = !this.plot.layout;
      await Plotly.react(this.plot, legend, layout, { ...CONFIG, doubleClick: false, showAxisDragHandles: false });
      if (first) this.listen();
    }
    this.unzoom.disabled = !this.zoom;
    this.paint();
  }

  // The legend goes beside the plot or, where that is narrow, under it.
  arrange(layout, entries) {
    const [left, right, bottom, top] = this.zoom ?? this.home;
    const { scale } = this.theme;
    const beside = layout.showlegend && layout.width >= NARROW_PX;
    const columns = Math.max(1, Math.floor(layout.width / (LEGEND_PX * scale)));
    const rowsBelow = layout.showlegend && !beside ? Math.ceil(entries / columns) : 0;
    Object.assign(layout.xaxis, { range: [left, right], constraintoward: beside ? "right" : "center" });
    Object.assign(layout.yaxis, { range: [bottom, top] });
    Object.assign(layout.legend, beside ? { x: 1.01, y: 1 } : { orientation: "h", xref: "container", x: 0, yref: "container", y: 0, yanchor: "bottom" });
    layout.margin = { l: (layout.yaxis.scaleanchor ? 42 : 56) * scale, r: (beside ? LEGEND_PX : 6) * scale, t: 4, b: (47 + 21 * rowsBelow) * scale };
    layout.dragmode = this.data.tool ? false : this.zoom ? "pan" : "zoom";
  }

  listen() {
    this.plot.on("plotly_relayouting", () => this.paint());
    this.plot.on("plotly_relayout", () => this.zoomTo(this.view));
    this.plot.on("plotly_doubleclick", () => this.zoomTo(null));
    // A plain wheel scrolls the page. With Ctrl, as in a pinch, it zooms about the pointer.
    this.stage.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.magnify(Math.exp(Math.max(-0.3, Math.min(0.3, event.deltaY / 100))), this.toPlace(this.pointer.locate(event)));
    }, { passive: false });
  }

  get view() {
    const { xaxis, yaxis } = this.plot._fullLayout;
    return [...xaxis.range, ...yaxis.range];
  }

  // Where Plotly has put the plotting area, in pixels within the stage.
  get area() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    return xaxis && { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
  }

  toScreen([x, y]) {
    const [left, right, bottom, top] = this.view;
    const { width, height } = this.area;
    return [((x - left) / (right - left)) * width, ((top - y) / (top - bottom)) * height];
  }

  toPlace([across, down]) {
    const [left, right, bottom, top] = this.view;
    const { width, height } = this.area;
    return [left + (across / width) * (right - left), top - (down / height) * (top - bottom)];
  }

  magnify(factor, about = this.toPlace([this.area.width / 2, this.area.height / 2])) {
    const zoom = (this.zoom ?? this.home).map((edge, index) => about[index >> 1] + (edge - about[index >> 1]) * factor);
    const relative = (zoom[1] - zoom[0]) / (this.home[1] - this.home[0]);
    if (relative > 1e-9 && relative < 100) this.zoomTo(zoom);
  }

  // Zooms at once with the image at hand, then asks the server for a sharp one.
  zoomTo(zoom) {
    const { group } = this.data;
    for (const { canvas } of document.querySelectorAll(".gv-canvas")) {
      if (canvas === this || (group && canvas.data.group === group)) {
        canvas.zoom = zoom;
        canvas.draw();
      }
    }
    clearTimeout(this.zoomTimer);
    this.zoomTimer = setTimeout(() => this.outbox.post({ zoom }), ZOOM_PAUSE_MS);
  }

  get labels() {
    const { ball } = this.replay;
    return ball === null ? this.data.labels : this.data.labels.slice(0, ball + 1);
  }

  // Clears one of the two canvases, and fits it to the plotting area.
  prepare(canvas) {
    const { area } = this;
    const density = Math.max(devicePixelRatio, 1);
    for (const [name, pixels] of Object.entries(area)) canvas.style[name] = `${pixels}px`;
    Object.assign(canvas, { width: area.width * density, height: area.height * density });
    const context = canvas.getContext("2d");
    context.scale(density, density);
    return context;
  }

  paint() {
    if (!this.area) return;
    this.paintRegions();
    paintMarks(this.prepare(this.overlay), this.traces, (place) => this.toScreen(place), this.theme);
  }

  paintRegions(context = this.prepare(this.underlay)) {
    const { theme, data } = this;
    context.imageSmoothingQuality = "medium";
    const colours = paints(data.fills, data.wrongColour, theme, data.look.grey);
    const stroke = (path, window, width, dashes) => {
      const [left, bottom] = this.toScreen([window[0], window[2]]);
      const [right, top] = this.toScreen([window[1], window[3]]);
      const placed = new Path2D();
      placed.addPath(path, new DOMMatrix([right - left, 0, 0, top - bottom, left, bottom]));
      Object.assign(context, { strokeStyle: data.look.grey ? "black" : theme.ink, lineWidth: width * theme.scale });
      context.setLineDash(dashes.map((length) => length * theme.scale));
      context.stroke(placed);
    };
    for (const layer of this.layers) {
      layer.paint(this.labels, this.replay.ball, colours, data.look);
      const [left, top] = this.toScreen([layer.window[0], layer.window[3]]);
      const [right, bottom] = this.toScreen([layer.window[1], layer.window[2]]);
      context.drawImage(layer.image, left, top, right - left, bottom - top);
      if (data.look.boundary && layer.boundary) stroke(layer.boundary, layer.window, 2, [3, 3]);
    }
    for (const [ball, width] of [[this.replay.ball, 2.2], [this.hovered, 1.2]]) {
      if (data.outlines[ball]) stroke(unpackLines(data.outlines[ball]), this.home, width, []);
    }
  }

  // Outlines the ball that labels a place, and says which it is.
  inspect(place) {
    const owner = place && this.layers.map((layer) => layer.ownerAt(place)).findLast((found) => found !== undefined);
    const label = this.labels[owner];
    const hovered = label === undefined ? null : owner;
    if (hovered !== this.hovered) {
      this.hovered = hovered;
      this.paintRegions();
    }
    if (owner === undefined || owner === null) return "";
    if (label !== undefined) return `Ball ${owner + 1} labels this place: ${this.data.classes[label]}`;
    return this.replay.ball === null ? "No ball reaches here: GEM abstains" : "No ball reaches here yet";
  }

  snapshot() {
    const [left, right, bottom, top] = this.view;
    const { plot: { layout }, traces: data, area } = this;
    const image = element("canvas", { width: SAVED_DENSITY * area.width, height: SAVED_DENSITY * area.height });
    const context = image.getContext("2d");
    context.scale(SAVED_DENSITY, SAVED_DENSITY);
    this.paintRegions(context);
    const regions = {
      source: image.toDataURL(), layer: "below", sizing: "stretch",
      xref: "x", yref: "y", x: left, y: top, sizex: right - left, sizey: top - bottom,
    };
    const room = 30 * this.theme.scale;
    const title = { text: this.data.title.replaceAll("&", "&amp;").replaceAll("<", "&lt;"), font: { size: Math.min(layout.font.size, layout.width / 46) } };
    // A saved picture stands alone, so it gets a legend even if the page shares one.
    const added = layout.showlegend ? 0 : LEGEND_PX * this.theme.scale;
    const margin = { ...layout.margin, t: room, r: layout.margin.r + added };
    const legend = added ? { x: 1, y: 1 } : layout.legend;
    const size = { width: layout.width + added, height: layout.height + room };
    return { data, name: this.data.name, layout: { ...layout, ...size, title, margin, legend, showlegend: true, images: [regions] } };
  }
}

export default mounted(Canvas);
