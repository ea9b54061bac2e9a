// Imported on demand. Naming the two exports lets the bundler drop the rest of this large client.
export { GetParametersCommand, SSMClient } from "@aws-sdk/client-ssm";
