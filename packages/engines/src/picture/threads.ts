import { availableParallelism } from "node:os";
import { threadCount } from "../speech/engine-process.ts";

export const threads = (): number => threadCount(availableParallelism(), process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE);
