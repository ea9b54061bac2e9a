// Keeps the developer's keys, proxy and AWS account away from every test and from what the tests start.
// It runs in each worker, after the global setup, whose downloads may need that proxy.
const outsideWorld = [/^AWS_/, /_(API_KEY|TOKEN)$/, /^(https?|all|no)_proxy$/i, /^MEDIABUS_(CONFIG|STAGE)/];

for (const name of Object.keys(process.env)) {
  if (outsideWorld.some((pattern) => pattern.test(name))) delete process.env[name];
}

Object.assign(process.env, {
  // Not an address, so no test can ask that hub for a model.
  MODELSCOPE_ENDPOINT: "closed",
  AWS_ACCESS_KEY_ID: "test",
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_REGION: "us-east-1",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_CONFIG_FILE: "/dev/null",
  AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
});
