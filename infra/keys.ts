import { type KeyUse, keyUses } from "@mediabus/core/chain/key-names";
import { keyNames } from "./config.ts";
import { allow, type Statement } from "./policy.ts";
import { parameterPath } from "./stage.ts";

export const keyPrefix = `${parameterPath}/keys/`;

/** The keys that these uses could read, less those never given to `sst secret set`. */
export function setKeyNames(uses: readonly KeyUse[]): string[] {
  const names = new Set(uses.flatMap((use) => keyNames[use]));
  // A Secret's value arrives too late to decide which resources exist, so ask the variable that it comes from.
  return [...names].filter((name) => process.env[`SST_SECRET_${name}`]);
}

const parameters = setKeyNames(keyUses).map((name) => ({
  name,
  arn: new aws.ssm.Parameter(`Key${name}`, {
    name: keyPrefix + name,
    type: "SecureString",
    // A key piped to `sst secret set` keeps its line break.
    value: new sst.Secret(name).value.apply((key) => key.trim()),
  }).arn,
}));

export function readKeys(use: KeyUse): Statement[] {
  const names = setKeyNames([use]);
  const arns = parameters.filter(({ name }) => names.includes(name)).map(({ arn }) => arn);
  return arns.length > 0 ? [allow(["ssm:GetParameters"], arns)] : [];
}
