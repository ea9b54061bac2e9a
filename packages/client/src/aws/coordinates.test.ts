import { afterEach, expect, test, vi } from "vitest";
import { findCoordinates } from "./coordinates.ts";

afterEach(() => void vi.unstubAllEnvs());

function link(name: string) {
  const coordinates = { inboxBucket: `${name}-inbox`, apiFunction: `${name}-api` };
  vi.stubEnv(`SST_RESOURCE_${name}`, JSON.stringify(coordinates));
  return coordinates;
}

test("with no arguments, the one linked component is found among other links", async () => {
  vi.stubEnv("SST_RESOURCE_App", '{"name":"bot"}');
  vi.stubEnv("SST_RESOURCE_Token", "no JSON");
  const media = link("Media");
  expect(await findCoordinates({})).toEqual(media);
});

test("of two linked components, the caller must choose", async () => {
  link("Media");
  const archive = link("Archive");
  await expect(findCoordinates({})).rejects.toThrow("connect(Resource.Archive) or connect(Resource.Media)");
  expect(await findCoordinates(archive)).toEqual(archive);
});
