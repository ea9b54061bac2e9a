import { type KeyUse, keyUses } from "@mediabus/core/chain/key-names";
import { allow, type Statement } from "./policy.ts";
import type { Scope } from "./scope.ts";

/** The vendors' keys, as encrypted parameters. */
export interface Keys {
  prefix: string;
  /** The keys that these uses could read, less those never given to `sst secret set`. */
  namesFor(uses: readonly KeyUse[]): string[];
  read(use: KeyUse): Statement[];
}

/**
 * Where `sst.Secret` has its value from. That component's would arrive too late to decide which resources exist, and an
 * app may declare each name only once.
 */
const secretOf = (name: string): string => process.env[`SST_SECRET_${name}`] ?? "";

export function defineKeys(scope: Scope, keyNames: Record<KeyUse, string[]>): Keys {
  const prefix = `${scope.parameterPath}/keys/`;
  const namesFor: Keys["namesFor"] = (uses) => [...new Set(uses.flatMap((use) => keyNames[use]))].filter(secretOf);
  const parameters = namesFor(keyUses).map((name) => {
    // A key piped to `sst secret set` keeps its line break.
    const value = $util.secret(secretOf(name).trim());
    const args = { name: prefix + name, type: "SecureString", keyId: scope.options.kmsKey, value };
    return { name, arn: new aws.ssm.Parameter(scope.id("Key") + name, args, scope.child()).arn };
  });
  return {
    prefix,
    namesFor,
    read(use) {
      const arns = parameters.filter(({ name }) => keyNames[use].includes(name)).map(({ arn }) => arn);
      return arns.length > 0 ? [allow(["ssm:GetParameters"], arns)] : [];
    },
  };
}
