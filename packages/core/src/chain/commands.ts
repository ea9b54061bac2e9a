/** How events name the bundled whisper.cpp, and how a config asks for it. */
export const bundledWhisperCommand = "whisper-cli";

/** The longest recording that a local speech engine finishes within the default timeout, on a slow core. */
export const localSpeechMaxSeconds = 180;

const speechCommands = ["sherpa-onnx-offline", bundledWhisperCommand, "parakeet-mlx", "whisper"];

/** A command without its folder or Windows extension. */
export function commandName(command: string): string {
  return command.replace(/^.*[\\/]/s, "").replace(/\.(exe|cmd|bat)$/i, "");
}

export function isSpeechCommand(command: string): boolean {
  return speechCommands.includes(commandName(command));
}

export function isBundledWhisper({ command, args }: { command: string; args: readonly string[] }): boolean {
  return command === bundledWhisperCommand && args.length === 0;
}
