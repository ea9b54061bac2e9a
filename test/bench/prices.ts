/** On-demand list prices in us-east-1, in dollars, with no free tier. */
export const price = {
  transition: 0.025 / 1000,
  invocation: 0.2 / 1e6,
  gigabyteSecond: 0.0000166667,
  writeUnit: 0.625 / 1e6,
  readUnit: 0.125 / 1e6,
  s3Put: 0.005 / 1000,
  s3Get: 0.0004 / 1000,
  sqsRequest: 0.4 / 1e6,
  event: 1 / 1e6,
  logByte: 0.5 / 2 ** 30,
};
