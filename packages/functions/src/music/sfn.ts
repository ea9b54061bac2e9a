// Imported on demand. Naming the exports lets the bundler drop the rest of this large client.
export { DescribeExecutionCommand, SFNClient, StartExecutionCommand } from "@aws-sdk/client-sfn";
