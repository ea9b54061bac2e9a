// Starts an emulator with a warm handler, which has a child that ignores SIGTERM. Prints where it is, and waits.
import { CreateFunctionCommand, InvokeCommand } from "@aws-sdk/client-lambda";
import { clientsFor } from "@mediabus/local/stack/clients";
import { startEmulator } from "@mediabus/local/stack/emulator";
import { handlerEnvironment } from "@mediabus/local/stack/environment";
import { ensureTools } from "@mediabus/runtime/tools";
import { strToU8, zipSync } from "fflate";

const tools = await ensureTools({ needs: ["emulator"], progress: console.error });
const { endpoint, pid, directory } = await startEmulator({ ...tools, env: handlerEnvironment(process.env, tools) });
const { lambda } = clientsFor(endpoint);
const source = `exports.handler = async () => require("child_process").exec("trap '' TERM; exec sleep 60").pid`;
await lambda.send(
  new CreateFunctionCommand({
    FunctionName: "stubborn",
    Runtime: "nodejs24.x",
    Handler: "index.handler",
    Timeout: 30,
    Role: "arn:aws:iam::000000000000:role/any",
    Code: { ZipFile: zipSync({ "index.js": strToU8(source) }) },
  }),
);
await lambda.send(new InvokeCommand({ FunctionName: "stubborn" }));
console.log(JSON.stringify({ pid, directory }));
