import { expect, test } from "vitest";
import { isLoopback } from "./access.ts";

test("only a loopback address lets a server go without keys", () => {
  const loopback = ["localhost", "LOCALHOST", "127.0.0.1", "127.8.9.10", "::1", "[::1]"];
  const others = ["", "0.0.0.0", "::", "192.168.1.5", "127.0.0.1.example.com", "localhost.example.com", "1127.0.0.1"];
  expect([...loopback, ...others].filter(isLoopback)).toEqual(loopback);
});
