// The regions within one window, painted from an image of which ball owns each pixel.
// Hover and replay read the same image, so they need no server and work for any kernel.

const OUTLINE_STEPS = 30000;
const OUTLINE_STRENGTH = 1;
const HATCH_SPACING = 20;

function unpack(text, Type) {
  const bytes = atob(text);
  const array = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) array[i] = bytes.charCodeAt(i);
  return new Type(array.buffer);
}

function unpackRuns(image) {
  const starts = unpack(image.starts, Int32Array);
  const values = unpack(image.values, Int32Array);
  const pixels = new Int32Array(image.side ** 2);
  values.forEach((value, run) => pixels.fill(value, starts[run], starts[run + 1]));
  return { starts, values, pixels };
}

// A path in which the window is the unit square, with y upwards.
export function unpackLines(text) {
  const steps = unpack(text, Int16Array);
  const path = new Path2D();
  for (let i = 0; i < steps.length; i += 2) {
    if (steps[i] < 0) continue;
    path[steps[i - 2] >= 0 ? "lineTo" : "moveTo"](steps[i] / OUTLINE_STEPS, steps[i + 1] / OUTLINE_STEPS);
  }
  return path;
}

const mixer = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

// CSS colours laid over one another, as one opaque pixel.
function mix(...colours) {
  for (const [colour, opacity = 1] of colours) {
    Object.assign(mixer, { fillStyle: colour, globalAlpha: opacity });
    mixer.fillRect(0, 0, 1, 1);
  }
  return new Uint32Array(mixer.getImageData(0, 0, 1, 1).data.buffer)[0];
}

export function paints(fills, wrongColour, theme, grey) {
  const paper = [grey ? "white" : theme.paper];
  const ink = grey ? "black" : theme.ink;
  return {
    classes: fills.map((fill) => mix(paper, [fill])),
    current: fills.map((fill) => mix(paper, [fill], [fill])),
    wrong: mix(paper, [wrongColour, 0.8]),
    blank: mix(paper),
    hatch: mix(paper, [ink, 0.3]),
    outline: mix([ink]),
  };
}

export class Layer {
  constructor(data) {
    this.data = data;
    this.side = data.owners.side;
    this.window = data.owners.window;
    this.owners = unpackRuns(data.owners);
    this.edges = this.findEdges();
    this.image = new OffscreenCanvas(this.side, this.side);
    this.buffer = new ImageData(this.side, this.side);
    if (data.likelier) {
      this.likelier = unpackRuns(data.likelier).pixels;
      this.boundary = unpackLines(data.boundary);
    }
  }

  matches({ owners, boundary }) {
    const same = (key) => String(owners[key]) === String(this.data.owners[key]);
    return boundary === this.data.boundary && ["window", "starts", "values"].every(same);
  }

  findEdges() {
    const { side, owners: { pixels } } = this;
    const edges = [];
    for (let row = 1; row < side - 1; row++) {
      for (let at = row * side + 1, end = at + side - 2; at < end; at++) {
        const owner = pixels[at];
        if (owner !== pixels[at - 1] || owner !== pixels[at + 1] || owner !== pixels[at - side] || owner !== pixels[at + side]) {
          edges.push(at);
        }
      }
    }
    return edges;
  }

  // The ball that owns a place, −1 for none, or undefined outside the window.
  ownerAt([x, y]) {
    const [left, right, bottom, top] = this.window;
    const column = Math.floor(((x - left) / (right - left)) * this.side);
    const row = Math.floor(((top - y) / (top - bottom)) * this.side);
    return column >= 0 && column < this.side ? this.owners.pixels[row * this.side + column] : undefined;
  }

  // Paints the balls that have `labels`, with the ball `current` stronger. The rest abstains.
  paint(labels, current, colours, look) {
    const request = JSON.stringify([labels, current, colours, look]);
    if (request === this.painted) return;
    this.painted = request;
    const { side, likelier, owners: { starts, values, pixels } } = this;
    const out = new Uint32Array(this.buffer.data.buffer);
    values.forEach((owner, run) => {
      const start = starts[run], end = starts[run + 1] ?? out.length, label = labels[owner];
      if (label === undefined) {
        out.fill(colours.blank, start, end);
        for (let at = start; at < end; at++) {
          if (((at % side) + Math.floor(at / side)) % HATCH_SPACING < 3) out[at] = colours.hatch;
        }
        return;
      }
      out.fill((owner === current ? colours.current : colours.classes)[label], start, end);
      if (look.errors && likelier) {
        for (let at = start; at < end; at++) if (likelier[at] !== label) out[at] = colours.wrong;
      }
    });
    this.soften(out, (at) => (pixels[at] < labels.length ? pixels[at] : -1), look.outlines ? colours.outline : null);
    this.image.getContext("2d").putImageData(this.buffer, 0, 0);
  }

  // Each edge pixel takes the mean of its neighbourhood, and ink for each neighbour in another ball.
  soften(out, ownerOf, outline) {
    const { side, edges } = this;
    const around = [-side - 1, -side, -side + 1, -1, 0, 1, side - 1, side, side + 1];
    const softened = edges.map((at) => {
      let red = 0, green = 0, blue = 0, strangers = 0;
      for (const step of around) {
        const colour = out[at + step];
        red += colour & 255;
        green += (colour >> 8) & 255;
        blue += (colour >> 16) & 255;
        strangers += ownerOf(at + step) !== ownerOf(at);
      }
      if (strangers === 0) return out[at];
      const ink = outline === null ? 0 : (OUTLINE_STRENGTH * Math.min(strangers, 5)) / 8;
      const channel = (sum, shift) => ((sum / 9) * (1 - ink) + ((outline >> shift) & 255) * ink) << shift;
      return (255 << 24) | channel(blue, 16) | channel(green, 8) | channel(red, 0);
    });
    edges.forEach((at, index) => (out[at] = softened[index]));
  }
}
