/** Has ffmpeg describe its input, and check the sums that a format carries. */
export const verbosely = ["-v", "level+info", "-hide_banner", "-nostats", "-err_detect", "crccheck"];

const complaint = /^(?:\[[^\]]+ @ [^\]]+\] )*\[(?:warning|error|fatal)\] (.*)/;
/** Only what costs content: ffmpeg also complains of tags, cover art and timestamps in files that play well. */
const damage = new RegExp(
  [
    "Error submitting packet to decoder|Decoding error|corrupt decoded frame|error while decoding",
    "Error during demuxing|Error applying bitstream filters|Invalid NAL unit size|CRC (mismatch|error)",
    "EBML number|exceeds containing master|exceeds max length|Invalid track number|inside parent with finite size",
    "Packet mismatch|ff asf bad header|packet_(replic|obj|frag)_size|invalid (packet_length|padsize)",
  ].join("|"),
);

/** What ffmpeg's log says of its input. It is read line by line, since a damaged file's log has no bound. */
export class DecoderLog {
  /** The codec of the stream that is decoded, as ffmpeg names it. */
  codec?: string;
  /** The length in the header. Unset where there is none, or it is only a guess from the bit rate. */
  statedSeconds?: number;
  soundTrackCount = 0;
  /** Cover art, subtitles or timed metadata. */
  hasOtherStreams = false;
  hasSubtitles = false;
  hasSurround = false;
  isDamaged = false;
  /** Whether a packet was incomplete. That is harmless at a join, or at the end of a stream of unknown length. */
  hasBrokenPacket = false;
  hasJoin = false;
  #endsInsidePacket = false;
  #endsInsideHeader = false;
  #isGuess = false;
  #isPastInput = false;

  /** Chrome states no length, and hands over its recording with the first byte of a block that may never come. */
  get isCutShort(): boolean {
    return this.#endsInsidePacket || (this.#endsInsideHeader && this.statedSeconds !== undefined);
  }

  readonly take = (line: string): void => {
    const [, problem] = complaint.exec(line) ?? [];
    if (problem) this.#takeProblem(problem);
    else if (line.startsWith("[info] Stream mapping:")) this.#isPastInput = true;
    else if (this.#isPastInput) this.codec ??= /-> #0:0 \((\w+)/.exec(line)?.[1];
    else this.#takeDescription(line);
  };

  #takeProblem(problem: string): void {
    this.isDamaged ||= damage.test(problem);
    this.#endsInsidePacket ||= /partial file|ended prematurely(?! at pos)/.test(problem);
    this.#endsInsideHeader ||= problem.includes("ended prematurely at pos");
    this.hasBrokenPacket ||= problem.includes("Packet corrupt");
    this.hasJoin ||= /timestamp discontinuity|invalid concatenated file|Concatenated FLV/.test(problem);
    this.#isGuess ||= problem.includes("Estimating duration from bitrate");
  }

  #takeDescription(line: string): void {
    const [, clock] = /^\[info\] {3}Duration: ([\d:.]+)/.exec(line) ?? [];
    if (clock && !this.#isGuess)
      this.statedSeconds = clock.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);

    const [, type] = /^\[info\] {3,5}Stream #0:\d+.*?: (\w+):/.exec(line) ?? [];
    this.hasSubtitles ||= type === "Subtitle";
    if (type === "Audio") {
      this.soundTrackCount++;
      this.hasSurround ||= !/ Hz, (mono|stereo|[12] channels)/.test(line);
    } else if (type) this.hasOtherStreams = true;
  }
}
