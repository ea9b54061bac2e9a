import type { SQSHandler } from "aws-lambda";
import { takeArrivals } from "../messages/take-arrivals.ts";

export const handler: SQSHandler = (event) => takeArrivals(event);
