import { Failure } from "@mediabus/core/failure";
import { expect, test } from "vitest";
import { parseConfig } from "../../../test/support/config.ts";
import { catalog } from "./catalog.ts";
import { musicConnector } from "./connect-music.ts";

const [{ music }] = catalog.vendors.filter(({ id }) => id === "minimax");
const newcomer = {
  id: "newcomer",
  keyNames: ["NEWCOMER_API_KEY"],
  baseUrl: "https://newcomer.example",
  models: {},
  inferred: [],
  music: {
    ...music,
    connect: async ({ model, key }) => ({
      model,
      key,
      submit: () => Promise.reject(new Failure("auth", "HTTP 401: No.")),
    }),
  },
};
const connect = musicConnector({
  config: parseConfig("{}").config,
  catalog: { ...catalog, vendors: [...catalog.vendors, newcomer] },
  keys: async () => ({ NEWCOMER_API_KEY: "theirs", MINIMAX_API_KEY: "another's" }),
  env: {},
  warn() {},
});

test("a vendor that joins the list is served by its own adapter, with its own key", async () => {
  expect(await connect("newcomer/song-1")).toMatchObject({ model: "song-1", key: "theirs" });
});

test("a provider that is not in the list is refused", async () => {
  await expect(connect("stranger/song-1")).rejects.toMatchObject({ reason: "unsupported" });
});

test("a key that the vendor refuses is named by its variable", async () => {
  const adapter = await connect("newcomer/song-1");
  await expect(adapter.submit()).rejects.toThrow("HTTP 401: No. Check NEWCOMER_API_KEY.");
});
