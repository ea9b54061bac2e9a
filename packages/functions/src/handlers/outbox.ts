import { MessageRow } from "@mediabus/core/message/message-row";
import { announceMessage } from "@mediabus/core/message/outbox";
import type { DynamoDBStreamHandler } from "aws-lambda";
import { bus } from "../aws/event-bus.ts";
import { eachNewRow } from "../aws/stream.ts";
import { remover } from "../erase/remover.ts";
import { rowServices } from "../messages/row-services.ts";

const services = { ...rowServices, bus, eraser: remover };

export const handler: DynamoDBStreamHandler = (event) =>
  eachNewRow(event, async (row) => {
    if ("messageId" in row) return announceMessage(MessageRow.parse(row), services);
    const { announceLatest } = await import("../music/outbox.ts");
    return announceLatest(row);
  });
