import type { ListedVendor } from "../../vendor.ts";

const nova = "global.amazon.nova-2-lite-v1:0";

export const amazonBedrock: ListedVendor = {
  id: "amazon-bedrock",
  aliases: ["bedrock", "aws-bedrock"],
  keyNames: ["AMAZON_BEDROCK_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"],
  isKeyOptional: true,
  isOptIn: true,
  // No server has this name. It stands for the one in the caller's region.
  baseUrl: "https://bedrock-runtime.amazonaws.com",
  models: { image: nova, video: nova, document: nova },
  inferred: ["image"],
  loadAdapters: async () => (await import("./adapters.ts")).adapters,
};
