// Imported on demand. In a bundle, `import("undici")` itself has no named exports, since the package is CommonJS.
export { createDispatcher } from "@mediabus/providers/http/dispatcher";
export { EnvHttpProxyAgent, fetch } from "undici";
