import { S3Client } from "@aws-sdk/client-s3";
import type { Transport } from "../transport.ts";
import { apiFunctionCalls } from "./api.ts";
import { type AwsOptions, findCoordinates, sdkSettings } from "./coordinates.ts";
import { put, sendMessage } from "./inbox.ts";
import { presignUpload } from "./presign-upload.ts";
import { openObject, presignDownload } from "./results.ts";
import { subscribe } from "./subscribe.ts";

export async function awsTransport(options: AwsOptions): Promise<Transport> {
  const { stage: linkedStage, ...coordinates } = await findCoordinates(options);
  const stage = "stage" in options ? options.stage : linkedStage;
  const settings = sdkSettings({ ...options, region: coordinates.region ?? options.region });
  const s3 = new S3Client(settings);
  // By default the SDK would sign the checksum of an empty body into the URL.
  const signer = new S3Client({
    ...settings,
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
  });
  const { inboxBucket: bucket, resultsBucket, apiFunction, busName } = coordinates;
  return {
    coordinates,
    flag: stage ? `--stage ${stage}` : "(add --stage NAME for a deployed stack)",
    inbox: { bucket },
    calls: apiFunctionCalls(settings, apiFunction),
    files: {
      send: (sources, fields) => sendMessage({ s3, bucket }, sources, fields),
      store: async (file) => (await put({ s3, bucket }, "attachments", file)).key,
      open: async (uri, take) => take(await openObject(s3, uri)),
      presignUpload: (upload) => presignUpload({ s3: signer, bucket }, upload),
      presignDownload: (uri, seconds) => presignDownload({ s3: signer, bucket: resultsBucket }, uri, seconds),
    },
    events: { subscribe: (subscription) => subscribe(settings, busName, subscription) },
  };
}
