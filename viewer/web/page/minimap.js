const OPEN = [241, 236, 224, 255];
const WALL = [35, 38, 46, 255];
const TILES_ACROSS = 72;
const RAYS = 96;

/** The tiles round the visitor, with x to the right, y down, and the fan of what is in sight. */
export class Minimap {
  #canvas;
  #tiles = document.createElement("canvas");

  constructor(canvas) {
    this.#canvas = canvas;
  }

  draw(area, pose, rayEnds) {
    const canvas = this.#canvas;
    if (canvas.hidden) return;
    const side = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.width = canvas.height = side;
    const pen = canvas.getContext("2d");
    pen.fillRect(0, 0, side, side);
    // From here on, units are tiles from the visitor, which stay small however far away that is.
    const scale = Math.max(Math.round(side / TILES_ACROSS), 1);
    pen.setTransform(scale, 0, 0, scale, side / 2, side / 2);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.#paint(area), area.x - pose.x, area.y - pose.y);
    drawFan(pen, rayEnds);
    drawArrow(pen, pose.angle);
  }

  #paint({ tiles, width, height }) {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const colours = new Uint32Array(new Uint8Array([...OPEN, ...WALL]).buffer);
    for (let i = 0; i < tiles.length; i++) pixels[i] = colours[tiles[i]];
    Object.assign(this.#tiles, { width, height }).getContext("2d").putImageData(image, 0, 0);
    return this.#tiles;
  }
}

function drawFan(pen, rayEnds) {
  const last = rayEnds.length / 2 - 1;
  pen.beginPath();
  pen.moveTo(0, 0);
  for (let ray = 0; ray <= RAYS; ray++) {
    const column = Math.round((ray / RAYS) * last);
    pen.lineTo(rayEnds[2 * column], rayEnds[2 * column + 1]);
  }
  pen.fillStyle = "#e69f0099";
  pen.fill();
}

function drawArrow(pen, angle) {
  pen.rotate(angle);
  const arrow = new Path2D("M2.4 0 L-1.6 1.7 L-0.7 0 L-1.6 -1.7 Z");
  Object.assign(pen, { fillStyle: "#d55e00", strokeStyle: "#fff", lineWidth: 0.7 });
  pen.stroke(arrow);
  pen.fill(arrow);
}
