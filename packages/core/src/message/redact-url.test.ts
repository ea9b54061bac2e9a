import { expect, test } from "vitest";
import { redactUrl } from "./redact-url.ts";

test.for([
  ["https://user:secret@example.com:8443/a.ogg?signature=secret#secret", "https://example.com:8443/a.ogg"],
  ["https://api.telegram.org/file/bot123:secret-A_b/voice/1.oga", "https://api.telegram.org/file/voice/1.oga"],
  ["http://bots.example.com/file/bot123%3Asecret/voice/1.oga", "http://bots.example.com/file/voice/1.oga"],
  ["https://example.com/bottles/bot1/a.jpg", "https://example.com/bottles/bot1/a.jpg"],
  ["data:audio/ogg;base64,secret", "data:"],
  ["user:secret@example.com/a.ogg", "user:"],
  ["https://user:secret@/a.ogg", "(invalid URL)"],
])("shows %s as %s", ([url, shown]) => {
  expect(redactUrl(url)).toBe(shown);
});
