import { describe, expect, test } from "vitest";
import { checkArgs } from "../../infra/check-args.ts";
import { allows } from "../support/stack/aws-calls.ts";
import { grantsIn, statementsOf } from "./harness/generated-files.ts";
import { deployUnderMocks } from "./harness/graph.ts";

const origins = ["https://app.example", "http://localhost:5173"];
const secrets = { OPENAI_API_KEY: "planted" };
const graph = await deployUnderMocks({ stage: "production", args: { http: { origins } }, secrets });
const http = graph.get("Http");

test("one function has a URL, which is an output, and only it is told the origins", () => {
  const [url, ...others] = graph.all("FunctionUrl");
  expect([url.functionName, url.authorizationType, url.cors, others]).toEqual([http.name, "NONE", undefined, []]);
  expect(`${graph.outputs.httpUrl}/`).toBe(url.functionUrl);
  expect(graph.all("Function").flatMap(({ environment }) => environment.variables.MEDIABUS_HTTP_ORIGINS ?? [])).toEqual(
    [origins.join()],
  );
});

test("a browser may follow a link to either bucket", () => {
  expect(graph.all("BucketCorsConfiguration")).toMatchObject([
    { bucket: graph.outputs.inboxBucket, corsRules: [{ allowedMethods: ["PUT", "GET"] }] },
    { bucket: graph.outputs.resultsBucket, corsRules: [{ allowedMethods: ["GET"] }] },
  ]);
});

describe("its role", () => {
  const grants = grantsIn(statementsOf(graph, http.role));
  const may = ([action, id, path = ""]) => allows(grants, { action, resource: graph.get(id).arn + path });

  // Signing a link makes no call, so the test stacks' check of each call does not see these.
  test.for([
    ["s3:PutObject", "InboxBucket", "/attachments/http/uploads/a"],
    ["s3:GetObjectVersion", "InboxBucket", "/attachments/a"],
    ["s3:GetObjectVersion", "InboxBucket", "/uploads/a"],
    ["s3:GetObject", "ResultsBucket", "/results/a"],
    ["s3:GetObject", "ResultsBucket", "/tracks/a"],
  ])("allows a link to %s in %s%s", (need) => expect(may(need)).toBe(true));

  test.for([
    ["dynamodb:PutItem", "KeysTable", ""],
    ["dynamodb:Scan", "KeysTable", ""],
    ["dynamodb:Query", "MessagesTable", "/index/recent"],
    ["ssm:GetParameters", "KeyOPENAI_API_KEY", ""],
    ["s3:PutObject", "InboxBucket", "/uploads/a"],
    ["s3:PutObject", "InboxBucket", "/attachments/a"],
    ["events:PutEvents", "EventsBus", ""],
    ["lambda:InvokeFunction", "Api", ""],
  ])("does not allow %s on %s%s", (need) => expect(may(need)).toBe(false));
});

test.for(["*", "app.example", "https://app.example/", "https://*.example", "https://a,b"])(
  "the origin %s, which no browser would send, is refused",
  (origin) => expect(() => checkArgs("Media", { http: { origins: [origin] } })).toThrow("must be an origin"),
);

test("`http: true` opens CORS to no one, and `false` is off", () => {
  expect([true, false].map((http) => checkArgs("Media", { http }).http)).toEqual([{ origins: [] }, undefined]);
});
