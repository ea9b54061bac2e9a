import { config } from "zod";

/** zod compiles each schema that is used, which only a server earns back. Call this before any schema is made. */
export function interpretSchemas(): void {
  config({ jitless: true });
}
