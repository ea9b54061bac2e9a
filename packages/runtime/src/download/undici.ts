// Imported on demand. In a bundle, `import("undici")` itself has no named exports, since the package is CommonJS.
export { Agent, fetch } from "undici";
