import { TaskState } from "@mediabus/core/events/music-task";
import { Failure } from "@mediabus/core/failure";
import type { ListServices } from "@mediabus/core/music/list-tasks";
import { queryAll, toItem } from "../aws/dynamo-table.ts";
import { tasksTableName } from "./task-table.ts";

// A task's place in a list, which also serves as a cursor, is `<createdAt>_<taskId>`.
const placePattern = /^[\dT:.Z-]{24}_\w{32}$/;
const timeChars = 24;

/** With no session named, the list is a merge of one query for each state. */
export const recentTasks: ListServices["recentTasks"] = async ({ state, sessionKey, limit, cursor }) => {
  if (cursor !== undefined && !placePattern.test(cursor)) {
    throw new Failure("badRequest", "Give a cursor from an earlier page, or none.");
  }
  const page = { count: limit + 1, before: cursor ?? "~" };
  const queries = sessionKey
    ? [placesIn("bySession", "sessionKey", sessionKey, page)]
    : (state ? [state] : TaskState.options).map((each) => placesIn("byState", "state", each, page));
  const places = [...new Set((await Promise.all(queries)).flat())].sort().reverse();
  return {
    entries: places.slice(0, limit).map((place) => ({ taskId: place.slice(timeChars + 1), cursor: place })),
    cursor: places.length > limit ? places[limit - 1] : undefined,
  };
};

async function placesIn(
  index: string,
  attribute: string,
  value: string,
  { count, before }: { count: number; before: string },
): Promise<string[]> {
  const items = queryAll({
    TableName: tasksTableName,
    IndexName: index,
    KeyConditionExpression: "#key = :value AND createdAt <= :time",
    ExpressionAttributeNames: { "#key": attribute },
    ExpressionAttributeValues: toItem({ ":value": value, ":time": before.slice(0, timeChars) }),
    ScanIndexForward: false,
    Limit: count + 2,
  });
  const places: string[] = [];
  for await (const { createdAt, taskId } of items) {
    // The index has no order within one millisecond, so a millisecond is always read to its end.
    if (places.length >= count && !places.at(-1)?.startsWith(`${createdAt}`)) break;
    const place = `${createdAt}_${taskId}`;
    if (place < before) places.push(place);
  }
  return places;
}
