/** The longest recording that a user's speech program finishes within the default timeout, on a slow core. */
export const speechCommandMaxSeconds = 180;

/** whisper.cpp's own program. We bring it and a model for it, so its entry needs no `args`. */
export const bundledCommand = "whisper-cli";

const speechCommands = ["sherpa-onnx-offline", "whisper-cli", "parakeet-mlx", "whisper"];

/** A command without its folder or Windows extension. */
export function commandName(command: string): string {
  return command.replace(/^.*[\\/]/s, "").replace(/\.(exe|cmd|bat)$/i, "");
}

export function isSpeechCommand(command: string): boolean {
  return speechCommands.includes(commandName(command));
}
