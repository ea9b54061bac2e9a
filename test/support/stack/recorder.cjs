// Preloaded into each handler process of a test stack, so that product code needs no hook.
// It writes as things happen, and so also holds what a killed or hung invocation did.
const { subscribe } = require("node:diagnostics_channel");
const { appendFileSync } = require("node:fs");
const { ClientRequest } = require("node:http");
const { join } = require("node:path");

// Programs that the handler starts are not to be recorded.
delete process.env.NODE_OPTIONS;

const append = (extension, text) =>
  appendFileSync(join(process.env.TMPDIR, `${process.env.AWS_LAMBDA_FUNCTION_NAME}.${extension}`), text);

append("pids", `${process.pid}\n`);
subscribe("child_process", ({ process: child }) =>
  child.once("spawn", () => append("programs", `${JSON.stringify(child.spawnargs)}\n`)),
);

function tap(target, method, listener) {
  const original = target[method];
  target[method] = function (...args) {
    listener.call(this, args[0]);
    return original.apply(this, args);
  };
}

// The emulator sends a handler's output to stderr, and keeps stdout for its answers. Lambda would log a thrown error.
tap(process.stderr, "write", (chunk) => append("log", chunk));
tap(process.stdout, "write", (chunk) => String(chunk).startsWith('{"status":"error"') && append("log", chunk));

/** The fields of a JSON request that say which resource it touches. */
const naming = [
  ...["TableName", "IndexName", "TransactItems", "Put", "Update", "Delete", "ConditionCheck", "Get"],
  ...["QueueUrl", "Entries", "EventBusName", "Name", "Names", "stateMachineArn", "executionArn"],
];
const namesIn = (request) => ({
  ...JSON.parse(JSON.stringify(request, naming)),
  ...(request.RequestItems && { TableName: Object.keys(request.RequestItems).join() }),
});
const bodies = new WeakMap();

function collect(chunk) {
  const isJson = this.hasHeader("x-amz-target") && (typeof chunk === "string" || chunk instanceof Uint8Array);
  if (isJson) bodies.set(this, (bodies.get(this) ?? "") + Buffer.from(chunk));
}

tap(ClientRequest.prototype, "write", collect);
tap(ClientRequest.prototype, "end", function (lastChunk) {
  collect.call(this, lastChunk);
  const service = /Credential=.*?\/([\w-]+)\/aws4_request/.exec(this.getHeader("authorization"))?.[1];
  if (!service) return;
  const call = {
    service,
    method: this.method,
    path: this.path,
    target: this.getHeader("x-amz-target"),
    copySource: this.getHeader("x-amz-copy-source"),
    input: bodies.has(this) ? namesIn(JSON.parse(bodies.get(this))) : undefined,
    requestBytes: Number(this.getHeader("x-amz-decoded-content-length") ?? this.getHeader("content-length") ?? 0),
    at: Date.now(),
  };
  const record = ({ statusCode: status, headers } = {}) =>
    append(
      "calls",
      `${JSON.stringify({ ...call, status, responseBytes: Number(headers?.["content-length"] ?? 0) })}\n`,
    );
  if (this.res) return record(this.res);
  this.prependOnceListener("response", record).once("close", () => this.res || record());
});
