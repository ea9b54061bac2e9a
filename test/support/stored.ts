import { ScanCommand } from "@aws-sdk/client-dynamodb";
import { GetObjectCommand, ListObjectVersionsCommand } from "@aws-sdk/client-s3";

/** Every version in both buckets and every row of every table, each as text that begins with its place. */
export async function everythingStored({ s3, dynamodb, tables, inboxBucket, resultsBucket }): Promise<string[]> {
  const objects = [inboxBucket, resultsBucket].map(async (Bucket) => {
    const { Versions = [], DeleteMarkers = [] } = await s3.send(new ListObjectVersionsCommand({ Bucket }));
    const texts = Versions.map(async ({ Key, VersionId }) => {
      const version = Bucket === inboxBucket ? { VersionId } : {};
      const { Body, Metadata } = await s3.send(new GetObjectCommand({ Bucket, Key, ...version }));
      return `${Key} ${JSON.stringify(Metadata)} ${await Body.transformToString()}`;
    });
    return [...(await Promise.all(texts)), ...DeleteMarkers.map(({ Key }) => `${Key} (deleted)`)];
  });
  const rows = Object.entries(tables).map(async ([name, TableName]) => {
    const { Items } = await dynamodb.send(new ScanCommand({ TableName }));
    return Items.map((item) => `${name}: ${JSON.stringify(item)}`);
  });
  return (await Promise.all([...objects, ...rows])).flat().sort();
}

/** The start of each stored thing that is neither the blank row of something erased nor one that holds only counts or ids. */
export const leftIn = (stored: string[]) =>
  stored
    .filter((text) => !/^(usage|slots): |^(messages|tasks): (?!.*"erasing").*"erasedAt"/.test(text))
    .map((text) => text.slice(0, 300));
