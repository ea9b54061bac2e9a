export interface VoiceNote {
  /** How loud the microphone is now, from 0 to 1. */
  level(): number;
  stop(): void;
  /** Settles after `stop`, or when the microphone goes away. */
  file: Promise<File>;
}

const microphoneErrors: Record<string, string> = {
  NotAllowedError: "The microphone is not allowed. Allow it for this page in your browser, and record again.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone cannot be opened. Another program may be using it.",
};

export async function startVoiceNote(): Promise<VoiceNote> {
  if (!navigator.mediaDevices) throw new Error("A browser records only on localhost or over https.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error: Error) => {
    throw new Error(microphoneErrors[error.name] ?? `The microphone cannot be opened: ${error.message}`);
  });
  const recorder = new MediaRecorder(stream);
  const context = new AudioContext();
  const analyser = new AnalyserNode(context);
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);

  const file = new Promise<File>((resolve) => {
    // With no time slice, all of it comes at once, at the end.
    recorder.ondataavailable = ({ data }) => {
      for (const track of stream.getTracks()) track.stop();
      context.close();
      const extension = data.type.includes("mp4") ? "m4a" : data.type.includes("ogg") ? "ogg" : "webm";
      resolve(new File([data], `voice-note.${extension}`, { type: data.type }));
    };
  });
  recorder.start();
  return {
    file,
    stop: () => recorder.stop(),
    level() {
      analyser.getFloatTimeDomainData(samples);
      return Math.sqrt(Math.min(1, Math.max(...samples.map(Math.abs))));
    },
  };
}
