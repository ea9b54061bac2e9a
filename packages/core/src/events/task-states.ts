/** Apart from the task's schema, so that the command's `--help` can list them without loading zod. */
export const taskStates = ["queued", "running", "succeeded", "failed", "cancelled"] as const;
