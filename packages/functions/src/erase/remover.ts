import { DeleteObjectCommand, paginateListObjectsV2 } from "@aws-sdk/client-s3";
import type { Remover } from "@mediabus/core/message/services";
import { deleteItem } from "../aws/dynamo-table.ts";
import { s3 } from "../aws/s3-objects.ts";
import { setting } from "../aws/settings.ts";

export const remover: Remover = {
  async result(Key) {
    await s3.send(new DeleteObjectCommand({ Bucket: setting("RESULTS_BUCKET"), Key }));
  },
  job: ({ messageId, jobId }) => deleteItem(setting("JOBS_TABLE"), { messageId, jobId }),
  memo: (memoKey) => deleteItem(setting("MEMOS_TABLE"), { memoKey }),
};

export async function resultKeys(Prefix: string): Promise<string[]> {
  const pages = paginateListObjectsV2({ client: s3 }, { Bucket: setting("RESULTS_BUCKET"), Prefix });
  return (await Array.fromAsync(pages)).flatMap(({ Contents = [] }) => Contents.flatMap(({ Key }) => Key ?? []));
}
