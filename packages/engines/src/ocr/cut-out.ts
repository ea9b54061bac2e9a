import type { Raster } from "./grey.ts";
import type { Region } from "./region.ts";

/** An index that the loops keep in range. */
const at = (data: Uint8Array, index: number): number => data[index] as number;
const depthOf = ({ width, height, data }: Raster): number => data.length / (width * height);

/** A region as an upright picture of the given size. Past the source's edge, its outermost pixels go on. */
export function cutOut(source: Raster, region: Region, width: number, height: number): Raster {
  // Interpolation sees two pixels each way, so shrinking by more would skip thin strokes.
  if (region.width > 2 * width && region.height > 2 * height) {
    return halve(cutOut(source, region, 2 * width, 2 * height));
  }
  const [cos, sin] = [Math.cos(region.angle), Math.sin(region.angle)];
  const [stepAcross, stepDown] = [region.width / width, region.height / height];
  const depth = depthOf(source);
  const [lastX, lastY, stride, from] = [source.width - 1, source.height - 1, depth * source.width, source.data];
  const data = new Uint8Array(depth * width * height);
  for (let row = 0, to = 0; row < height; row++) {
    const [across, down] = [(stepAcross - region.width) / 2, (row + 0.5) * stepDown - region.height / 2];
    let x = region.x + across * cos - down * sin - 0.5;
    let y = region.y + across * sin + down * cos - 0.5;
    for (let column = 0; column < width; column++, x += stepAcross * cos, y += stepAcross * sin) {
      // In 256ths of a pixel.
      const fineX = (x < 0 ? 0 : x > lastX ? lastX * 256 : x * 256 + 0.5) | 0;
      const fineY = (y < 0 ? 0 : y > lastY ? lastY * 256 : y * 256 + 0.5) | 0;
      const right = fineX & 255;
      const lower = fineY & 255;
      const beside = right ? depth : 0;
      const below = lower ? stride : 0;
      for (let i = (fineY >> 8) * stride + (fineX >> 8) * depth, end = i + depth; i < end; i++) {
        const top = at(from, i) * (256 - right) + at(from, i + beside) * right;
        const bottom = at(from, i + below) * (256 - right) + at(from, i + below + beside) * right;
        data[to++] = (top * (256 - lower) + bottom * lower + 32768) >> 16;
      }
    }
  }
  return { width, height, data };
}

function halve(source: Raster): Raster {
  const depth = depthOf(source);
  const [width, height, stride, from] = [source.width / 2, source.height / 2, depth * source.width, source.data];
  const data = new Uint8Array(depth * width * height);
  for (let row = 0, to = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      for (let i = 2 * (row * stride + depth * column), end = i + depth; i < end; i++) {
        data[to++] = (at(from, i) + at(from, i + depth) + at(from, i + stride) + at(from, i + stride + depth) + 2) >> 2;
      }
    }
  }
  return { width, height, data };
}
