import type { Readable } from "node:stream";
import {
  GetObjectCommand,
  type GetObjectCommandInput,
  type GetObjectCommandOutput,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { clientOptions } from "./client-options.ts";

export const s3 = new S3Client(clientOptions);

export type S3Object = GetObjectCommandOutput & { Body: Readable };

/** S3 answers 405 for a version that is a delete marker. */
const absentStatuses = [404, 405];

/** An object with its body still to be read, or nothing if it is not there. */
export async function getObject(request: GetObjectCommandInput): Promise<S3Object | undefined> {
  try {
    return (await s3.send(new GetObjectCommand(request))) as S3Object;
  } catch (error) {
    if (absentStatuses.includes(statusOf(error))) return undefined;
    throw error;
  }
}

export function statusOf(error: unknown): number {
  return (error instanceof S3ServiceException && error.$metadata.httpStatusCode) || 0;
}

/** Keys are written as they are, as the AWS CLI takes them. */
export function s3Uri(bucket: string, key: string): string {
  return `s3://${bucket}/${key}`;
}

export function parseS3Uri(uri: string): { Bucket: string; Key: string } {
  const slash = uri.indexOf("/", "s3://".length);
  return { Bucket: uri.slice("s3://".length, slash), Key: uri.slice(slash + 1) };
}
