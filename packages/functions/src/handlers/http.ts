import { handle, type LambdaEvent } from "@hono/aws-lambda";
import { createApi } from "@mediabus/http/api";
import { setting } from "../aws/settings.ts";
import { awsBackend } from "../http/backend.ts";
import { type Answer, fitAnswer } from "../http/fit-answer.ts";

const ready = awsBackend().then((backend) => ({
  backend,
  // The build puts the page beside this file.
  serve: handle(createApi(backend, { pageFolder: import.meta.dirname, origins: setting("HTTP_ORIGINS") })),
}));

export async function handler(request: Extract<LambdaEvent, { rawPath: string }>): Promise<Answer> {
  const { backend, serve } = await ready;
  return fitAnswer(await serve(request), request, backend);
}
