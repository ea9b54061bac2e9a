/** The programs that the toolchain installs locally and that the worker image carries. */
export interface Tools {
  ffmpegPath: string;
  ffprobePath: string;
  /** Our program on whisper.cpp, which keeps its model loaded between recordings. */
  whisperEnginePath: string;
  whisperModelPath: string;
}

/** The variable that hands each path to a handler or a test. */
export const toolVariables = {
  ffmpegPath: "MEDIABUS_FFMPEG_PATH",
  ffprobePath: "MEDIABUS_FFPROBE_PATH",
  whisperEnginePath: "MEDIABUS_WHISPER_ENGINE_PATH",
  whisperModelPath: "MEDIABUS_WHISPER_MODEL_PATH",
} as const satisfies Record<keyof Tools, string>;

export const whisperModelSizes = ["tiny", "base", "small"] as const;
export type WhisperModelSize = (typeof whisperModelSizes)[number];
export const defaultWhisperModelSize: WhisperModelSize = "base";
