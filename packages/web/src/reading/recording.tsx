import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { LinkedFile } from "../api/linked-file.ts";
import { Scroller } from "../parts/scroller.tsx";
import { Description } from "./description.tsx";
import { type Passage, passagesOf } from "./passages.ts";
import { Player, Unplayable } from "./player.tsx";
import { ScreenText } from "./screen-text.tsx";
import { SpeechMap } from "./speech-map.tsx";
import { Transcript } from "./transcript.tsx";
import { type Playback, usePlayback } from "./use-playback.ts";

interface RecordingProps {
  attachment: AttachmentResult;
  file?: LinkedFile;
}

export function AudioReading({ attachment, file }: RecordingProps): VNode {
  const playback = usePlayback(file);
  const passages = useMemo(() => passagesOf(attachment), [attachment]);
  const length = attachment.durationSeconds ?? playback.length;
  return (
    <div class="reading">
      <Player playback={playback} durationSeconds={length}>
        {length && passages.length > 0 ? <SpeechMap passages={passages} length={length} /> : undefined}
      </Player>
      <Speech attachment={attachment} text={attachment.text} passages={passages} playback={playback} />
    </div>
  );
}

export function VideoReading({ attachment, file }: RecordingProps): VNode {
  const playback = usePlayback(file);
  const passages = useMemo(() => passagesOf(attachment), [attachment]);
  const [isSoundOnly, setSoundOnly] = useState(false);
  const { transcript, ocr } = attachment;
  return (
    <div class={playback.trouble ? "reading" : "reading halves"}>
      {playback.trouble ? (
        <Unplayable trouble={playback.trouble} />
      ) : (
        <div class="stage">
          <video
            controls
            playsInline
            {...playback.element}
            onLoadedMetadata={({ currentTarget }) => setSoundOnly(currentTarget.videoWidth === 0)}
          />
          {isSoundOnly && <p class="muted small-print">This browser can play only its sound.</p>}
        </div>
      )}
      <div class="texts">
        <Description attachment={attachment} />
        {transcript && (
          <section>
            <h3>What is said</h3>
            <Speech attachment={attachment} text={transcript} passages={passages} playback={playback} />
          </section>
        )}
        {ocr && <ScreenText ocr={ocr} onSeek={playback.trouble ? undefined : playback.seek} />}
      </div>
    </div>
  );
}

interface SpeechProps {
  attachment: AttachmentResult;
  text?: string;
  passages: Passage[];
  playback: Playback;
}

/** Some models give no times, and then there is only the text. */
function Speech({
  attachment: { segments, model, speakerNames, language },
  text,
  passages,
  playback,
}: SpeechProps): VNode | null {
  if (segments?.length) return <Transcript {...{ passages, model, speakerNames, playback }} />;
  if (!text) return null;
  return (
    <Scroller label="Transcript" class="passages">
      <p class="prose untimed" dir="auto" lang={language}>
        {text}
      </p>
    </Scroller>
  );
}
