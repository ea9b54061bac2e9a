import { JobRow } from "@mediabus/core/message/job-row";
import type { JobKey, JobTable } from "@mediabus/core/message/services";
import { dynamoTable, queryAll, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

const tableName = setting("JOBS_TABLE");

export const jobTable: JobTable = {
  ...dynamoTable(tableName, JobRow, ({ messageId, jobId }: JobKey) => ({ messageId, jobId })),
  list: (messageId, run) =>
    Array.fromAsync(
      queryAll({
        TableName: tableName,
        KeyConditionExpression: `messageId = :messageId${run ? " AND begins_with(jobId, :run)" : ""}`,
        ExpressionAttributeValues: toItem({ ":messageId": messageId, ":run": run && `${run}-` }),
        ConsistentRead: true,
      }),
      (item) => JobRow.parse(item),
    ),
};
