import { type Next, stepTask } from "@mediabus/core/music/step";
import * as z from "zod";
import { stepServices } from "../music/step-services.ts";

const Input = z.object({ taskId: z.string() });

export async function handler(input: unknown): Promise<Next & { taskId: string }> {
  const { taskId } = Input.parse(input);
  await using files = new AsyncDisposableStack();
  return { taskId, ...(await stepTask(taskId, stepServices(files))) };
}
