import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";

const files = [
  { path: "/", name: "index.html", contentType: "text/html; charset=utf-8" },
  { path: "/page.js", name: "page.js", contentType: "text/javascript; charset=utf-8" },
  { path: "/page.css", name: "page.css", contentType: "text/css; charset=utf-8" },
  { path: "/icon.svg", name: "icon.svg", contentType: "image/svg+xml" },
];

/** The page may run only its own script. Users' files come from `fileOrigins`, where they are not on this host. */
export function pageRoutes(folder: string, fileOrigins: readonly string[]): Hono {
  const ownFiles = ["'self'", ...fileOrigins].join(" ");
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    `img-src ${ownFiles} blob:`,
    `media-src ${ownFiles} blob:`,
    `connect-src ${ownFiles}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
  const page = new Hono();
  for (const { path, name, contentType } of files) {
    const headers = { "content-type": contentType, "content-security-policy": policy };
    page.get(path, async (http) => http.body(await readFile(join(folder, name), "utf8"), 200, headers));
  }
  return page;
}
