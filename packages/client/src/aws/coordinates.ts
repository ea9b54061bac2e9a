import { fromJson } from "@mediabus/core/text";
import * as z from "zod";
import { checked } from "../checked.ts";
import { MediabusError } from "../error.ts";
import { type Names, refuseSlips, refuseUnknown } from "../option-names.ts";

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** What is left out is found as the AWS SDK always finds it: from variables, the profile or the role. */
export interface AwsSettings {
  region?: string;
  endpoint?: string;
  credentials?: Credentials | (() => Promise<Credentials>);
}

const awsNames: Names<AwsSettings> = { region: 1, endpoint: 1, credentials: 1 };

/** An endpoint is taken at its word, whatever the profile says of how to choose one. */
export function sdkSettings({ region, endpoint, credentials }: AwsSettings): AwsSettings {
  const fixed = { useFipsEndpoint: false, useDualstackEndpoint: false, forcePathStyle: true, defaultsMode: "standard" };
  return { region, credentials, ...(endpoint && { endpoint, ...fixed }) };
}

const optional = z.string().optional();
/** Where a stack's parts are. The first two are enough, except for `presignDownload` and `subscribe`. */
const Coordinates = z.object({
  inboxBucket: z.string().min(1),
  apiFunction: z.string().min(1),
  resultsBucket: optional,
  busName: optional,
  tasksTable: optional,
  messagesTable: optional,
  stateMachineArn: optional,
  region: optional,
});
export type Coordinates = z.infer<typeof Coordinates>;

/** With neither a stage nor coordinates, the stack is the one that SST has linked to this program. */
export type AwsOptions = ({ stage?: string } | Coordinates) & AwsSettings;

export async function findCoordinates(options: AwsOptions): Promise<Coordinates & { stage?: string }> {
  const { data: given } = Coordinates.safeParse(options);
  // A stack's outputs are taken whole, and hold more than the client reads.
  const names = { stage: 1, ...awsNames, ...Coordinates.shape };
  if (given) refuseSlips("connect()", options, names);
  else refuseUnknown<object>("connect()", options, { url: 1, ...names });
  if (given) return given;
  if ("stage" in options && options.stage) return readStage(options.stage, options);
  const isHalfGiven = "inboxBucket" in options || "apiFunction" in options;
  const linked = isHalfGiven ? undefined : findLinked();
  if (linked) return linked;
  const advice = "Give connect() a url, a stage, or both inboxBucket and apiFunction. Or link the component in SST.";
  throw new MediabusError("badRequest", advice);
}

const linkPrefix = "SST_RESOURCE_";
const Link = Coordinates.extend({ stage: optional });

function findLinked(): z.infer<typeof Link> | undefined {
  const links = Object.entries(process.env).flatMap(([variable, text]) => {
    // Other links have such variables too, and may hold anything.
    const link = variable.startsWith(linkPrefix) && Link.safeParse(fromJson(text)).data;
    return link ? [{ name: variable.slice(linkPrefix.length), link }] : [];
  });
  if (links.length <= 1) return links[0]?.link;
  const choices = links.map(({ name }) => `connect(Resource.${name})`).sort();
  throw new MediabusError("badRequest", `Several Mediabus components are linked. Choose: ${choices.join(" or ")}.`);
}

async function readStage(stage: string, aws: AwsSettings): Promise<Coordinates> {
  const { GetParameterCommand, ParameterNotFound, SSMClient } = await import("@aws-sdk/client-ssm");
  const ssm = new SSMClient(sdkSettings(aws));
  const name = `/mediabus/${stage}/stack`;
  try {
    const { Parameter } = await ssm.send(new GetParameterCommand({ Name: name }));
    return checked(Coordinates, JSON.parse(Parameter?.Value ?? "null"), `The SSM parameter ${name}`);
  } catch (error) {
    if (!(error instanceof ParameterNotFound)) throw error;
    const deploy = `npx sst deploy --stage ${stage.split("/")[1] ?? stage}`;
    const advice = `A component in your own app is named APP/STAGE/NAME. Check the name, AWS_REGION and AWS_PROFILE, or deploy it: ${deploy}`;
    throw new MediabusError("notFound", `There is no stage "${stage}" in ${await ssm.config.region()}. ${advice}`);
  } finally {
    ssm.destroy();
  }
}
