import { mainAngle, type Region, turned } from "../region.ts";
import type { Pose } from "../sheet.ts";
import { highest, median, sum } from "../statistics.ts";

/** A line's slope is known only if it is this much longer than high. */
const leastElongation = 3;
/** Over the print's whole length: a turn that moves no row by this many lines' heights is not worth a redrawing. */
const leastShift = 0.25;
/** The far side of a picture is taken to be at most this much smaller than its centre. */
const maxShrinking = 0.3;

/** How a page lies, by the slopes of its lines and by which of their ends stand under each other. */
export function poseOf(regions: readonly Region[], picture: { width: number; height: number }): Pose {
  const rough = mainAngle(regions);
  const centred = regions.map((region) => ({
    ...region,
    x: region.x - picture.width / 2,
    y: region.y - picture.height / 2,
  }));
  const level = centred.map((region) => turned(region, -rough)).filter(({ angle }) => Math.cos(angle) > 0.96);
  const height = median(level.map((region) => region.height));
  const [wide, high] = [
    spreadOf(level.flatMap(({ x, width }) => [x - width / 2, x + width / 2])),
    spreadOf(level.map(({ y }) => y)),
  ];
  const reach = Math.hypot(picture.width, picture.height) / 2;

  const { slope, fan } = fitSlopes(level.filter((region) => region.width > leastElongation * region.height));
  const isFanned = Math.abs(fan) * wide * high > 2 * height && Math.abs(fan) * reach < maxShrinking;
  const found = rough + (isFanned ? slope : fitSlopes(level, false).slope);
  const square = (Math.round(found / (Math.PI / 2)) * Math.PI) / 2;
  const angle = Math.abs(found - square) * wide < leastShift * height ? square : found;
  const rowFan = isFanned ? fan : 0;
  const rows = centred.map((region) => turned(region, -angle));
  return { angle, rowFan, ...columnsOf(rows, rowFan, height, reach) };
}

const spreadOf = (values: number[]): number => Math.max(0, ...values) - Math.min(0, ...values);

/** The least squares of slope by height. A long line's slope is far surer than a short one's. */
function fitSlopes(regions: readonly Region[], mayFan = true): { slope: number; fan: number } {
  const weightOf = ({ width, height }: Region): number => Math.min(width / height, 15) ** 3;
  const mean = (of: (region: Region) => number): number =>
    sum(regions.map((region) => weightOf(region) * of(region))) / (sum(regions.map(weightOf)) || 1);
  const slopeOf = ({ angle }: Region): number => Math.tan(angle);
  const [middle, slope] = [mean(({ y }) => y), mean(slopeOf)];
  const spread = mean(({ y }) => (y - middle) ** 2);
  const fan =
    mayFan && regions.length >= 5 && spread > 0 ? mean((region) => (region.y - middle) * slopeOf(region)) / spread : 0;
  const isBorneOut = fan ** 2 * spread > 0.6 * mean((region) => (slopeOf(region) - slope) ** 2);
  return isBorneOut ? { slope: slope - fan * middle, fan } : { slope, fan: 0 };
}

/** Tries ways for columns to lean and to draw together, and keeps one only if it lines up many more ends. */
function columnsOf(regions: readonly Region[], rowFan: number, height: number, reach: number): Partial<Pose> {
  const lines = regions.slice(0, 300);
  if (lines.length < 8) return {};
  const agreementOf = ({ lean, columnFan }: { lean: number; columnFan: number }): number =>
    sum(
      [-0.5, 0.5].map((side) => {
        const places = Float64Array.from(lines, ({ x, y, width }) => {
          const end = x + side * width;
          return (end - lean * y) / (1 + rowFan * end + columnFan * y);
        }).sort();
        let [agreement, first] = [0, 0];
        for (let index = 1; index < places.length; index++) {
          while ((places[index] as number) - (places[first] as number) > height / 10) first++;
          agreement += index - first;
        }
        return agreement;
      }),
    );
  const steps = (count: number): number[] =>
    Array.from({ length: 2 * count + 1 }, (_, i) => Math.ceil(i / 2) * (i % 2 ? 1 : -1));
  const around = (
    lean: number,
    shrinking: number,
    step: number,
    count: number,
  ): { lean: number; columnFan: number }[] =>
    steps(count).flatMap((i) =>
      steps(count).map((j) => ({ lean: lean + (i * step) / 2, columnFan: (shrinking + j * step) / reach })),
    );
  const upright = { lean: 0, columnFan: 0 };
  // A scan's columns are upright already, and one look tells.
  if (agreementOf(upright) > 1.5 * Math.max(...around(0, 0, 0.06, 1).slice(1).map(agreementOf))) return {};
  const rough = highest(around(0, 0, maxShrinking / 10, 10), agreementOf) ?? upright;
  const best = highest(around(rough.lean, rough.columnFan * reach, maxShrinking / 40, 3), agreementOf) ?? upright;
  // Among so many tries, one does this much better by chance.
  const luck = 2.5 * Math.sqrt(median(around(0, 0, maxShrinking / 2, 2).map(agreementOf)) + 1);
  return agreementOf(best) > Math.max(1.25 * agreementOf(upright), agreementOf(upright) + luck) ? best : {};
}
