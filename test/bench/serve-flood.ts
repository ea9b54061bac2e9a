// A quiet tenant's voice note on `serve`, while another floods it. Our speech engine reads.
import { openAsBlob } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { englishNote } from "../support/cli.ts";
import { generate } from "../support/fixtures.ts";
import { median, printTable, timed } from "./report.ts";
import { startFreshServe } from "./speech/served.ts";

await using server = await startFreshServe();
const [quiet, flooder] = [await server.createKey("quiet"), await server.createKey("flooder")];
const call = async ({ key }, path, body) =>
  (await fetch(server.url + path, { method: "POST", body, headers: { authorization: `Bearer ${key}` } })).json();

async function send(tenant, path: string, query = "") {
  const body = new FormData();
  body.set("file", await openAsBlob(path), "recording");
  return call(tenant, `/v1/messages${query}`, body);
}

async function quietTimes() {
  return Array.fromAsync({ length: 7 }, async (_, index) => {
    await sleep(300 + 70 * index);
    return timed(async () => {
      if (!(await send(quiet, englishNote, "?wait=290")).transcript) throw new Error("The note gave no text.");
    });
  });
}

async function during(count: number, path: string) {
  for (let sent = 0; sent < count; sent++) await send(flooder, path);
  const times = await quietTimes();
  while (!(await call(flooder, "/v1/erase", '{"tenant":"flooder"}')).done);
  return times;
}

const long = await generate("twenty-minutes.ogg", [
  "-stream_loop",
  "-1",
  "-i",
  englishNote,
  "-t",
  "1200",
  "-ar",
  "16000",
  "-compression_level",
  "0",
]);
const idle = await quietTimes();
const rows = {
  Nothing: idle,
  "200 notes": await during(200, englishNote),
  "Five recordings of 20 minutes": await during(5, long),
};
printTable(
  ["The other tenant sent", "Median (ms)", "Slowest (ms)", "Median to idle"],
  Object.entries(rows).map(([name, times]) => [
    name,
    Math.round(median(times)),
    Math.round(Math.max(...times)),
    `${(median(times) / median(idle)).toFixed(1)}x`,
  ]),
);
