import { expect, test } from "vitest";
import { checkUrl, isAllowedHost, isPublicAddress } from "./guard.ts";

// Every test here calls a pure function. Nothing is looked up or connected to.
const check =
  (url, allowHosts = []) =>
  () =>
    checkUrl(new URL(url), allowHosts);

test.for([
  ...[
    "127.0.0.1",
    "127.1",
    "2130706433",
    "0x7f000001",
    "0177.0.0.1",
    "0x7f.1",
    "127.0.0.1.",
    "①②⑦.0.0.1",
    "%31%32%37.1",
  ],
  ...[
    "0",
    "10.0.0.1",
    "172.16.0.1",
    "192.168.1.1",
    "100.64.0.1",
    "169.254.0.1",
    "198.18.0.1",
    "224.0.0.1",
    "240.0.0.1",
  ],
  ...["[::]", "[::1]", "[::ffff:127.0.0.1]", "[::ffff:a00:1]", "[::127.0.0.1]", "[fe80::1]", "[fd00::1]", "[fec0::1]"],
  ...["[64:ff9b::a00:1]", "[2002:a00:1::]", "[2001::1]", "[ff02::1]", "example.com@10.0.0.1"],
])("refuses http://%s/", (host) => {
  expect(check(`http://${host}/a.ogg`)).toThrow(expect.objectContaining({ reason: "blockedUrl" }));
});

test.for(["file:///a.ogg", "ftp://example.com/a.ogg", "data:,a", "s3://bucket/a.ogg"])("refuses %s", (url) => {
  expect(check(url, ["example.com"])).toThrow("Only http and https");
});

test.for(["example.com", "93.184.216.34", "172.32.0.1", "[2606:2800:220:1::1]"])("lets %s through", (host) => {
  expect(check(`https://${host}/a.ogg`)).not.toThrow();
});

test("what is no address is not public", () => {
  expect(["", "example.com", "fe80::1%eth0"].filter(isPublicAddress)).toEqual([]);
});

test.for([
  ["NAS.local", "http://nas.local:8080/", true],
  ["nas.local:8080", "http://nas.local:8080/", true],
  ["nas.local:443", "https://nas.local/", true],
  ["nas.local:80", "http://nas.local/", true],
  ["fd00::1", "http://[fd00:0::1]/", true],
  ["[fd00::1]:81", "http://[fd00::1]:81/", true],
  ["büro.local", "http://büro.local/", true],
  ["nas.local:8080", "http://nas.local:22/", false],
  ["nas.local", "http://other.nas.local/", false],
  ["nas.local", "http://nas.local@10.0.0.1/", false],
])("allowing %s, %s is allowed: %s", ([entry, url, allowed]) => {
  expect(isAllowedHost(new URL(url), [entry])).toBe(allowed);
});
