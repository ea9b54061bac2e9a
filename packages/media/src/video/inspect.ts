import type { Loss } from "@mediabus/core/loss";
import type { Source } from "../ffmpeg.ts";
import { lossesOfPieces } from "../losses.ts";
import { readPieces } from "../pieces/read-pieces.ts";
import type { Workspace } from "../workspace.ts";
import { type Clip, inspectClip } from "./clip.ts";
import type { PictureStream } from "./streams.ts";

/** Each takes several processes. */
const maxClips = 100;

interface Size {
  width: number;
  height: number;
}

/** A clip with a picture. */
export interface Film extends Clip {
  picture: PictureStream;
  /** Set where there are several: the shape that the frames of all of them fit in. */
  canvas?: Size;
}

export interface Video {
  isAnimation: boolean;
  /** The files that were joined end to end, each starting where the last one ends. Most videos are one. */
  clips: Clip[];
  films: Film[];
  /** On the player's clock. */
  durationSeconds: number;
  frameCount: number;
  hasSound: boolean;
  losses: Loss[];
}

/** Measures a video or an animation. Throws `unreadable` or `tooLarge`. */
export async function inspectVideo(file: Source, workspace: Workspace): Promise<Video> {
  const isAnimation = file.contentType.startsWith("image/");
  const { pieces: clips, hasUnread } = isAnimation
    ? { pieces: [await inspectClip({ source: file }, undefined, workspace)], hasUnread: false }
    : await readPieces<Clip>(file, maxClips, (piece, earlier) => inspectClip(piece, earlier.at(-1), workspace));
  const films = clips.filter((clip): clip is Film => clip.picture !== undefined);
  const canvas = clips.length > 1 ? canvasOf(films) : undefined;
  const placed = clips.map(({ faults, startSeconds, endSeconds }) => ({
    ...faults,
    start: startSeconds,
    end: endSeconds,
  }));
  return {
    isAnimation,
    clips,
    films: films.map((film) => ({ ...film, canvas })),
    durationSeconds: clips.at(-1)?.endSeconds ?? 0,
    frameCount: films.reduce((total, { frameCount }) => total + frameCount, 0),
    hasSound: clips.some(({ sounds }) => sounds.length > 0),
    losses: lossesOfPieces("video", placed, hasUnread),
  };
}

function canvasOf(films: readonly Film[]): Size {
  const upright = films.map(({ picture: { width, height, side_data_list } }) =>
    side_data_list.some(({ rotation }) => rotation % 180 !== 0) ? { width: height, height: width } : { width, height },
  );
  return {
    width: Math.max(...upright.map(({ width }) => width)),
    height: Math.max(...upright.map(({ height }) => height)),
  };
}
