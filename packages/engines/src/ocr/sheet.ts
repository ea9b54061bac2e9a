import type { Grey } from "./grey.ts";
import type { Region } from "./region.ts";

interface Point {
  x: number;
  y: number;
}

/** How print lies in a picture. */
export interface Pose {
  /** Of its rows at the picture's centre, in radians clockwise. */
  angle: number;
  /** In a photo from one side, how much the slope of rows grows with each pixel down, and that of columns across. */
  rowFan?: number;
  columnFan?: number;
  /** The slope of columns at the centre, once rows are level. */
  lean?: number;
}

/** A picture as a scanner would have given it: its print level and upright, at `scale` times the size. */
export class Sheet {
  readonly width: number;
  readonly height: number;
  readonly #picture: Grey;
  readonly #pose: Required<Pose>;
  readonly #scale: number;
  readonly #origin: Point = { x: 0, y: 0 };

  constructor(picture: Grey, { angle, rowFan = 0, columnFan = 0, lean = 0 }: Pose, scale = 1) {
    this.#picture = picture;
    this.#pose = { angle, rowFan, columnFan, lean };
    this.#scale = scale;
    const corners = [0, picture.width].flatMap((x) => [0, picture.height].map((y) => this.#fromPicture({ x, y })));
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    this.#origin = { x: Math.min(...xs), y: Math.min(...ys) };
    this.width = Math.max(Math.round(Math.max(...xs) - this.#origin.x), 1);
    this.height = Math.max(Math.round(Math.max(...ys) - this.#origin.y), 1);
  }

  /** Where a region of the picture lies here. */
  place(region: Region): Region {
    return mapped(region, (point) => this.#fromPicture(point));
  }

  /** Where a region of this sheet lies in the picture. */
  trace(region: Region): Region {
    return mapped(region, (point) => this.#toPicture(point));
  }

  /** The picture lies as it is, as a screenshot does. */
  get isSquare(): boolean {
    return Object.values(this.#pose).every((value) => value === 0);
  }

  /** Past the picture's edge, its outermost pixels go on. */
  draw(): Grey {
    const { width, height } = this;
    const { width: stride, height: rows, data: from } = this.#picture;
    if (this.#scale === 1 && this.isSquare) return this.#picture;
    const data = new Uint8Array(width * height);
    const [lastX, lastY] = [256 * (stride - 1), 256 * (rows - 1)];
    for (let row = 0, to = 0; row < height; row++) {
      // Over so short a stretch, perspective is as good as even.
      for (let column = 0; column < width; column += stretch) {
        const start = this.#toPicture({ x: column + 0.5, y: row + 0.5 });
        const end = this.#toPicture({ x: column + 0.5 + stretch, y: row + 0.5 });
        // In 256ths of a pixel.
        const [stepX, stepY] = [(256 * (end.x - start.x)) / stretch, (256 * (end.y - start.y)) / stretch];
        let [x, y] = [256 * start.x - 127.5, 256 * start.y - 127.5];
        for (let left = Math.min(stretch, width - column); left > 0; left--, x += stepX, y += stepY) {
          const fineX = (x < 0 ? 0 : Math.min(x, lastX)) | 0;
          const fineY = (y < 0 ? 0 : Math.min(y, lastY)) | 0;
          const right = fineX & 255;
          const lower = fineY & 255;
          const i = (fineY >> 8) * stride + (fineX >> 8);
          const j = lower ? i + stride : i;
          const beside = right ? 1 : 0;
          const top = (from[i] as number) * (256 - right) + (from[i + beside] as number) * right;
          const bottom = (from[j] as number) * (256 - right) + (from[j + beside] as number) * right;
          data[to++] = (top * (256 - lower) + bottom * lower + 32768) >> 16;
        }
      }
    }
    return { width, height, data };
  }

  #fromPicture(point: Point): Point {
    const { angle, rowFan, columnFan, lean } = this.#pose;
    const [across, down] = [point.x - this.#picture.width / 2, point.y - this.#picture.height / 2];
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [x, y] = [across * cos + down * sin, down * cos - across * sin];
    const nearness = this.#scale / (1 + rowFan * x + columnFan * y);
    return { x: (x - lean * y) * nearness - this.#origin.x, y: y * nearness - this.#origin.y };
  }

  #toPicture(point: Point): Point {
    const { angle, rowFan, columnFan, lean } = this.#pose;
    const down = (point.y + this.#origin.y) / this.#scale;
    const across = (point.x + this.#origin.x) / this.#scale + lean * down;
    const depth = 1 / (1 - rowFan * across - columnFan * down);
    const [cos, sin] = [Math.cos(angle) * depth, Math.sin(angle) * depth];
    return {
      x: across * cos - down * sin + this.#picture.width / 2,
      y: across * sin + down * cos + this.#picture.height / 2,
    };
  }
}

const stretch = 64;

function mapped({ x, y, width, height, angle }: Region, map: (point: Point) => Point): Region {
  const [cos, sin] = [Math.cos(angle) / 2, Math.sin(angle) / 2];
  const [start, end] = [
    map({ x: x - width * cos, y: y - width * sin }),
    map({ x: x + width * cos, y: y + width * sin }),
  ];
  const [top, foot] = [
    map({ x: x + height * sin, y: y - height * cos }),
    map({ x: x - height * sin, y: y + height * cos }),
  ];
  return {
    x: (start.x + end.x) / 2,
    y: (start.y + end.y) / 2,
    width: Math.hypot(end.x - start.x, end.y - start.y),
    height: Math.hypot(foot.x - top.x, foot.y - top.y),
    angle: Math.atan2(end.y - start.y, end.x - start.x),
  };
}
